_target_: tenfold.evaluation.protocols.KFold
name: group
folds: 10
needs_groups: true
