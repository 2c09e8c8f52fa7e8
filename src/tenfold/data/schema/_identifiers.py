"""Recognize identifier columns by their name or by their text."""

import re
from dataclasses import replace

import numpy as np

from tenfold._utils.names import split_words
from tenfold.arrays import IntArray
from tenfold.data._raw_table import RawColumn
from tenfold.data._value_parsing import is_number
from tenfold.data.leakage import compute_level_agreement, has_one_class_per_level

IDENTIFIER_CHECK = (
    "identifiers: a column named as one, text that rarely repeats, a row counter, "
    "or a column whose values each have one class"
)
MIN_VALUE_COUNT = 10
MANY_LEVELS = 20
MIN_DISTINCT_FRACTION = 0.8
MIN_SERIAL_CODE_KAPPA = 0.5
MIN_FREE_TEXT_WORDS = 4

_SUBJECT = (
    "patient(?:en)?|u?subj(?:ect)?|participant|proband|person|user|customer|client|speaker"
    "|student|animal"
)
_RECORD = "sample|specimen|record|row|case"
_NUMBER = "no|nr|num|number"
_PREFILTER = re.compile(f"id|mrn|{_SUBJECT}|{_RECORD}|{_NUMBER}|volunteer", re.IGNORECASE)
_IDENTIFIER_NAME = re.compile(
    rf"\b(?:id|uuid|guid|mrn|identifier|(?:{_SUBJECT}|{_RECORD}|pat|pt)id)\b"
)
_SUBJECT_NAME = re.compile(
    rf"(?:{_SUBJECT})(?: ?(?:{_NUMBER}|code|name|id))?|(?:pat|pt) ?(?:{_NUMBER}|id)|mrn"
)
# These also name features, such as a sample's type, but then the column has few values.
_AMBIGUOUS_NAME = re.compile(
    rf"(?:{_RECORD}|donor|volunteer)(?: code)?"
    rf"|(?:{_RECORD}|donor|volunteer|study|hospital|nhs|chart) ?(?:{_NUMBER}|id)"
    rf"|[epsu]id|nr|(?:{_SUBJECT})[a-z]*id"
)

_YEAR = r"(?:1[89]|2[01])\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WORD = r"[^\W\d_]{3,}"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_SEPARATOR = r"[-./, ]+"
_DATE_OR_RATIO = re.compile(
    "|".join(
        [
            rf"{_YEAR}\D{{1,2}}(?:\d\d?|{_MONTH})\D{{1,2}}\d\d?(?!\d).*",  # 2023-01-05T10:30
            rf"{_YEAR}[01]\d[0-3]\d[T_ ]\d{{4,6}}.*",  # 20230105T1030
            # 5/1/23, Thu, 05 Jan 2023, 5 de enero de 2023
            rf"(?:{_WORD}{_SEPARATOR})?{_DAY}{_SEPARATOR}(?:\d\d?|(?:\w\w )?{_WORD}(?: de)?)"
            rf"{_SEPARATOR}(?:\d\d){{1,2}}(?!\d).*",
            rf"{_DAY}-?{_MONTH}\d*\b.*",  # 05JAN2023, 5-Jan
            rf"(?:{_WORD}{_SEPARATOR})?{_MONTH}{_SEPARATOR}(?:{_DAY}|{_YEAR})\b.*",  # Jan 05, 2023
            rf"{_YEAR}[-/ ]?(?:0[1-9]|1[0-2]|Q[1-4]|W[0-5]\d|{_MONTH})",  # 2023-01, 2023Q1
            rf"(?:\d\d?|Q[1-4])[-/ ]{_YEAR}",  # 01/2023
            r"(?:\d+ days? )?\d\d?:\d\d(?!\d).*",  # 10:30
            r"\d{2,3}/\d{2,3}",  # A blood pressure.
        ]
    ),
    re.IGNORECASE,
)


def is_subject_name(name: str) -> bool:
    """Return whether a column of this name says which person or animal a row belongs to."""
    return bool(_SUBJECT_NAME.fullmatch(_normalize_column_name(name)))


def may_be_subject_name(name: str) -> bool:
    """Return whether the name mentions a subject, or is a generic name for an identifier."""
    pattern = f"^id$|uuid|guid|mrn|{_SUBJECT}"
    return is_subject_name(name) or bool(re.search(pattern, _normalize_column_name(name)))


def has_identifier_name(column: RawColumn) -> bool:
    """Return whether the name marks an identifier, and the values do not contradict it."""
    if not _PREFILTER.search(column.name):
        return False
    name = _normalize_column_name(column.name)
    if name == "id":  # With two values it is a finding, such as iron deficiency.
        min_value_count = 3
    elif _IDENTIFIER_NAME.search(name):
        min_value_count = 0
    elif is_subject_name(column.name):
        min_value_count = 4
    elif _AMBIGUOUS_NAME.fullmatch(name):
        min_value_count = MIN_VALUE_COUNT
    else:
        return False
    values = column.values[~column.get_missing_mask()]
    if len(np.unique(values)) < min(min_value_count, len(values)):
        return False
    # An inner diameter is also called ID, but it has fractions.
    if column.levels is None:
        return not (values.dtype.kind == "f" and (np.modf(values)[0] > 0).any())
    return not all(
        re.fullmatch(r"\d+[.,]\d*[1-9]\d*", level) and is_number(level)
        for level in column.level_names[:20]
    )


def find_text_exclusion_reason(column: RawColumn, y: IntArray) -> str | None:
    """Return why the values of a categorical column are not categories, or None."""
    level_count = int(np.count_nonzero(column.count_levels()))
    if level_count < MIN_VALUE_COUNT:
        return None
    if has_many_levels(column) and not column.declared and contains_dates_or_ratios(column):
        return f"it holds {level_count:,} different dates, times or ratios"
    level_sizes = remove_placeholders(column).count_levels()
    is_mostly_distinct = np.count_nonzero(level_sizes) > MIN_DISTINCT_FRACTION * level_sizes.sum()
    if level_count == len(column.values) or (level_count > MANY_LEVELS and is_mostly_distinct):
        return f"it is text that rarely repeats, with {level_count:,} different values"
    if not column.declared and has_many_levels(column) and contains_serial_codes(column):
        agreement = compute_level_agreement(column.to_floats(), y)
        if agreement.exceeds_kappa(MIN_SERIAL_CODE_KAPPA):
            return "it holds serial codes whose rows share their class"
    return None


def identifies_subjects(column: RawColumn, y: IntArray) -> bool:
    """Return whether a column that its source declares not to be a feature identifies subjects."""
    if has_identifier_name(column):
        return True
    if column.levels is not None and contains_dates_or_ratios(column):
        return False
    if column.levels is not None and has_many_levels(column):
        return True
    value_count = len(np.unique(column.values))
    return value_count >= MIN_VALUE_COUNT and has_one_class_per_level(column.to_floats(), y)


def has_many_levels(column: RawColumn) -> bool:
    return bool(np.count_nonzero(column.count_levels()) > max(MANY_LEVELS, len(column.values) / 10))


def contains_serial_codes(column: RawColumn) -> bool:
    """Return whether the levels differ only in their digits, as P001 and P002 do."""
    return len({re.sub(r"\d+", "0", level) for level in column.level_names[:200]}) == 1


def contains_dates_or_ratios(column: RawColumn) -> bool:
    """Detect dates, times and blood pressures, whose equal values do not imply one subject."""
    sample = column.level_names[:: max(1, len(column.level_names) // 50)]
    return 2 * sum(bool(_DATE_OR_RATIO.fullmatch(level)) for level in sample) > len(sample)


def contains_unparsed_content(column: RawColumn) -> bool:
    """Return whether the column holds dates or free text, from which features can be derived."""
    if column.levels is None or has_identifier_name(column):
        return False
    word_counts = [len(level.split()) for level in column.level_names[:200]]
    return contains_dates_or_ratios(column) or bool(np.median(word_counts) >= MIN_FREE_TEXT_WORDS)


def remove_placeholders(column: RawColumn) -> RawColumn:
    """Replace a level that a fifth of the rows have, such as "ok", with missing values."""
    is_placeholder = np.append(5 * column.count_levels() > len(column.values), False)
    return replace(column, values=np.where(is_placeholder[column.values], -1, column.values))


def _normalize_column_name(name: str) -> str:
    return " ".join(split_words(name))
