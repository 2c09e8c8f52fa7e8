# For classifiers that measure distances or follow gradients.
impute: mean
encode: auto
scale: standard
