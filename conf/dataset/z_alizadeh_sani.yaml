# @package dataset.z_alizadeh_sani
url: https://archive.ics.uci.edu/static/public/412/z+alizadeh+sani.zip
target: Cath
classes: [Cad, Normal]
positive: Cad
drop: []
keep: []
citation: >-
  Alizadehsani et al. (2013). A data mining approach for diagnosis of coronary artery disease.
  Computer Methods and Programs in Biomedicine 111(1).
pinned:
  files: [z-alizadeh-sani.xlsx]
  rows: 303
  features: 55
  target: Cath
  values: "9ab77c5a26c19ccf"
  sha256:
    - 90fefd4ecdb6263b3f2a260bb2b5d3b9fa92ba35d626dd56ad8c6db5fbbad163
  columns: [
    Age, Weight, Length, Sex, BMI, DM, HTN, Current Smoker, EX-Smoker, FH, Obesity, CRF, CVA,
    Airway disease, Thyroid Disease, CHF, DLP, BP, PR, Edema, Weak Peripheral Pulse, Lung rales,
    Systolic Murmur, Diastolic Murmur, Typical Chest Pain, Dyspnea, Function Class, Atypical,
    Nonanginal, Exertional CP, LowTH Ang, Q Wave, St Elevation, St Depression, Tinversion, LVH,
    Poor R Progression, BBB, FBS, CR, TG, LDL, HDL, BUN, ESR, HB, K, Na, WBC, Lymph, Neut, PLT,
    EF-TTE, Region RWMA, VHD, Cath
  ]
  counts:
    Cath: {Cad: 216, Normal: 87}
    Sex: {Fmale: 127, Male: 176}
    Obesity: {"N": 92, "Y": 211}
    CRF: {"N": 297, "Y": 6}
    CVA: {"N": 298, "Y": 5}
    Airway disease: {"N": 292, "Y": 11}
    Thyroid Disease: {"N": 296, "Y": 7}
    CHF: {"N": 302, "Y": 1}
    DLP: {"N": 191, "Y": 112}
    Weak Peripheral Pulse: {"N": 298, "Y": 5}
    Lung rales: {"N": 292, "Y": 11}
    Systolic Murmur: {"N": 262, "Y": 41}
    Diastolic Murmur: {"N": 294, "Y": 9}
    Dyspnea: {"N": 169, "Y": 134}
    Atypical: {"N": 210, "Y": 93}
    Nonanginal: {"N": 287, "Y": 16}
    Exertional CP: {"N": 303}
    LowTH Ang: {"N": 301, "Y": 2}
    LVH: {"N": 283, "Y": 20}
    Poor R Progression: {"N": 294, "Y": 9}
    BBB: {LBBB: 13, "N": 282, RBBB: 8}
    VHD: {Moderate: 27, "N": 116, Severe: 11, mild: 149}
