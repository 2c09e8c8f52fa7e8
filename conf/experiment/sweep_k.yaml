# @package _global_
# A sweep: k-NN over k and three seeds. Run it with -m.
defaults:
  - override /dataset: [iris, sonar, ionosphere]
  - override /classifier: [ib3, naive_bayes]

hydra:
  sweeper:
    params:
      classifier.ib3.k: 1,3,5,9
      seed: 1,2,3
