# @package dataset.south_african_heart
openml: 1498
target: Chd
classes: ["0", "1"]
positive: "1"
drop: []
keep: []
citation: >-
  Rossouw et al. (1983). Coronary risk factor screening in three rural communities. South African
  Medical Journal 64.
pinned:
  files: [south-african-heart.dat]
  rows: 462
  features: 9
  target: Chd
  values: "9fec8dccd16cc4a9"
  columns: [Sbp, Tobacco, Ldl, Adiposity, Famhist, Typea, Obesity, Alcohol, Age, Chd]
  counts:
    Chd: {"0": 302, "1": 160}
    Famhist: {Present: 192, Absent: 270}
