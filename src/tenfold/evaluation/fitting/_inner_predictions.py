"""Predict the inner folds of a search for all candidates, sharing the work they have in common."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np
from sklearn import config_context

from tenfold.arrays import FoldIndices, Outputs
from tenfold.evaluation.fitting._fold_fitter import FoldFitter
from tenfold.evaluation.protocols import Splits
from tenfold.results import FoldPredictions


def predict_inner_folds(
    fitters: Sequence[FoldFitter], splits: Splits, *, uses_hook: bool
) -> Iterator[FoldPredictions | ValueError]:
    """Yield the predictions of each fitter, or the ValueError that it raised."""
    chunks: dict[FoldFitter, list[FoldPredictions]] = {fitter: [] for fitter in fitters}
    errors: dict[FoldFitter, ValueError] = {}
    # Fold by fold, so that the prefix cache needs to hold only one inner fold.
    for index, fold in enumerate(splits):
        remaining = [fitter for fitter in fitters if fitter not in errors]
        # The first fold removes the candidates with invalid parameters.
        with config_context(skip_parameter_validation=index > 0):
            shared_outputs = _predict_with_hook(remaining, fold) if uses_hook else {}
            for fitter in remaining:
                try:
                    if (outputs := shared_outputs.get(fitter)) is None:
                        chunks[fitter].append(fitter.fit_fold(index, fold))
                    else:
                        chunks[fitter].append(_make_chunk(index, outputs))
                except ValueError as error:
                    errors[fitter] = error
    for fitter in fitters:
        yield errors[fitter] if fitter in errors else FoldPredictions.join(chunks.pop(fitter))


def _predict_with_hook(
    fitters: Iterable[FoldFitter], fold: FoldIndices
) -> dict[FoldFitter, Outputs | None]:
    """Call `predict_candidates` where possible. After an error, `fit_fold` finds its cause."""
    groups: dict[Hashable, list[FoldFitter]] = defaultdict(list)
    for fitter in fitters:
        with suppress(ValueError):
            if fitter.candidate_key is not None:
                groups[fitter.candidate_key].append(fitter)
    outputs: dict[FoldFitter, Outputs | None] = {}
    for group in groups.values():
        with suppress(Exception):
            outputs.update(zip(group, group[0].predict_candidates(group, fold), strict=True))
    return outputs


def _make_chunk(index: int, outputs: Outputs) -> FoldPredictions:
    no_time = np.full(1, np.nan)  # The search is timed as a whole.
    return FoldPredictions(index, *outputs, fit_time=no_time, predict_time=no_time, extras={})
