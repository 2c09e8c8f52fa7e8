"""Reuse the leading preprocessing steps that several fits on the same rows have in common."""

import pickle
import random
import warnings
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from tenfold._utils.clock import read_clock
from tenfold._utils.random_state import set_global_seed
from tenfold.evaluation.fitting._preprocessing.step_data import copy_data, count_bytes

type Key = tuple[Hashable, ...]


class Stage[T](NamedTuple):
    """One step of a computation. Equal keys mean equal steps; a key of None equals no other."""

    key: Hashable | None
    apply: Callable[[T], T]


@dataclass(eq=False, kw_only=True)
class _Entry:
    """The result of a prefix, and the side effects of its last stage."""

    value: Any
    byte_count: int
    seconds: float
    warnings: list[warnings.WarningMessage]
    random_state: list[Any] | None  # None if the prefix drew no random number
    charged_cell: object  # the last cell whose time includes `seconds`


class PrefixCache:
    """Stores the value after each stage, up to `max_bytes`; the least recently used go first.

    A stage receives a copy of its input, and finds the random generators as the stage before it
    left them. A result therefore does not depend on what was reused. `generator_states` pairs each
    of the user's own generators with its initial state.
    """

    def __init__(
        self, max_bytes: int = 0, generator_states: Sequence[tuple[Any, Any]] = ()
    ) -> None:
        self._max_bytes = max_bytes
        self._generators = [generator for generator, _ in generator_states]
        self._initial_states = [pickle.dumps(state) for _, state in generator_states]
        self._entries: OrderedDict[Key, _Entry] = OrderedDict()
        self._byte_count = 0
        self._reused_seconds = 0.0
        self._cell: object = None

    @property
    def is_enabled(self) -> bool:
        """Whether fits may share work."""
        return self._max_bytes > 0

    def reset_generators(self, seed: int) -> None:
        """Make the draws of the next fit independent of the fits before it."""
        set_global_seed(seed)
        self._set_user_states(self._initial_states)

    def start_cell(self, cell: object) -> None:
        """Attribute the following calls to `cell`."""
        self._cell = cell

    def read_clock(self) -> float:
        """Return a time that also advances by the duration of stages reused from other cells."""
        return read_clock() + self._reused_seconds

    def clear_entries(self) -> None:
        self._entries.clear()
        self._byte_count = 0

    def run_stages[T](
        self,
        input_key: Hashable,
        make_input: Callable[[], T],
        stages: Sequence[Stage[T]],
        *,
        is_seeded: bool,
    ) -> T:
        """Apply `stages` in order to the input that `input_key` identifies.

        Unless `is_seeded`, the state of the generators differs from call to call, so a stage that
        draws from them is not stored.
        """
        keys = _list_prefix_keys(input_key, stages) if self.is_enabled else []
        reused_count = next((n for n in range(len(keys), 0, -1) if keys[n - 1] in self._entries), 0)
        # Reading the state is slow, so only a call that stores something does so.
        initial_state = self._get_random_state() if reused_count < len(keys) else None
        if reused_count:
            value: T = self._reuse_prefix(keys[:reused_count], restores_random_state=is_seeded)
        else:
            value = make_input()
        for index in range(reused_count, len(stages)):
            if index < len(keys):
                value = self._run_and_store(
                    keys[index], stages[index], value, initial_state, is_seeded
                )
                if keys[index] not in self._entries:
                    keys.clear()  # The later stages depend on a result that was not stored.
            else:
                value = stages[index].apply(value)
                # The first stage is Tenfold's, and the copy of its array would be no different.
                if index == 0 and isinstance(getattr(value, "X", value), np.ndarray):
                    continue
            value = copy_data(value)
        return value

    def _reuse_prefix(self, keys: Sequence[Key], *, restores_random_state: bool) -> Any:
        for key in filter(self._entries.__contains__, keys):
            self._entries.move_to_end(key)
            entry = self._entries[key]
            _issue_warnings(entry.warnings)
            if entry.charged_cell is not self._cell:
                entry.charged_cell = self._cell
                self._reused_seconds += entry.seconds
        if restores_random_state and entry.random_state is not None:
            self._set_random_state(entry.random_state)
        return copy_data(entry.value)

    def _run_and_store[T](
        self, key: Key, stage: Stage[T], value: T, initial_state: object, is_seeded: bool
    ) -> T:
        start_time = read_clock()
        with warnings.catch_warnings(record=True) as caught_warnings:
            value = stage.apply(value)
        seconds = read_clock() - start_time
        _issue_warnings(caught_warnings)
        random_state, byte_count = self._get_random_state(), count_bytes(value)
        has_drawn = random_state != initial_state
        is_repeatable = is_seeded or not has_drawn
        if is_repeatable and byte_count is not None and byte_count <= self._max_bytes:
            self._entries[key] = _Entry(
                value=value,
                byte_count=byte_count,
                seconds=seconds,
                warnings=caught_warnings,
                random_state=random_state if has_drawn else None,
                charged_cell=self._cell,
            )
            self._byte_count += byte_count
            while self._byte_count > self._max_bytes:
                self._byte_count -= self._entries.popitem(last=False)[1].byte_count
        return value

    def _get_random_state(self) -> list[Any]:
        """Return the states of all generators, in a form that `==` compares."""
        name, words, *position = np.random.get_state()  # noqa: NPY002
        numpy_state = name, np.asarray(words).tobytes(), position
        user_states = [pickle.dumps(generator.__getstate__()) for generator in self._generators]
        return [random.getstate(), numpy_state, *user_states]

    def _set_random_state(self, state: list[Any]) -> None:
        python_state, (name, words, position), *user_states = state
        random.setstate(python_state)
        # A list, which NumPy reads many times faster than an array.
        word_list: Any = np.frombuffer(words, np.uint32).tolist()
        np.random.set_state((name, word_list, *position))  # noqa: NPY002
        self._set_user_states(user_states)

    def _set_user_states(self, user_states: Sequence[bytes]) -> None:
        for generator, user_state in zip(self._generators, user_states, strict=True):
            generator.__setstate__(pickle.loads(user_state))


def _list_prefix_keys(input_key: Hashable, stages: Sequence[Stage[Any]]) -> list[Key]:
    """Return the key of each prefix that ends before the first stage without a key."""
    stage_keys = list(takewhile(lambda key: key is not None, (stage.key for stage in stages)))
    return [(input_key, *stage_keys[: index + 1]) for index in range(len(stage_keys))]


def _issue_warnings(messages: Sequence[warnings.WarningMessage]) -> None:
    for item in messages:
        warnings.warn_explicit(item.message, item.category, item.filename, item.lineno)
