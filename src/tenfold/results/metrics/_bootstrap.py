"""Bootstrap weights and weighted counts, so that one formula gives a score and its interval."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.results._predictions import EvaluationIndex

BOOTSTRAP_SAMPLE_COUNT = 1000
SAMPLES_PER_DRAW = 40  # so that the temporary arrays stay in the CPU cache
# More rows or groups than this are merged at random into this many units. The variance is the
# same, and the cost stops growing with the dataset.
MAX_SAMPLING_UNITS = 2000
MAX_SUMS_PER_BATCH = 1_000_000


@dataclass(frozen=True)
class BootstrapSamples:
    """`weights[s, unit_codes[i]]` is the multiplicity of prediction `i` in sample `s`."""

    unit_codes: IntArray
    weights: FloatArray

    @classmethod
    def from_index(cls, index: EvaluationIndex, seed: int) -> BootstrapSamples:
        """Resample the groups, if any, or the rows. A row is drawn with all its repeats."""
        generator = np.random.default_rng(seed)
        unit_codes, original_count = index.sampling_units
        unit_count = min(original_count, MAX_SAMPLING_UNITS)
        weights = np.empty((BOOTSTRAP_SAMPLE_COUNT, unit_count), order="F")
        shape = (SAMPLES_PER_DRAW, unit_count)
        offsets = unit_count * np.arange(SAMPLES_PER_DRAW)[:, None]
        for block in np.split(weights, BOOTSTRAP_SAMPLE_COUNT // SAMPLES_PER_DRAW):
            draws = generator.integers(unit_count, size=shape) + offsets
            block[:] = np.bincount(draws.ravel(), minlength=draws.size).reshape(shape)
        return cls(generator.permutation(original_count)[unit_codes] % unit_count, weights)

    def iterate_batches(self, sums_per_sample: int) -> Iterator[BootstrapSamples]:
        """Yield the samples in batches of bounded memory use."""
        batch_size = max(MAX_SUMS_PER_BATCH // sums_per_sample, 1)
        for start in range(0, len(self.weights), batch_size):
            # SciPy would otherwise copy the weights to Fortran order for every product.
            weights = np.asfortranarray(self.weights[start : start + batch_size])
            yield BootstrapSamples(self.unit_codes, weights)


def compute_weighted_counts(
    bins: IntArray,
    bin_count: int,
    samples: BootstrapSamples | None,
    values: FloatArray | BoolArray | None = None,
) -> FloatArray:
    """Sum `values` (default: ones) by bin. Return one row per sample, or one row if None."""
    if samples is None:
        return np.bincount(bins, values, minlength=bin_count).astype(np.float64)[None]
    sums: FloatArray = (_sum_by_unit(bins, bin_count, samples, values) @ samples.weights.T).T
    return sums


def iterate_weighted_counts(
    bins: IntArray, bin_count: int, samples: BootstrapSamples | None
) -> Iterator[FloatArray]:
    """Yield the rows of `compute_weighted_counts` in batches, each C-contiguous."""
    if samples is None:
        yield compute_weighted_counts(bins, bin_count, None)
        return
    counts_by_unit = _sum_by_unit(bins, bin_count, samples, None)
    for batch in samples.iterate_batches(bin_count):
        yield np.ascontiguousarray((counts_by_unit @ batch.weights.T).T)


def _sum_by_unit(
    bins: IntArray, bin_count: int, samples: BootstrapSamples, values: FloatArray | BoolArray | None
) -> sparse.csr_array:
    addends = np.ones(len(bins)) if values is None else values.astype(np.float64)
    shape = (bin_count, samples.weights.shape[1])
    return sparse.csr_array((addends, (bins, samples.unit_codes)), shape=shape)
