"""`tenfold run`: run one study, or with -m a sweep of studies."""

import sys
from argparse import Namespace

lazy import yaml

from tenfold.cli._parser import OverrideParser, add_config_directory_argument
lazy from tenfold.api import run_config, run_sweep
lazy from tenfold.cli._deferred_imports import defer_scipy_imports
lazy from tenfold.cli._output import print_study, print_sweep
lazy from tenfold.config import Catalog, load_run_config
lazy from tenfold.report import preload_figure_worker

EXAMPLES = """
  tenfold run 'dataset=[iris,sonar]' 'classifier=[la_svd,c45]' cv=kfold seed=1 out=first
  tenfold run 'files=[mine.csv]' target=outcome 'classifier=[svm,my_method.Mine]'
  tenfold run ... +classifier@classifier.svm_c10=svm classifier.svm_c10.C=10
  tenfold run ... '+classifier.mine={_target_:my_method.Mine,depth:3,prep:scaled}'
  tenfold run -cd my_conf experiment=my_study
  tenfold run -m ... cv=kfold,loo classifier.ib3.k=1,3,5 out=sweep
"""
DETAILS = """\
what to compare (`tenfold list` has the names):
  dataset=[...]  files=[...]  openml=[...]  openml_task=[...]  openml_suite=ID
  classifier=[...]  suite=NAME  reference=TABLE  experiment=NAME
how to read your files (for one of them, dataset.NAME.target= and so on):
  target=  positive=  classes=[...]  drop=[...]  keep=[...]  nominal=[...]  group=
  missing=[...]  header=false  fold=  sheet=  decimal=comma  encoding=  max_gib=2
  subgroups=[...]  time=
the protocol:
  cv=kfold  cv.folds=10  seed=1  tune=false  tuning.budget=20  decision_threshold=0.2
  label_noise=0  missing_fraction=0  train_fraction=1  prep.resample=smote
  cv=predefined  test_file=FILE  cv.file=SPLITS.csv  importance=permutation
  classifier.NAME.SETTING=VALUE
the report:
  metric=accuracy  control=NAME  alpha=0.05  failed_cells=worst  out=DIRECTORY
  metric=[...]  display_names={NAME:TEXT}  digits=N  show_majority=true  figures=true
the machine:
  n_jobs=N  timeout=SECONDS  cache=true  executor=local

The exit status is 1 if a cell failed, and 2 if the input was refused.
"""


def add_arguments(parser: OverrideParser) -> None:
    parser.epilog = DETAILS
    parser.accepts_overrides = True
    parser.add_argument("settings", nargs="*", metavar="SETTING=VALUE", help="see below")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over a,b,c values")
    add_config_directory_argument(parser)
    parser.add_argument("--show", action="store_true", help="print the config, and run nothing")


def run_command(arguments: Namespace) -> int:
    catalog = Catalog(arguments.config_dir)
    overrides = [*arguments.settings, *arguments.overrides]
    if arguments.show:
        config = load_run_config(overrides, catalog, multirun=arguments.multirun)
        print(yaml.safe_dump(config.to_dict(), sort_keys=False, allow_unicode=True), end="")
        return 0
    if arguments.multirun:
        sweep_report = run_sweep(overrides, catalog)
        for index, message in sweep_report.job_errors.items():
            print(f"Job {index} was refused: {message}", file=sys.stderr)
        print_sweep(sweep_report)
        return 1 if sweep_report.has_failures else 0
    defer_scipy_imports()
    with preload_figure_worker():
        config = load_run_config(overrides, catalog)
        report = run_config(config, overrides=overrides)
    print_study(report)
    return 1 if report.study.failures else 0
