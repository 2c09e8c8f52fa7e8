# @package dataset.arcene
openml: 1458
target: Class
classes: ["1", "2"]
positive: "1"
drop: []
keep: []
citation: >-
  Guyon, Gunn, Ben-Hur and Dror (2004). Result analysis of the NIPS 2003 feature selection
  challenge. NIPS 17.
pinned:
  files: [arcene.arff.gz]
  rows: 200
  features: 10000
  target: Class
  values: "1337dc65b2ccaefb"
  counts:
    Class: {"1": 88, "2": 112}
