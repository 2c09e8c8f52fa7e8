_target_: tenfold.evaluation.protocols.Holdout
test_size: 0.3
