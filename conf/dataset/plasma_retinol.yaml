# @package dataset.plasma_retinol
# P is plasma retinol below its mean.
openml: 915
target: binaryClass
classes: [P, "N"]
positive: P
drop: []
keep: []
citation: >-
  Nierenberg, Stukel, Baron, Dain and Greenberg (1989). Determinants of plasma levels of
  beta-carotene and retinol. American Journal of Epidemiology 130; related data, from StatLib.
pinned:
  files: [plasma-retinol.arff]
  rows: 315
  features: 13
  target: binaryClass
  values: "49b1db4082c9e55e"
  columns: [
    AGE, SEX, SMOKSTAT, QUETELET, VITUSE, CALORIES, FAT, FIBER, ALCOHOL, CHOLESTEROL, BETADIET,
    RETDIET, BETAPLASMA, binaryClass
  ]
  counts:
    binaryClass: {P: 182, "N": 133}
    SEX: {Female: 273, Male: 42}
    SMOKSTAT: {Current_Smoker: 43, Former: 115, Never: 157}
    VITUSE: {"No": 111, Yes_fairly_often: 122, Yes_not_often: 82}
