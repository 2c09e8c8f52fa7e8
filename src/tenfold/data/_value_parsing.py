"""Parse numbers, labels and missing values from the text of a cell."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.exceptions import TenfoldError

# Always a missing value.
BLANK_TOKENS = frozenset({"", "?"})
# A missing value, unless the context makes it a level or a class.
MISSING_VALUE_WORDS = frozenset(
    {"na", "n/a", "n.a.", "nan", "-nan", "null", "<null>", "(null)", "none", "nil", "missing"}
    | {"<na>", "nat", "\\n", "-", "--", "---", "–", "—", ".", "..", "(blank)", "#na", "#n/a"}
    | {"#null!", "#div/0!", "#value!", "#num!", "#ref!", "#name?"}
)
MISSING_VALUE_TOKENS = BLANK_TOKENS | MISSING_VALUE_WORDS
# The scan for a decimal separator stops when one separator leads by this many numbers.
_DECISIVE_VOTE_COUNT = 20

# By decimal separator.
PLAIN_NUMBER_PATTERNS = {
    decimal: re.compile(rf"[+-]?(?:[0-9]+[{decimal}]?[0-9]*|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?")
    for decimal in ".,"
}
_GROUPED_NUMBER_PATTERNS = {
    decimal: re.compile(
        rf"[+-]?[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{2,3}})*"
        rf"[{thousands} '’][0-9]{{3}}(?:[{decimal}][0-9]*)?"
    )
    for decimal, thousands in ((".", ","), (",", "."))
}
_CURRENCY_SYMBOL = re.compile(r"^([+-]?)[$€£¥₹] ?| ?[$€£¥₹]$")
_INVISIBLE_CHARACTERS = " \u200b\u200e\u200f\u2060\ufeff"  # Common in pasted text.
_FULL_WIDTH_TO_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_NUMERALS_TO_ASCII = _FULL_WIDTH_TO_ASCII | str.maketrans("−–\xa0\u202f\u2009", "--   ")


def normalize_label(value: object) -> str:
    """Return `value` as stripped text. An integer-valued float has no decimal point.

    >>> normalize_label(3.0), normalize_label(0.25), normalize_label(" a ")
    ('3', '0.25', 'a')
    """
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    if isinstance(value, bytes):
        # Escapes keep distinct byte strings distinct, which a replacement character would not.
        value = value.decode(errors="backslashreplace")
    return normalize("NFC", str(value)).strip().strip(_INVISIBLE_CHARACTERS)


def is_missing_token(text: str) -> bool:
    """Return whether `text` is a usual spelling of a missing value."""
    return text.lower() in MISSING_VALUE_TOKENS


def parse_number(text: str, decimal_separator: str = ".") -> float | None:
    """Parse `text` as a number, or return None if it is not one.

    >>> parse_number("1.234,5", ","), *map(parse_number, ["$1,200", "12.5%", "1,5"])
    (1234.5, 1200.0, 0.125, None)
    """
    plain_pattern = PLAIN_NUMBER_PATTERNS[decimal_separator]
    if plain_pattern.fullmatch(text):
        return float(text.replace(",", "."))
    text = text.translate(_NUMERALS_TO_ASCII).removeprefix("'")
    if text.startswith("(") and text.endswith(")"):  # A negative amount in accounting.
        text = f"-{text[1:-1]}"
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return np.inf
    text = _CURRENCY_SYMBOL.sub(r"\1", text)
    digits = text.removesuffix("%").rstrip()
    grouped_pattern = _GROUPED_NUMBER_PATTERNS[decimal_separator]
    if not (plain_pattern.fullmatch(digits) or grouped_pattern.fullmatch(digits)):
        return None
    digits = re.sub(rf"[^0-9eE+\-{decimal_separator}]", "", digits).replace(",", ".")
    is_percentage = text.endswith("%") and "e" not in digits.lower()
    return float(f"{digits}e-2") if is_percentage else float(digits)


def is_number(text: str) -> bool:
    """Return whether `text` is a number under either decimal separator."""
    return parse_number(text, ".") is not None or parse_number(text, ",") is not None


def infer_decimal_separator(strings: Iterable[str]) -> str | None:
    """Return the decimal separator under which more of `strings` are numbers; None for a tie."""
    point_votes = 0
    for text in strings:
        if "." in text or "," in text:
            point_votes += (parse_number(text, ".") is not None) - (
                parse_number(text, ",") is not None
            )
            if abs(point_votes) == _DECISIVE_VOTE_COUNT:
                break
    if point_votes == 0:
        return None
    return "." if point_votes > 0 else ","


def parse_numbers(
    strings: Sequence[str], default_separator: str | None = None
) -> tuple[FloatArray, BoolArray]:
    """Parse the text of one column. Return the values and the mask of the invalid strings.

    A missing or invalid value is NaN. `default_separator` applies if `strings` do not determine
    the decimal separator.
    """
    separator = default_separator
    if default_separator == "," or any("," in text for text in strings):
        separator = infer_decimal_separator(strings) or default_separator
        if separator is None:
            _check_no_ambiguous_comma(strings)
    values = [parse_number(text, separator or ".") for text in strings]
    is_invalid = [
        value is None and not is_missing_token(text)
        for text, value in zip(strings, values, strict=True)
    ]
    return np.array(values, dtype=np.float64), np.array(is_invalid, dtype=bool)


def get_canonical_key(label: str) -> str | float:
    """Return a key that is equal for spellings that differ in case, spaces or number format.

    >>> keys = [get_canonical_key(label) for label in ("Ill.", "ｉｌｌ", "2.0", "2")]
    >>> keys[0] == keys[1], keys[2] == keys[3]
    (True, True)
    """
    # Not `normalize_name`: its NFKC folding would merge distinct labels, such as "x²" and "x2".
    if not label.isascii():
        label = label.translate(_FULL_WIDTH_TO_ASCII)
    if len(label) < 16 and (
        PLAIN_NUMBER_PATTERNS["."].fullmatch(label) or re.fullmatch(r"\d+,0{1,2}", label)
    ):
        return float(label.replace(",", "."))
    return "".join(label.casefold().split()).removesuffix(".") or label


def match_levels(labels: Iterable[str], levels: Iterable[str]) -> list[str | None]:
    """Match each label exactly, or else to the only one of `levels` that differs just in spelling.

    >>> match_levels(["AA", "aa", "b.", "c"], ["AA", "Aa", "B"])
    ['AA', None, 'B', None]
    """
    exact_levels = set(levels)
    level_by_key: dict[str | float, str | None] = {}
    for level in exact_levels:
        key = get_canonical_key(level)
        level_by_key[key] = None if key in level_by_key else level
    return [
        label if label in exact_levels else level_by_key.get(get_canonical_key(label))
        for label in labels
    ]


def _check_no_ambiguous_comma(strings: Sequence[str]) -> None:
    for text in strings:
        if "," in text and parse_number(text) is not None:
            raise TenfoldError(
                f"the comma in '{text}' may mark decimals or thousands; "
                "set decimal to comma or point"
            )
