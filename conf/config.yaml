defaults:
  - dataset: []
  - classifier: []
  - cv: kfold
  - prep: null  # changes to every classifier's preprocessing
  - executor: local
  - _self_
  - suite: null  # datasets with their protocol and published scores
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

# The manual's table of keys shows the comment at the end of each line.
files: []  # data files, directories or globs
openml: []  # OpenML dataset ids or names, or a suite's name
openml_task: []  # OpenML task ids, which bring their official splits
openml_suite: []  # OpenML suite ids or names
test_file: null  # the test rows of the one dataset, for cv=predefined
# How to read those datasets. For one dataset, set dataset.NAME.target and so on.
target: null  # the column of class labels
classes: null  # the class order, or labels to merge
positive: null  # the positive one of two classes
drop: null  # columns to leave out
keep: null  # columns to use although a check flags them
nominal: null  # columns that hold categories
group: null  # rows with the same value stay in one fold
subgroups: null  # columns by whose levels the report gives the performance
missing: null  # additional codes for a missing value
header: null  # whether the first row has column names
fold: null  # the column that cv=predefined reads
time: null  # the column of numbers or dates that orders cv=temporal and inner folds
sheet: null  # a workbook's sheet, a zip archive's member, or the variable of features
decimal: null  # the decimal separator
encoding: null  # a text file's encoding
max_gib: null  # the size limit of a table, by default 2

seed: 1  # seeds the splits and the estimators
label_noise: 0.0  # the fraction of training labels to replace with another class
missing_fraction: 0.0  # the fraction of feature values to remove, in training and test rows
train_fraction: 1.0  # the fraction of each training set to use
tune: false  # search each classifier's space inside each fold
tuning:
  budget: 20  # parameter settings to try
  folds: 3  # inner folds
  metric: null  # the metric to optimize, by default the study's
decision_threshold: null  # a probability, a metric, or a constraint such as sensitivity>=0.9
importance: null  # permutation measures each column's importance on the test rows

metric: accuracy  # the metric to rank and test, or a list; yours as module.function:lower
control: null  # the classifier to test the others against
reference: null  # a table of published scores to rank the classifiers among
alpha: 0.05  # the significance level
display_names: {}  # the names to print for datasets and classifiers, such as {mine: Ours}
digits: null  # the decimals of scores, by default 2 in percentages and otherwise 3
show_majority: true  # print the majority baseline in the score table
figures: true  # false leaves the figures of a run, or of a sweep's jobs, to `tenfold report`
out: outputs/${now:%Y-%m-%d_%H-%M-%S.%f}  # the output directory

n_jobs: null  # worker processes, by default one per core
timeout: null  # seconds for all the folds of one cell
cache: true  # reuse and store finished cells
shortcuts: true  # let an estimator predict all folds in one call

paper: {}  # settings that only a paper's recipe reads

hydra:
  output_subdir: null
  job:
    name: tenfold
    chdir: false
  sweep:
    dir: ${out}
    subdir: ${hydra.job.num}
