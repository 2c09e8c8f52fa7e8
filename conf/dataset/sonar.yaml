# @package dataset.sonar
openml: 40
target: Class
classes: [Rock, Mine]
positive: Mine
drop: []
keep: []
citation: >-
  Gorman and Sejnowski (1988). Analysis of hidden units in a layered network trained to classify
  sonar targets. Neural Networks 1.
pinned:
  files: [sonar.arff]
  rows: 208
  features: 60
  target: Class
  values: "ce8099de101c7270"
  sha256:
    - bfd26fdabb55f092db0ad81642bd171b511b1cd48e3179a1c2262fb5dc87b944
  columns: [
    attribute_1, attribute_2, attribute_3, attribute_4, attribute_5, attribute_6, attribute_7,
    attribute_8, attribute_9, attribute_10, attribute_11, attribute_12, attribute_13, attribute_14,
    attribute_15, attribute_16, attribute_17, attribute_18, attribute_19, attribute_20,
    attribute_21, attribute_22, attribute_23, attribute_24, attribute_25, attribute_26,
    attribute_27, attribute_28, attribute_29, attribute_30, attribute_31, attribute_32,
    attribute_33, attribute_34, attribute_35, attribute_36, attribute_37, attribute_38,
    attribute_39, attribute_40, attribute_41, attribute_42, attribute_43, attribute_44,
    attribute_45, attribute_46, attribute_47, attribute_48, attribute_49, attribute_50,
    attribute_51, attribute_52, attribute_53, attribute_54, attribute_55, attribute_56,
    attribute_57, attribute_58, attribute_59, attribute_60, Class
  ]
  counts:
    Class: {Rock: 97, Mine: 111}
