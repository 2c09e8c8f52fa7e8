# @package classifier.la_svd
_target_: tenfold.classifiers.LASVD
prep: plain  # never centred: it has no intercept
about: Linear associator with singular value decomposition
citation: Supervised Classification of Diseases Based on an Improved Associative Algorithm, section 3.
