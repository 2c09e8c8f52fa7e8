_target_: tenfold.evaluation.protocols.KFold
name: repeated
folds: 10
repeats: 10
