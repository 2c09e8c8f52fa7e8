"""The linear congruential generator that `java.util.Random` is specified to be.

A generator is a one-element state array, which every draw updates. This module does not import
numba; kernels import `shuffle_array` through `tenfold.classifiers._common.java_random`.
"""

import numpy as np

from tenfold.arrays import FloatArray, IntArray

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 0xB
_STATE_BITS = 48
_STATE_MASK = 2**_STATE_BITS - 1
_BATCH_SIZE = 2**12


def create_state(seed: int) -> IntArray:
    """Return the state of `new Random(seed)`."""
    return np.full(1, (int(seed) ^ _MULTIPLIER) & _STATE_MASK, dtype=np.int64)


def next_bits(state: IntArray, bit_count: int) -> int:
    """Return `next(bit_count)` as an unsigned integer."""
    # Python's integers do not overflow and numba's wrap; the low 48 bits are the same.
    value: int = (state.item() * _MULTIPLIER + _INCREMENT) & _STATE_MASK
    state[0] = value
    return value >> (_STATE_BITS - bit_count)


def next_int(state: IntArray, bound: int) -> int:
    """Return `nextInt(bound)`, an integer from 0 to `bound` - 1.

    >>> state = create_state(1)
    >>> [next_int(state, 10) for _ in range(4)]
    [5, 8, 7, 3]
    """
    bits = next_bits(state, 31)
    if bound & (bound - 1) == 0:
        return bound * bits >> 31
    # Java rejects a value in the last, incomplete interval, which would bias the result.
    while bits - bits % bound + bound > 2**31:
        bits = next_bits(state, 31)
    return bits % bound


def next_int32(state: IntArray) -> int:
    """Return `nextInt()`, a signed 32-bit integer."""
    return (next_bits(state, 32) ^ 2**31) - 2**31


def shuffle_array(state: IntArray, values: IntArray) -> None:
    """Shuffle `values` in place as WEKA shuffles rows, from the last index down."""
    for index in range(len(values) - 1, 0, -1):
        swap_index = next_int(state, index + 1)
        values[index], values[swap_index] = values[swap_index], values[index]


def draw_permutation(state: IntArray, size: int) -> IntArray:
    """Return `shuffle_array`'s order of `range(size)`. Vectorized, for callers outside numba."""
    order = list(range(size))
    swap_indices = draw_integers(state, np.arange(size, 1, -1))
    for index, swap_index in zip(range(size - 1, 0, -1), swap_indices, strict=True):
        order[index], order[swap_index] = order[swap_index], order[index]
    return np.array(order, dtype=np.intp)


def draw_integers(state: IntArray, bounds: IntArray) -> list[int]:
    """Return `next_int` for each of `bounds`. Vectorized, for callers outside numba."""
    draws: list[int] = []
    while len(batch := bounds[len(draws) : len(draws) + _BATCH_SIZE]):
        states = _compute_next_states(state, len(batch))
        bits = states >> (_STATE_BITS - 31)
        values = np.where(batch & (batch - 1), bits % batch, batch * bits >> 31)
        rejected = np.flatnonzero(bits - bits % batch + batch > 2**31)
        end = rejected[0] if len(rejected) else len(batch)
        draws += values[:end].tolist()
        state[0] = states[min(end, len(batch) - 1)]
    return draws


def draw_doubles(state: IntArray, count: int) -> FloatArray:
    """Return `count` values of `nextDouble()`. Vectorized, for callers outside numba."""
    draws = np.empty(count)
    for start in range(0, count, _BATCH_SIZE):
        batch = draws[start : start + _BATCH_SIZE]
        states = _compute_next_states(state, 2 * len(batch))
        high_bits, low_bits = states[::2] >> (_STATE_BITS - 26), states[1::2] >> (_STATE_BITS - 27)
        batch[:] = ((high_bits << 27) + low_bits) / 2**53
        state[0] = states[-1]
    return draws


def _compute_next_states(state: IntArray, count: int) -> IntArray:
    # Step k multiplies the state by a^k and adds c (1 + a + ... + a^(k-1)).
    powers = np.full(count, _MULTIPLIER, dtype=np.uint64).cumprod()
    states = (powers * state.item() + _INCREMENT * (powers.cumsum() - powers + 1)) & _STATE_MASK
    return np.asarray(states, dtype=np.int64)
