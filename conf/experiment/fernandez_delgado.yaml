# @package _global_
# For `tenfold reproduce fernandez_delgado`: WEKA's columns rerun, and four classifiers added.
defaults:
  - override /suite: uci99
  - override /classifier:
      - c45
      - naive_bayes
      - adaboost
      - majority
      - part
      - rep_tree
      - ib1
      - one_r
      - weka_bagging
      - jrip
      - weka_logistic
      - mlp
      - smo
      - la_svd_onehot
      - ifld
      - random_forest
      - lightgbm

paper:
  columns:  # the classifier that reruns each published column
    J48_weka: c45
    NaiveBayes_weka: naive_bayes
    AdaBoostM1_weka: adaboost
    ZeroR_weka: majority
    PART_weka: part
    REPTree_weka: rep_tree
    IBk_weka: ib1
    IB1_weka: ib1
    OneR_weka: one_r
    Bagging_weka: weka_bagging
    JRip_weka: jrip
    Logistic_weka: weka_logistic
    MultilayerPerceptron_weka: mlp
    SMO_weka: smo
  added: [la_svd_onehot, ifld, random_forest, lightgbm]
  skipped:  # tables that a classifier is not run on
    weka_logistic: [plant-shape]  # 6,435 weights, which take too long to fit
