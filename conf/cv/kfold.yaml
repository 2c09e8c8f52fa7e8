_target_: tenfold.evaluation.protocols.KFold
folds: 10
