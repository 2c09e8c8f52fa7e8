# @package dataset.ionosphere
openml: 59
target: class
classes: [b, g]
positive: b
drop: []
keep: []
citation: >-
  Sigillito, Wing, Hutton and Baker (1989). Classification of radar returns from the ionosphere
  using neural networks. Johns Hopkins APL Technical Digest 10.
pinned:
  files: [ionosphere.arff]
  rows: 351
  features: 34
  target: class
  values: "c865cbdd13d98ba1"
  sha256:
    - bcbf8c656fe9a44a87df76003b9b2b6b36bfc52c01f0e316014cebbce9ccb701
  columns: [
    a01, a02, a03, a04, a05, a06, a07, a08, a09, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19,
    a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, class
  ]
  counts:
    class: {b: 126, g: 225}
