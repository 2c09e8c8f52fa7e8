"""Combine a directory with one file of scores for each classifier, as aeon and tsml write it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tenfold._utils.metric_names import parse_metric_name
from tenfold.data.readers import Row, is_table_file, strip_compression_suffix
from tenfold.data.score_table._header import TableStructure, select_metric
from tenfold.data.score_table._keywords import get_column_role
from tenfold.data.score_table._layouts import COLUMN_ROLES_BY_CORNER
from tenfold.data.score_table._text_formats import read_text_rows
from tenfold.exceptions import TenfoldError, prefix_errors


def list_score_files(directory: Path) -> list[Path]:
    """Return the tables in `directory`, without hidden files and Excel's lock files."""
    paths = (path for path in directory.iterdir() if not path.name.startswith((".", "~$")))
    return sorted(path for path in paths if path.is_file() and is_table_file(path))


def read_score_directory(
    directory: Path, requested_metric: str | None, sheet: str | None, encoding: str | None
) -> tuple[TableStructure, list[str]]:
    """Return one long table, in which each classifier is named after its file, and notes."""
    with prefix_errors(directory):
        paths = list_score_files(directory)
        if len(paths) < 2:
            raise TenfoldError("the directory needs one file of scores for each classifier")
        paths_by_name, metric = _name_files(paths, requested_metric)
    structures: list[tuple[str, TableStructure]] = []
    notes = []
    for name, path in paths_by_name.items():
        rows, file_notes = read_text_rows(path, sheet, encoding)
        notes += file_notes
        with prefix_errors(path):
            structure = _parse_classifier_file(rows)
            if structures and structure.headings != structures[0][1].headings:
                raise TenfoldError(f"its columns differ from those of '{structures[0][0]}'")
        structures.append((name, structure))
    _, first_structure = structures[0]
    combined_structure = replace(
        first_structure,
        headings=[*first_structure.headings, "classifier"],
        body=[[*row, name] for name, structure in structures for row in structure.body],
        metric=metric,
    )
    return combined_structure, list(dict.fromkeys(notes))


def _name_files(
    paths: Sequence[Path], requested_metric: str | None
) -> tuple[dict[str, Path], str | None]:
    """Return the files by classifier, and the metric in names such as HC2_accuracy.csv."""
    stems = [strip_compression_suffix(path).stem for path in paths]
    if len(set(stems)) < len(stems):
        raise TenfoldError("two files differ only in their suffix; keep one")
    parts = [stem.rpartition("_") for stem in stems]
    endings = list(dict.fromkeys(ending for _, _, ending in parts))
    has_metrics = any(map(parse_metric_name, endings))
    if not all(name for name, _, _ in parts) or not (has_metrics or len(endings) == 1):
        return dict(zip(stems, paths, strict=True)), None
    selected_ending = select_metric(endings, requested_metric)
    paths_by_name = {
        name: path
        for (name, _, ending), path in zip(parts, paths, strict=True)
        if ending == selected_ending
    }
    return paths_by_name, selected_ending if has_metrics else None


def _parse_classifier_file(rows: list[Row]) -> TableStructure:
    """Return a long table. The columns of the file are numbered resamples, or metrics."""
    corner, *headings = rows[0]
    column_role = COLUMN_ROLES_BY_CORNER.get(corner.lower())
    if headings and all(map(str.isdecimal, headings)):
        body = [
            [dataset, repeat, score]
            for dataset, *scores in rows[1:]
            for repeat, score in zip(headings, scores, strict=True)
        ]
        return TableStructure(headings=["dataset", "repeat", "score"], body=body)
    structure = TableStructure.from_rows(rows, None)
    if column_role == "classifier" or "classifier" in map(get_column_role, structure.headings):
        raise TenfoldError("the file names its own classifiers; pass it alone, or move it away")
    return structure
