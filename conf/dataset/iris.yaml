# @package dataset.iris
# UCI's copy, with its two errata (rows 35 and 38). scikit-learn's has them corrected.
openml: 61
target: class
classes: [Iris-setosa, Iris-versicolor, Iris-virginica]
drop: []
keep: []
citation: >-
  Fisher (1936). The use of multiple measurements in taxonomic problems. Annals of Eugenics 7(2).
pinned:
  files: [iris.arff]
  rows: 150
  features: 4
  target: class
  values: "c8887fa768820a72"
  sha256:
    - 38110f3fd3cef003ca4909038a4d6b235f36a85d036dc7eedeff67c5925e826c
  columns: [sepallength, sepalwidth, petallength, petalwidth, class]
  counts:
    class: {Iris-setosa: 50, Iris-versicolor: 50, Iris-virginica: 50}
