# @package _global_
# For `tenfold reproduce ifld`. The paper's result tables are not in its preview, so the datasets
# (but Shuttle), the splits and the baselines are Tenfold's.
defaults:
  - override /dataset:
      - shuttle
      - landsat
      - letter
      - page_blocks
      - yeast
      - ecoli
      - glass
      - pendigits
      - optdigits
      - spambase
      - pima_diabetes
      - south_african_heart
      - ionosphere
      - sonar
      - wine
      - wdbc
      - wpbc
      - lymphography_4_class
  - override /classifier: [ifld, fld, lda, linear_svm, logistic_regression]
  - override /cv: kfold  # Shuttle and Landsat keep their original split

seed: 1

paper:
  # Tables with a singular scatter matrix, for ridge against reduction.
  singular: [arcene, tumors_c, lymphography_4_class, ecoli, optdigits]
  # These become singular when trained on fewer rows than they have columns.
  few_rows: [landsat, spambase, ionosphere, sonar, wine, wdbc, wpbc]
  draws: 20
  ridges: [1.0e-6, 1.0e-2, 1.0]  # the first is the tiny one that the paper argues against
