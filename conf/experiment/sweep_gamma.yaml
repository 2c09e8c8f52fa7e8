# @package _global_
# A sweep: the optimized MTS over a range of its γ. Run it with -m.
defaults:
  - override /dataset: [sonar, ionosphere]
  - override /classifier: [optimized_mts]

classifier:
  optimized_mts:
    distance: regularized

hydra:
  sweeper:
    params:
      classifier.optimized_mts.gamma: range(0.1,1.0,0.2)
