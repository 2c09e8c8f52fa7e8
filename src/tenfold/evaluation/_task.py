"""A task: a range of folds of one or more cells, which a worker fits fold by fold."""

import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from time import perf_counter
from types import CodeType
from weakref import WeakKeyDictionary

from sklearn import config_context
from threadpoolctl import ThreadpoolController

from tenfold._utils.random_state import use_global_seed
from tenfold.arrays import FoldIndices
from tenfold.evaluation._cell import Cell
from tenfold.evaluation.cache import FileTracker, find_untracked_input
from tenfold.evaluation.fitting import (
    Classifier,
    DatasetTables,
    FoldFitter,
    PrefixCache,
    make_fold_fitter,
)
from tenfold.evaluation.state import StateGuard
from tenfold.results import FoldPredictions

MAX_WARNINGS = 3
# The prefix cache holds this many bytes or this many copies of the dataset, whichever is more.
MIN_PREFIX_CACHE_BYTES = 2**27
PREFIX_CACHE_DATASET_COPIES = 2

# For each classifier, the datasets on which this process found its shared state harmless.
_verified_datasets: WeakKeyDictionary[Classifier, set[str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Task:
    """The folds from `start` to `stop` of cells that share their dataset, splits and seed.

    `cell_indices` index the cells of the study. Each cell stops at the first fold that ends after
    `slice_seconds` of its own time. With `shares_prefixes`, the cells reuse each other's
    preprocessing steps, and all stop at the same fold. Otherwise a cell that may run the user's
    code has a task to itself.
    """

    cell_indices: tuple[int, ...]
    start: int
    stop: int
    slice_seconds: float
    shares_prefixes: bool = False


@dataclass(frozen=True)
class TaskFailure:
    """The reason why a cell, or a whole task, gave no predictions."""

    cause: str
    trace: str = ""


# None means that the cell must be submitted again, alone.
type CellOutput = FoldPredictions | TaskFailure | None
# An output for each cell of the task, or the failure of its process.
type TaskResult = list[CellOutput] | TaskFailure


def run_task(task: Task, cells: Sequence[Cell]) -> list[CellOutput]:
    """Fit the task's folds of `cells`, the cells that it names. One failure stops no other cell."""
    # One thread, because the order of a parallel sum would make results depend on the core count.
    with get_thread_pools().limit(limits=1), use_global_seed(cells[0].seed), ExitStack() as stack:
        tables, cache = DatasetTables(cells[0].dataset), _make_prefix_cache(task, cells)
        runs = [_CellRun(cell, task, tables, cache) for cell in cells]
        file_tracker = _start_tracking(runs, stack)
        _fit_folds(task, runs, cache)
        failures = [run.failure for run in runs]
        for run in runs:
            run.check_state()
        file_hashes = file_tracker.get_file_hashes() if file_tracker else {}
        has_leaked_state = failures != [run.failure for run in runs]
        if len(runs) > 1 and (has_leaked_state or find_untracked_input(file_hashes)):
            return [None] * len(runs)  # Only a run alone shows which cells are affected.
        return [run.build_output(file_hashes) for run in runs]


def _make_prefix_cache(task: Task, cells: Sequence[Cell]) -> PrefixCache:
    max_bytes = 0
    if cells[0].shortcuts and (task.shares_prefixes or cells[0].is_nested):
        dataset_bytes = cells[0].dataset.X.nbytes
        max_bytes = max(MIN_PREFIX_CACHE_BYTES, PREFIX_CACHE_DATASET_COPIES * dataset_bytes)
    pairs = (pair for cell in cells if cell.snapshot for pair in cell.snapshot.generator_states)
    return PrefixCache(max_bytes, list({id(pair[0]): pair for pair in pairs}.values()))


def _start_tracking(runs: Sequence[_CellRun], stack: ExitStack) -> FileTracker | None:
    """Watch the files and the shared state that the user's code touches, until `stack` exits."""
    snapshots = [run.cell.snapshot for run in runs if run.cell.snapshot]
    for snapshot in snapshots:
        stack.enter_context(snapshot.serve_imports())
    file_tracker = FileTracker() if snapshots else None
    if file_tracker:
        named_files = [path for snapshot in snapshots for path in snapshot.named_files]
        stack.enter_context(file_tracker.track_files(named_files))
    user_code = [code for run in runs for code in run.start_state_guard()]
    if file_tracker:
        stack.enter_context(file_tracker.track_calls(user_code))
    return file_tracker


def _fit_folds(task: Task, runs: Sequence[_CellRun], cache: PrefixCache) -> None:
    deadline = perf_counter() + task.slice_seconds * len(runs)
    for index in range(task.start, task.stop):
        active_runs = [run for run in runs if run.is_active]
        if not active_runs:
            return
        fold = runs[0].cell.splits[index]
        for run in active_runs:
            run.fit_fold(index, fold)
            ends_fold = run is active_runs[-1]
            if perf_counter() >= deadline and (ends_fold or not task.shares_prefixes):
                return
        cache.clear_entries()


def get_thread_pools() -> ThreadpoolController:
    return _find_thread_pools(len(sys.modules))


@lru_cache(maxsize=1)
def _find_thread_pools(module_count: int) -> ThreadpoolController:
    """Search the loaded libraries. That takes milliseconds, and only an import can add one."""
    return ThreadpoolController()


class _CellRun:
    """One cell's share of a task."""

    def __init__(self, cell: Cell, task: Task, tables: DatasetTables, cache: PrefixCache) -> None:
        self.cell = cell
        self._task = task
        self._tables = tables
        self._cache = cache
        self._fitter: FoldFitter | None = None
        self._state_guard: StateGuard | None = None
        self._chunks: list[FoldPredictions] = []
        self._warnings: dict[str, None] = {}
        self.failure: TaskFailure | None = None
        self._elapsed_seconds = 0.0

    @property
    def is_active(self) -> bool:
        if self.failure or not self._chunks:
            return self.failure is None
        task = self._task
        has_time_left = task.shares_prefixes or self._elapsed_seconds < task.slice_seconds
        return has_time_left and self._chunks[-1].stop < task.stop

    def fit_fold(self, index: int, fold: FoldIndices) -> None:
        start_time = perf_counter()
        self._cache.start_cell(self)
        caught = self._call_safely(lambda: self._chunks.append(self._predict_folds(index, fold)))
        for warning in caught:
            text = f"{warning.category.__name__}: {str(warning.message).strip()}"
            self._warnings[text.splitlines()[0]] = None
        self._elapsed_seconds += perf_counter() - start_time

    def start_state_guard(self) -> list[CodeType]:
        """Start to watch the state that the user's code shares, and return that code."""
        if self.cell.may_run_user_code:
            self._call_safely(self._create_state_guard)
        return self._state_guard.list_user_code() if self._state_guard else []

    def check_state(self) -> None:
        if self._state_guard and not self.failure:
            self._call_safely(self._check_state)
        self._reset_generators()

    def build_output(self, file_hashes: dict[str, str]) -> CellOutput:
        if self.failure or not self._chunks:
            return self.failure
        return replace(
            FoldPredictions.join(self._chunks),
            warnings=tuple(self._warnings)[:MAX_WARNINGS],
            file_hashes=file_hashes if self.cell.snapshot else {},
        )

    def _call_safely(self, function: Callable[[], None]) -> list[warnings.WarningMessage]:
        """Call `function`, record its exception as the cell's failure, and return its warnings."""
        with warnings.catch_warnings(record=True, action="default") as caught_warnings:
            try:
                function()
            except (Exception, SystemExit) as error:
                cause = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")
                self.failure = TaskFailure(cause, traceback.format_exc())
        return caught_warnings

    def _predict_folds(self, index: int, fold: FoldIndices) -> FoldPredictions:
        cell = self.cell
        self._reset_generators()
        if self._fitter is not None:
            # The first fold has validated the parameters. Input values are still checked.
            with config_context(skip_parameter_validation=not cell.is_nested):
                return self._fitter.fit_fold(index, fold)
        self._fitter = fitter = make_fold_fitter(
            cell.classifier, cell.dataset, cell.seed, self._tables, self._cache
        )
        has_all_folds = self._task.stop - self._task.start == len(cell.splits)
        if has_all_folds and cell.may_use_shortcut and fitter.has_shortcut(cell.splits):
            predictions = fitter.predict_all_folds(cell.splits)
            if predictions is not None:
                return predictions
        return fitter.fit_fold(index, fold)

    def _create_state_guard(self) -> None:
        self._reset_generators()
        snapshot = self.cell.snapshot
        classifier = replace(self.cell.classifier.with_parameters(), inspect=None, importance=None)
        prep = classifier.prep

        def fit_sample_fold(fold: FoldIndices) -> FoldPredictions:
            self._reset_generators()
            return make_fold_fitter(classifier, self.cell.dataset, self.cell.seed).fit_fold(0, fold)

        self._state_guard = StateGuard(
            steps=[classifier.estimator, prep.select, prep.resample, dict(classifier.search)],
            fit_fold=fit_sample_fold,
            y=self.cell.dataset.y,
            user_modules=snapshot.sources if snapshot else (),
        )

    def _check_state(self) -> None:
        assert self._state_guard is not None
        classifier, fingerprint = self.cell.classifier, self.cell.dataset.fingerprint
        if self._task.start == 0 and not classifier.pretrained:
            self._state_guard.check_initial_state()
        verified_datasets = _verified_datasets.setdefault(classifier, set())
        if fingerprint not in verified_datasets and self._state_guard.check_state_changes():
            verified_datasets.add(fingerprint)

    def _reset_generators(self) -> None:
        if self.cell.snapshot is not None:
            self.cell.snapshot.reset_generators()
