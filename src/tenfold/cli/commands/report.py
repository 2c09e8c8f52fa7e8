"""`tenfold report`: rebuild a report from stored predictions."""

from argparse import Namespace
from pathlib import Path

from tenfold.cli._parser import (
    OverrideParser,
    add_comparison_arguments,
    add_subset_arguments,
    get_comparison_arguments,
    parse_name_list,
)
from tenfold.exceptions import TenfoldError
lazy from tenfold.api import rebuild_study_report, rebuild_sweep_report
lazy from tenfold.cli._output import print_study, print_sweep
lazy from tenfold.config import parse_setting_value
lazy from tenfold.results import is_sweep

EXAMPLES = """
  tenfold report first
  tenfold report first metric=balanced_accuracy control=mine alpha=0.1 out=balanced
  tenfold report first 'metric=[accuracy,f1]' 'display_names={mine:Ours}' show_majority=false
  tenfold report first 'classifier=[mine,svm]' 'dataset=[iris,wine]' out=subset
"""


def add_arguments(parser: OverrideParser) -> None:
    parser.epilog = "Nothing is fitted. Settings default to those of the run."
    parser.add_argument("directory", type=Path, help="the output of a run or of a sweep")
    parser.add_argument("--out", type=Path, help="where to write; by default the same directory")
    parser.add_argument(
        "--metric", type=parse_name_list, metavar="A,B", help="from `tenfold list metrics`"
    )
    parser.add_argument("--display-names", metavar="{NAME:TEXT,...}", help="the names to print")
    parser.add_argument("--digits", help="the decimals of scores")
    parser.add_argument("--show-majority", metavar="BOOL", help="false hides the Majority column")
    add_subset_arguments(parser)
    add_comparison_arguments(parser)
    parser.add_argument(
        "--figures-for",
        type=parse_name_list,
        metavar="A,B",
        help="the datasets that get curves and confusion matrices; by default the first six",
    )


def run_command(arguments: Namespace) -> int:
    directory, out = arguments.directory, arguments.out
    settings = {"metric": arguments.metric, **get_comparison_arguments(arguments)}
    settings["table_changes"] = {
        key: parse_setting_value(key, text)
        for key in ("display_names", "digits", "show_majority")
        if (text := getattr(arguments, key)) is not None
    }
    selections = {
        "figures_for": arguments.figures_for,
        "datasets": arguments.dataset,
        "classifiers": arguments.classifier,
    }
    if not is_sweep(directory):
        print_study(rebuild_study_report(directory, out, **selections, **settings))
    elif not any(selections.values()):
        print_sweep(rebuild_sweep_report(directory, out, **settings))
    else:
        raise TenfoldError(
            "figures_for, dataset and classifier are for one job's report, such as "
            f"{directory / '0'}"
        )
    return 0
