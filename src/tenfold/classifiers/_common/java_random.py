"""The shuffle of Java's random generator, registered so that numba kernels can call it."""

from numba.extending import register_jitable

from tenfold._utils.java_random import next_bits, next_int, shuffle_array

__all__ = ["shuffle_array"]

for _function in (next_bits, next_int, shuffle_array):
    register_jitable(_function)
