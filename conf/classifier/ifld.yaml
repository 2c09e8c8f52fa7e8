# @package classifier.ifld
_target_: tenfold.classifiers.IFLD
threshold: best   # or 1 to 11
epochs: 3         # 0 switches the refits off
coding: auto      # or none, decimal, binary, bcd
criterion: error  # or balanced_error, for rare classes
multiclass: ovo   # or ovr
ridge: 0.0        # above 0, replaces the dimension reduction
prep: plain
search:
  threshold: [best, 2]
  epochs: {low: 0, high: 3}
  coding: [auto, none]
about: Integrated Fisher discriminant for imbalanced data (a reconstruction)
citation: "Gao, D., Ding, J. and Zhu, C. (2014). Integrated Fisher linear discriminants: An empirical study. Pattern Recognition 47(2), 789-805."
