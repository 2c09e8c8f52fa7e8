"""WEKA's one-hot encoding, in which a nominal column of two levels stays a single input."""

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.exceptions import TenfoldError

MAX_INPUT_VALUES = 1_000_000_000


class OneHotEncoding:
    """Map columns to inputs. `source_columns` has the column index of each input."""

    def __init__(self, level_counts: IntArray) -> None:
        is_expanded = level_counts > 2
        self.source_columns = np.repeat(
            np.arange(len(level_counts)), np.where(is_expanded, level_counts, 1)
        )
        self._indicators = np.flatnonzero(is_expanded[self.source_columns])
        self._levels = self._indicators - np.searchsorted(
            self.source_columns, self.source_columns[self._indicators]
        )

    def check_size(self, row_count: int) -> None:
        """Raise `TenfoldError` if the encoded matrix would exceed `MAX_INPUT_VALUES`."""
        input_count = len(self.source_columns)
        if row_count * input_count > MAX_INPUT_VALUES:
            raise TenfoldError(
                f"{row_count:,} rows of {input_count:,} inputs exceed the limit of "
                f"{MAX_INPUT_VALUES:,} values; each level of a nominal column is an input"
            )

    def encode_rows(self, X: FloatArray) -> FloatArray:
        """Return the inputs, which may be `X` itself. A missing value is NaN in all its inputs."""
        if not len(self._indicators):
            return X
        encoded = X.take(self.source_columns, axis=1)
        codes = encoded[:, self._indicators]
        encoded[:, self._indicators] = np.where(np.isnan(codes), np.nan, codes == self._levels)
        return encoded
