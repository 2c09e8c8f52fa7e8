# @package dataset.prnn_crabs
openml: 446
target: sp
classes: [blue_form, orange_form]
positive: orange_form
drop: [index]
keep: []
citation: >-
  Campbell and Mahon (1974). A multivariate study of variation in two species of rock crab of the
  genus Leptograpsus. Australian Journal of Zoology 22.
pinned:
  files: [prnn-crabs.arff]
  rows: 200
  features: 6
  target: sp
  values: "5a8d870f979f5290"
  columns: [sp, sex, index, FL, RW, CL, CW, BD]
  counts:
    sp: {blue_form: 100, orange_form: 100}
    sex: {Female: 100, Male: 100}
  leaky:
    index: "Label leak: the feature index of prnn_crabs numbers the crabs within their class."
