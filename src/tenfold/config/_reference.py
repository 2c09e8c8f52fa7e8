"""Load reference scores: built-in, from a table, or from a YAML file that describes a table."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from pydantic import BaseModel, ConfigDict
lazy import pandas as pd
lazy import yaml

from tenfold._utils.names import find_name_index
from tenfold._utils.pydantic_errors import validate_settings
from tenfold._utils.text import format_quoted
from tenfold.config._catalog import Catalog
from tenfold.exceptions import TenfoldError, prefix_errors
from tenfold.results import KnownSplits, ReferenceScores
from tenfold.results.metrics import METRICS, Metric, get_metric
lazy from tenfold.data.score_table import read_scores
lazy from tenfold.stats import convert_to_floats, infer_decimal_counts, infer_metric

type ReferenceLike = str | PathLike[str] | pd.DataFrame
"""A built-in reference's name, a table of scores, or a YAML file that describes a table."""


class _Description(BaseModel):
    """The keys of a reference's YAML file, which docs/guide/leaderboard.md describes."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    file: str = ""
    title: str = ""
    citation: str = ""
    metric: str | None = None
    percent: bool | None = None
    truncated: bool = False
    notes: list[str] = []
    known_splits: KnownSplits | None = None
    sheet: str | None = None
    rows: str | None = None
    decimal: str | None = None
    encoding: str | None = None


def load_reference(source: ReferenceLike, default_metric: str = "accuracy") -> ReferenceScores:
    """Load `source`. A table that names no metric is taken to hold `default_metric`."""
    if isinstance(source, str | PathLike):
        path, description = _locate_table(source)
        read_options = description.model_dump(
            include={"metric", "sheet", "rows", "decimal", "encoding"}
        )
        table, title = read_scores(path, **read_options), description.title or path.name
    else:
        table, description, title = source, _Description(), "the reference table"
    with prefix_errors("reference"):
        return _build_reference(table, description, title, default_metric)


def check_matching_datasets(reference: ReferenceScores | None, names: Iterable[str]) -> None:
    """Refuse, before any fit, a study that shares no dataset with `reference`."""
    names = list(names)
    if reference and not reference.match_datasets(names):
        raise TenfoldError(
            f"reference has none of the datasets {format_quoted(names)}; they are matched by "
            f"name, and its rows are {format_quoted(reference.scores.index)}"
        )


def _locate_table(source: str | PathLike[str]) -> tuple[Path, _Description]:
    builtin_paths = Catalog().list_files("published")
    path = builtin_paths.get(str(source)) or Path(source).expanduser()
    if not path.exists():
        raise TenfoldError(
            f"reference={source} is neither a file nor a built-in name: {', '.join(builtin_paths)}"
        )
    if path.suffix not in (".yaml", ".yml"):
        return path, _Description()
    with prefix_errors(path):
        try:
            settings = yaml.safe_load(path.read_bytes())
        except yaml.YAMLError as error:
            raise TenfoldError(f"the YAML is invalid: {' '.join(str(error).split())}") from error
        if not isinstance(settings, dict) or not settings.get("file"):
            raise TenfoldError("the key file must name the table of scores")
        description = validate_settings(_Description, settings)
    return path.parent / description.file, description


def _build_reference(
    table: pd.DataFrame, description: _Description, title: str, default_metric: str
) -> ReferenceScores:
    scores = convert_to_floats(table)
    notes = [*description.notes, *table.attrs.get("notes", ())]
    metric = _identify_metric(table)
    if metric is None:
        if default_metric not in METRICS:
            raise TenfoldError(
                f"the reference table must name its metric, as metric={default_metric} is a "
                "user's function"
            )
        metric = get_metric(default_metric)
        notes.append(f"The published table names no metric, and is taken to hold {metric.noun}.")
    if scores.index.nlevels > 1:  # The folds of one dataset.
        scores = scores.mean(skipna=False).to_frame(table.attrs.get("dataset", "")).T
    scores = scores.rename(index=str).dropna(how="all").dropna(axis=1, how="all")
    if scores.empty:
        raise TenfoldError("the table has no scores")
    if scores.index.has_duplicates:
        name = scores.index[scores.index.duplicated()][0]
        raise TenfoldError(f"the dataset '{name}' has two rows")
    decimals = infer_decimal_counts(scores, table.attrs.get("decimals", {}))
    return ReferenceScores(
        scores=scores,
        decimals=dict(zip(scores.columns, decimals.tolist(), strict=True)),
        title=title,
        citation=description.citation,
        metric=metric.name,
        factor=_infer_factor(scores, metric, description.percent),
        truncated=description.truncated,
        notes=tuple(notes),
        known_splits=description.known_splits,
    )


def _identify_metric(table: pd.DataFrame) -> Metric | None:
    """Return the metric that `table` declares or that its labels imply."""
    declared_name = str(table.attrs.get("metric") or "")
    metrics_by_name = {
        name: metric
        for metric in METRICS.values()
        for name in (metric.name, metric.title, *metric.aliases)
    }
    names = list(metrics_by_name)
    # Not by a word of the name: "macro accuracy" is not accuracy.
    mention = None if declared_name else infer_metric(table, "")
    name = mention.words if mention else declared_name.replace("(%)", "").strip("% ")
    if not name:
        return None
    index = find_name_index(name, names)
    if index is None or name.startswith("neg"):
        raise TenfoldError(
            f"the table holds '{name}', which is not in `tenfold list metrics`; rename it, or "
            "select another with the key metric of a YAML file that describes the table"
        )
    return metrics_by_name[names[index]]


def _infer_factor(scores: pd.DataFrame, metric: Metric, is_percent: bool | None) -> int:
    maximum = scores.max(axis=None)
    if is_percent is None:
        is_percent = metric.bounds[1] == 1 and maximum > 1
        if is_percent and not metric.lower_is_better and (scores.max() <= 1).any():
            raise TenfoldError(
                f"the column '{scores.max().idxmin()}' has fractions, but others have percentages"
            )
    factor = 100 if is_percent else 1
    if maximum > factor * metric.bounds[1]:
        raise TenfoldError(f"the score {maximum:g} is too large for metric={metric.name}")
    return factor
