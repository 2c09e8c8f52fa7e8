"""The built-in classifiers, as scikit-learn estimators."""

lazy from tenfold.classifiers._associators.la_svd import LASVD, LASVDOneHot
lazy from tenfold.classifiers._associators.linear_associator import (
    LinearAssociator,
    compute_mantissa,
)
lazy from tenfold.classifiers._decision_tree import DecisionTreeClassifier
lazy from tenfold.classifiers._discriminant.coder import BinaryDecimalCoder, Scheme
lazy from tenfold.classifiers._discriminant.fld import FLD
lazy from tenfold.classifiers._discriminant.ifld import IFLD
lazy from tenfold.classifiers._discriminant.lda import LinearDiscriminantAnalysis
lazy from tenfold.classifiers._discriminant.qda import QDA
lazy from tenfold.classifiers._ensemble.adaboost import AdaBoostM1
lazy from tenfold.classifiers._ensemble.forest.estimators import Bagging, ExtraTrees, RandomForest
lazy from tenfold.classifiers._ensemble.weka_bagging import WekaBagging
lazy from tenfold.classifiers._linear.logistic import WekaLogistic
lazy from tenfold.classifiers._linear.smo import SMO
lazy from tenfold.classifiers._logistic_regression import LogisticRegression
lazy from tenfold.classifiers._mts import MTS, OptimizedMTS
lazy from tenfold.classifiers._naive_bayes import NaiveBayes
lazy from tenfold.classifiers._neighbors.ibk import IBk
lazy from tenfold.classifiers._neighbors.k_neighbors import KNeighborsClassifier
lazy from tenfold.classifiers._neighbors.nearest_centroid import NearestCentroid
lazy from tenfold.classifiers._neural_network.mlp import MLP
lazy from tenfold.classifiers._rules.jrip import JRip
lazy from tenfold.classifiers._rules.one_r import OneR
lazy from tenfold.classifiers._rules.part import PART
lazy from tenfold.classifiers._svm import SVM
lazy from tenfold.classifiers._tree.c45 import C45
lazy from tenfold.classifiers._tree.rep_tree import REPTree

__all__ = [
    "C45",
    "FLD",
    "IFLD",
    "LASVD",
    "MLP",
    "MTS",
    "PART",
    "QDA",
    "SMO",
    "SVM",
    "AdaBoostM1",
    "Bagging",
    "BinaryDecimalCoder",
    "DecisionTreeClassifier",
    "ExtraTrees",
    "IBk",
    "JRip",
    "KNeighborsClassifier",
    "LASVDOneHot",
    "LinearAssociator",
    "LinearDiscriminantAnalysis",
    "LogisticRegression",
    "NaiveBayes",
    "NearestCentroid",
    "OneR",
    "OptimizedMTS",
    "REPTree",
    "RandomForest",
    "Scheme",
    "WekaBagging",
    "WekaLogistic",
    "compute_mantissa",
]
