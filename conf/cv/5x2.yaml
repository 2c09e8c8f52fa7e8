_target_: tenfold.evaluation.protocols.KFold
name: 5x2
folds: 2
repeats: 5
