import numba
import numpy as np

from tenfold._utils.java_random import (
    create_state,
    draw_doubles,
    draw_integers,
    draw_permutation,
    next_int,
    next_int32,
)
from tenfold.classifiers._common.java_random import shuffle_array


def test_scalar_draws_match_openjdk():
    state = create_state(-7)
    assert [next_int(state, 10), next_int(state, 64)] == [2, 57]
    assert [next_int32(state), next_int32(state)] == [-1403676116, -232591881]
    assert draw_doubles(state, 1).tolist() == [0.5214896372918163]
    assert next_int(state, 2**30 + 1) == 677675436


def test_compiled_shuffle_equals_python_shuffle():
    compiled_order, expected_order = np.arange(5000), np.arange(5000)
    numba.njit(lambda state, values: shuffle_array(state, values))(create_state(-7), compiled_order)
    shuffle_array(create_state(-7), expected_order)
    np.testing.assert_array_equal(compiled_order, expected_order)


def test_vectorized_draws_equal_scalar_draws():
    scalar, vectorized = create_state(2**40), create_state(2**40)
    bounds = np.array([2**30 + 1, 64, 7] * 20)  # the first bound rejects half of the draws
    assert draw_integers(vectorized, bounds) == [next_int(scalar, int(bound)) for bound in bounds]
    assert draw_doubles(vectorized, 5000).tolist() == [
        draw_doubles(scalar, 1)[0] for _ in range(5000)
    ]
    order = np.arange(5000)
    shuffle_array(scalar, order)
    np.testing.assert_array_equal(draw_permutation(vectorized, 5000), order)
