# @package dataset.parkinson_replicated_acoustic
# Eighty people, each recorded three times.
url: https://archive.ics.uci.edu/static/public/489/parkinson+dataset+with+replicated+acoustic+features.zip
target: Status
classes: ["0", "1"]
positive: "1"
group: ID
drop: [Recording]
keep: []
citation: >-
  Naranjo, Pérez, Campos-Roca and Martín (2016). Addressing voice recording replications for
  Parkinson's disease detection. Expert Systems with Applications 46.
pinned:
  files: [parkinson-replicated-acoustic.csv]
  rows: 240
  features: 45
  target: Status
  values: "52a0896df3dac085"
  sha256:
    - 78e41352e0dcab340d5ab3f45ce6b40b805de4c6105ecbecce35b082ef800f91
  columns: [
    ID, Recording, Status, Gender, Jitter_rel, Jitter_abs, Jitter_RAP, Jitter_PPQ, Shim_loc,
    Shim_dB, Shim_APQ3, Shim_APQ5, Shi_APQ11, HNR05, HNR15, HNR25, HNR35, HNR38, RPDE, DFA, PPE,
    GNE, MFCC0, MFCC1, MFCC2, MFCC3, MFCC4, MFCC5, MFCC6, MFCC7, MFCC8, MFCC9, MFCC10, MFCC11,
    MFCC12, Delta0, Delta1, Delta2, Delta3, Delta4, Delta5, Delta6, Delta7, Delta8, Delta9, Delta10,
    Delta11, Delta12
  ]
  counts:
    Status: {"0": 120, "1": 120}
