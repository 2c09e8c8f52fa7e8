# @package dataset.letter
openml: 6
target: class
classes: [A, B, C, D, E, F, G, H, I, J, K, L, M, "N", O, P, Q, R, S, T, U, V, W, X, "Y", Z]
drop: []
keep: []
citation: >-
  Frey and Slate (1991). Letter recognition using Holland-style adaptive classifiers. Machine
  Learning 6(2).
pinned:
  files: [letter.arff]
  rows: 20000
  features: 16
  target: class
  values: "cc6a40715b8ddca6"
  columns: [
    x-box, y-box, width, high, onpix, x-bar, y-bar, x2bar, y2bar, xybar, x2ybr, xy2br, x-ege, xegvy,
    y-ege, yegvx, class
  ]
  counts:
    class: {
      A: 789, B: 766, C: 736, D: 805, E: 768, F: 775, G: 773, H: 734, I: 755, J: 747, K: 739,
      L: 761, M: 792, "N": 783, O: 753, P: 803, Q: 783, R: 758, S: 748, T: 796, U: 813, V: 764,
      W: 752, X: 787, "Y": 786, Z: 734
    }
