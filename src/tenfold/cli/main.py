"""The `tenfold` command. Only the selected subcommand's module is imported."""

import atexit
import gc
import os
import sys
from io import TextIOWrapper

from tenfold._version import __version__
lazy from tenfold.cli._parser import build_parser
lazy from tenfold.exceptions import TenfoldError, check_known_names

EXIT_INVALID_INPUT, EXIT_INTERRUPTED, EXIT_BROKEN_PIPE = 2, 130, 141

_EXAMPLES = """\
Examples:
  tenfold run 'dataset=[iris,sonar]' 'classifier=[la_svd,svm,c45]'
  tenfold run 'files=[mine.csv]' target=outcome 'classifier=[svm,my_method.Mine]'
  tenfold run -m 'dataset=[iris]' 'classifier=[ib3]' classifier.ib3.k=1,3,5
  tenfold stats scores.csv --control mine
  tenfold reproduce la_svd
"""
# Each name is a module of tenfold.cli.commands.
COMMANDS = {
    "run": "cross-validate classifiers on datasets, and write the report",
    "init": "write a small working study to start from",
    "list": "show the datasets, classifiers, protocols and metrics",
    "report": "rebuild a run's or a sweep's report, with another metric, control or alpha",
    "merge": "join runs of other datasets or classifiers into one study",
    "verify": "repeat a run without the cache, and list what changed",
    "predict": "refit a run's classifier, and predict the rows of a file",
    "splits": "export a run's training and test rows as CSV",
    "stats": "rank and test any table of scores",
    "audit": "check a paper's printed statistics against its own scores",
    "reproduce": "regenerate papers' tables, and compare each cell with the published value",
    "cache": "show or clear the cached cells and the downloads",
}


def main(arguments: list[str] | None = None) -> int:
    """Run the command in `arguments`, by default `sys.argv`, and return its exit status."""
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    # These two are answered without importing argparse, which would double their run time.
    if arguments[0] in ("-h", "--help", "help"):
        _print_help()
        return 0
    if arguments[0] == "--version":
        print(f"tenfold {__version__}")
        return 0
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal encoding has α.
    _reduce_garbage_collection()
    # Fits use one thread each. Unused, OpenBLAS's threads would spin for 0.1 s in every process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        check_known_names("command", arguments[:1], COMMANDS)
        namespace = build_parser(COMMANDS).parse_args(arguments)
        exit_status: int = namespace.run_command(namespace)
        sys.stdout.flush()
    except TenfoldError as error:
        _print_error(str(error))
        return EXIT_INVALID_INPUT
    except BrokenPipeError:
        # Python flushes stdout again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_BROKEN_PIPE
    except OSError as error:
        cause = error.strerror or str(error)
        _print_error(f"{error.filename}: {cause}" if error.filename else cause)
        return EXIT_INVALID_INPUT
    except KeyboardInterrupt:
        _print_error("interrupted; finished folds are cached, so the same command resumes")
        return EXIT_INTERRUPTED
    return exit_status


def _print_help() -> None:
    print(_EXAMPLES, "Commands:", sep="\n")
    for name, description in COMMANDS.items():
        print(f"  {name:<10} {description}")
    print("\n`tenfold COMMAND --help` lists the settings of each.")


def _reduce_garbage_collection() -> None:
    """Scanning the libraries' objects, during imports and at exit, is a tenth of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _print_error(message: str) -> None:
    print(f"tenfold: {message}", file=sys.stderr)
