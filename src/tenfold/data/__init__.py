"""Datasets: where they come from, how they are read, and what may leak in them."""

lazy from tenfold.data._dataset import Dataset
lazy from tenfold.data._loading import get_local_source, load_from_memory, load_from_spec
lazy from tenfold.data._new_rows import convert_new_rows, read_new_rows
lazy from tenfold.data._spec import SOURCE_KEYS, DatasetSpec
lazy from tenfold.data._splits import Splits
lazy from tenfold.data._subgroups import SubgroupColumn
lazy from tenfold.data._value_parsing import get_canonical_key, normalize_label

__all__ = [
    "SOURCE_KEYS",
    "Dataset",
    "DatasetSpec",
    "Splits",
    "SubgroupColumn",
    "convert_new_rows",
    "get_canonical_key",
    "get_local_source",
    "load_from_memory",
    "load_from_spec",
    "normalize_label",
    "read_new_rows",
]
