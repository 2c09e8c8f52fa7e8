# @package classifier.lda
_target_: tenfold.classifiers.LinearDiscriminantAnalysis
prep: plain
search:
  solver: [lsqr]
  shrinkage: {low: 0.0, high: 1.0}
aliases: [LinearDiscriminantAnalysis]
about: Linear discriminant analysis
citation: >-
  Pedregosa, F. et al. (2011). Scikit-learn: Machine learning in Python. Journal of Machine
  Learning Research 12, 2825-2830.
