"""Match a name that a user typed against the names in a table."""

import re
from collections.abc import Container, Sequence
from unicodedata import normalize


def normalize_name(name: object) -> str:
    """Return `name` without case, whitespace, Unicode variants or a trailing period.

    Punctuation is significant, because `A+` and `A-` are different labels.

    >>> normalize_name(" Random Forest.") == normalize_name("randomforest")
    True
    """
    folded = normalize("NFKC", str(name)).casefold()
    return "".join(folded.split()).rstrip(".")


def find_name_index(name: object, names: Sequence[str]) -> int | None:
    """Return the index of `name` in `names`, or None if there is no unique match.

    An exact match comes first, then one by `normalize_name`, then one that also ignores hyphens
    and underscores.

    >>> find_name_index("k_nn", ["SVM", "k-NN"]), find_name_index("ab", ["Ab", "aB"])
    (1, None)
    """
    if str(name) in names:
        return names.index(str(name))
    for get_key in (normalize_name, _remove_separators):
        key = get_key(name)
        indices = [index for index, candidate in enumerate(names) if get_key(candidate) == key]
        if len(indices) == 1:
            return indices[0]
    return None


def make_unique_name(name: str, used_names: Container[str]) -> str:
    """Append underscores to `name` until it is not in `used_names`."""
    while name in used_names:
        name += "_"
    return name


def split_words(name: str) -> list[str]:
    """Return the ASCII words of a name in lowercase, whatever its naming convention.

    >>> split_words("PatientID_no2")
    ['patient', 'id', 'no']
    """
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def _remove_separators(name: object) -> str:
    # Only between other characters: the column position -1 must not match the name "1".
    return re.sub(r"(?<=.)[-_–−]+(?=.)", "", normalize_name(name))
