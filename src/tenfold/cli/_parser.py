"""Parse the command line, where `--name value` and `name=value` are equivalent."""

import re
from argparse import Action, ArgumentParser, HelpFormatter, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from tenfold.exceptions import TenfoldError, UnknownNameError, check_known_names

_COMPARISON_ARGUMENTS = ("control", "alpha", "test", "posthoc", "missing", "rope")
_FLAG_SIMILARITY_CUTOFF = 0.8


class OverrideParser(ArgumentParser):
    """The parser of one subcommand.

    The module `tenfold.cli.commands.COMMAND` defines `EXAMPLES`, `add_arguments(parser)` and
    `run_command(arguments)`. It is imported only if the subcommand is selected.

    Attributes
    ----------
    accepts_overrides : bool
        Collect any `name=value` that is not an option in the namespace's `overrides`.
    """

    def __init__(self, *, command: str, **keywords: Any) -> None:
        self.accepts_overrides = False
        self._command = command
        self._examples = ""
        self._action_by_flag: dict[str, Action] = {}
        super().__init__(
            formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False, **keywords
        )

    def add_argument(self, *flags: Any, **keywords: Any) -> Action:
        action = super().add_argument(*flags, **keywords)
        self._action_by_flag.update(dict.fromkeys(action.option_strings, action))
        return action

    def format_help(self, formatter: HelpFormatter | None = None) -> str:
        return f"Examples:{self._examples}\n{super().format_help(formatter)}"

    def error(self, message: str) -> NoReturn:
        raise TenfoldError(f"{message}; see `{self.prog} --help`")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """Called by the top-level parser with the arguments after the subcommand's name."""
        module = import_module(f"tenfold.cli.commands.{self._command}")
        self._examples = module.EXAMPLES
        module.add_arguments(self)
        arguments, overrides = self._separate_overrides(args)
        namespace = Namespace(run_command=module.run_command, overrides=overrides)
        return self.parse_intermixed_args(arguments, namespace), []

    def _separate_overrides(self, tokens: Sequence[str]) -> tuple[list[str], list[str]]:
        """Return the arguments for argparse, with `name=value` rewritten, and the overrides."""
        arguments, overrides = [], []
        expects_value = False
        for token in tokens:
            name, separator, value = token.partition("=")
            flag = f"--{name.replace('_', '-')}"
            is_flag = token.startswith("-") and not re.match(r"-[\d.]|-$", token)
            if is_flag:
                self._check_flag(name)
                arguments.append(token)
            elif expects_value:
                arguments.append(token)
            elif separator and flag in self._action_by_flag:
                arguments += self._convert_to_flag(flag, value)
            elif self.accepts_overrides and (separator or name.startswith("~")):
                overrides.append(token)
            else:
                if separator and name.isidentifier():
                    check_known_names("setting", [name], self._list_setting_names())
                arguments.append(token)
            expects_value = is_flag and not separator and self._action_by_flag[name].nargs != 0
        return arguments, overrides

    def _check_flag(self, flag: str) -> None:
        """Reject an unknown flag. One that resembles no option is probably a dashed setting."""
        is_similar = get_close_matches(flag, self._action_by_flag, cutoff=_FLAG_SIMILARITY_CUTOFF)
        if self.accepts_overrides and not is_similar:
            raise UnknownNameError(
                f"unknown option '{flag}'; a setting is written as KEY=VALUE, without dashes; "
                f"see `{self.prog} --help`"
            )
        check_known_names("option", [flag], self._action_by_flag)

    def _convert_to_flag(self, flag: str, value: str) -> list[str]:
        if self._action_by_flag[flag].nargs != 0:
            return [f"{flag}={value}"]
        if value.lower() not in ("true", "false"):
            raise TenfoldError(f"{flag.removeprefix('--')} must be true or false, not '{value}'")
        return [flag] if value.lower() == "true" else []

    def _list_setting_names(self) -> list[str]:
        return [
            flag.removeprefix("--").replace("-", "_")
            for flag in self._action_by_flag
            if flag.startswith("--")
        ]


def build_parser(commands: Iterable[str]) -> ArgumentParser:
    parser = ArgumentParser("tenfold", add_help=False, allow_abbrev=False)
    subparsers = parser.add_subparsers(prog="tenfold", required=True, parser_class=OverrideParser)
    for command in commands:
        subparsers.add_parser(command, command=command)
    return parser


def add_config_directory_argument(parser: OverrideParser) -> None:
    parser.add_argument(
        "-cd", "--config-dir", action="append", default=[], type=Path, help="a config directory"
    )


def add_working_directory_argument(parser: OverrideParser) -> None:
    parser.add_argument(
        "--from",
        dest="working_directory",
        type=Path,
        help="the directory with the run's files and modules; by default where it was started",
    )


def add_subset_arguments(parser: OverrideParser) -> None:
    for name in ("dataset", "classifier"):
        parser.add_argument(
            f"--{name}",
            type=parse_name_list,
            metavar="A,B",
            help=f"only these {name}s, in this order",
        )


def parse_name_list(text: str) -> list[str]:
    return [name.strip() for name in text.strip("[]").split(",")]


def add_comparison_arguments(parser: OverrideParser) -> None:
    """Add an option for each field of `ComparisonOptions`, which has the defaults."""
    parser.add_argument("--control", help="the classifier to test the others against, or null")
    parser.add_argument("--alpha", type=float, help="the significance level; by default 0.05")
    parser.add_argument("--test", help="the deciding test; by default chosen from the table")
    parser.add_argument("--posthoc", help="the post-hoc procedure; by default holm")
    parser.add_argument(
        "--missing",
        "--failed-cells",
        help="for a failed or missing score: worst (the default), drop (the dataset) or error",
    )
    parser.add_argument("--rope", type=float, help="add Bayesian tests with this margin")


def get_comparison_arguments(arguments: Namespace) -> dict[str, Any]:
    """Return the comparison options that were passed, by field name. `null` becomes None."""
    values = {name: getattr(arguments, name) for name in _COMPARISON_ARGUMENTS}
    return {
        name: None if value == "null" else value
        for name, value in values.items()
        if value is not None
    }
