# @package _global_
# For `tenfold reproduce mts`. Its recipe is in experiments/mts/.
defaults:
  - override /dataset:
      - ionosphere
      - z_alizadeh_sani
      - parkinson_replicated_acoustic
      - wpbc
      - sonar
      - spambase
  - override /classifier: [optimized_mts, mts, decision_tree, svm, knn]
  - override /cv: repeated

seed: 1

cv: {folds: 5, repeats: 5}  # Figures 4 and 5; the paper splits once

# The paper drops what is constant in the normal class, takes the threshold from the reference
# rows themselves, and ends with the ordinary distance.
classifier:
  mts: {distance: ordinary, held_out: false, drop_constant: true}
  optimized_mts:
    candidates: 31
    k: 15
    gamma: 0.3
    floor: 0.01
    distance: ordinary
    held_out: false
    drop_constant: true

paper:
  normal:
    ionosphere: g
    z_alizadeh_sani: Normal
    parkinson_replicated_acoustic: "0"
    wpbc: "N"
    sonar: Rock
    spambase: "0"
  # The distance needs numbers, and the paper does not say how it coded these.
  grades:
    BBB: ["N", LBBB, RBBB]
    VHD: ["N", mild, Moderate, Severe]
  sonar: {rocks: 50, draws: 20}  # Figure 3
  candidates: [31, 15]  # mRMR's in Figures 4 and 5, where the paper gives no number
  draws: 100  # of Spambase
  training: {normal: 190, abnormal: 170}
  test: {normal: 160, abnormal: 140}
