"""The report of one study."""

lazy from tenfold.report.study._datasets import build_dataset_table
lazy from tenfold.report.study._document import (
    build_study_document,
    build_terminal_summary,
    omit_figures,
)
lazy from tenfold.report.study._methods import Methods, build_methods
lazy from tenfold.report.study._provenance import (
    build_provenance_tables,
    build_reproduction_provenance,
)
lazy from tenfold.report.study._sections import STUDY_BLOCK_NAMES

__all__ = [
    "STUDY_BLOCK_NAMES",
    "Methods",
    "build_dataset_table",
    "build_methods",
    "build_provenance_tables",
    "build_reproduction_provenance",
    "build_study_document",
    "build_terminal_summary",
    "omit_figures",
]
