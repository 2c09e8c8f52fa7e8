# @package classifier.ridge
_target_: sklearn.linear_model.RidgeClassifier
alpha: 1.0
prep: scaled
search:
  alpha: {low: 0.001, high: 1000.0, log: true}
about: Least squares with an L2 penalty
citation: >-
  Pedregosa, F. et al. (2011). Scikit-learn: Machine learning in Python. Journal of Machine
  Learning Research 12, 2825-2830.
