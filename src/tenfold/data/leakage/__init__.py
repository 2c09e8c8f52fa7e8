"""Detect label copies, columns that index the label, and duplicated rows."""

lazy from tenfold.data.leakage._duplicates import compute_duplicate_codes, find_shared_cohorts
lazy from tenfold.data.leakage._label_agreement import (
    compute_level_agreement,
    compute_order_agreement,
)
lazy from tenfold.data.leakage._label_copies import LABEL_COPY_CHECK, check_label_copies
lazy from tenfold.data.leakage._subject_columns import (
    check_subject_columns,
    has_one_class_per_level,
)

__all__ = [
    "LABEL_COPY_CHECK",
    "check_label_copies",
    "check_subject_columns",
    "compute_duplicate_codes",
    "compute_level_agreement",
    "compute_order_agreement",
    "find_shared_cohorts",
    "has_one_class_per_level",
]
