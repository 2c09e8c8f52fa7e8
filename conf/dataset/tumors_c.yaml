# @package dataset.tumors_c
openml: 1107
target: CLASS
classes: ["1", "0"]
positive: "1"
drop: []
keep: []
citation: >-
  Pomeroy et al. (2002). Prediction of central nervous system embryonal tumour outcome based on gene
  expression. Nature 415.
pinned:
  files: [tumors-c.arff.gz]
  rows: 60
  features: 7129
  target: CLASS
  values: "d682467a69034d81"
  counts:
    CLASS: {"1": 21, "0": 39}
