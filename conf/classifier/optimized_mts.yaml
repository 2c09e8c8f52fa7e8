# @package classifier.optimized_mts
_target_: tenfold.classifiers.OptimizedMTS
normal_class: null  # null tries both classes on the training rows
candidates: 31
k: null  # null keeps every candidate with a positive gain
gamma: 0.3
floor: 0.01
distance: auto
threshold_rule: accuracy
held_out: true
drop_constant: false
prep: plain
search:
  candidates: [7, 15, 31, 63]
  k: [null, 5, 10, 15]
  gamma: {low: 0.1, high: 0.9}
  distance: [auto, regularized]
about: Mahalanobis-Taguchi system with mRMR and a regularized distance, for small wide tables
citation: >-
  Xiao, Fu, Shi and Wen (2020). Optimized Mahalanobis-Taguchi system for high-dimensional small
  sample data classification. Computational Intelligence and Neuroscience.
