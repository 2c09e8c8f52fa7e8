_target_: tenfold.evaluation.protocols.LeaveOneOut
