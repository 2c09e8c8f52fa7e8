"""Match a study with its reference scores, and rank it among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tenfold.results._reference import ReferenceScores
from tenfold.results._study import Study
from tenfold.results.metrics import get_metric
from tenfold.stats import ComparisonOptions, LeaderboardRanking, MissingPolicy


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The rankings of `study` among the classifiers of `reference`, by the reference's metric."""

    study: Study
    reference: ReferenceScores
    options: ComparisonOptions

    @cached_property
    def published_names(self) -> dict[str, str]:
        """The name in the reference of each dataset that has a published score."""
        return self.reference.match_datasets(self.study.datasets)

    @cached_property
    def study_scores(self) -> pd.DataFrame:
        """The scores to rank, on the published scale. If it is empty, there is no ranking."""
        scores = self.study.scores(self.reference.metric).loc[list(self.published_names)]
        scores = scores.dropna(axis=1, how="all") * self.reference.factor
        return scores.dropna() if self.options.missing is MissingPolicy.DROP else scores

    @cached_property
    def published_scores(self) -> pd.DataFrame:
        """The published scores of the ranked datasets, under the study's names."""
        names = self.study_scores.index
        rows = self.reference.scores.loc[[self.published_names[name] for name in names]]
        return rows.set_axis(names).dropna(axis=1, how="all")

    @cached_property
    def split_mismatch(self) -> str:
        """Why the splits that the reference declares are not the study's; "" if they are."""
        known_splits = self.reference.known_splits
        datasets = {row: self.study.datasets[name] for name, row in self.published_names.items()}
        return known_splits.find_mismatch(self.study.protocol, datasets) if known_splits else ""

    @cached_property
    def paired_columns(self) -> list[str]:
        """The published columns that are known to have used the study's splits."""
        known_splits = self.reference.known_splits
        if known_splits is None or self.split_mismatch:
            return []
        columns = self.reference.select_columns(known_splits.columns)
        return [name for name in columns if name in self.published_scores]

    @property
    def leaks(self) -> tuple[str, ...]:
        """The leak marks of the ranked datasets."""
        return self.study.get_leaks(self.study_scores.index)

    @property
    def is_fully_paired(self) -> bool:
        return len(self.paired_columns) == len(self.published_scores.columns)

    @property
    def has_published_tables(self) -> bool:
        """Whether the study's tables are verified to be those of the published scores."""
        known_splits = self.reference.known_splits
        return bool(known_splits and known_splits.fingerprints and self.paired_columns)

    @cached_property
    def overall(self) -> LeaderboardRanking:
        """The ranking among all published columns."""
        return self._rank_among(list(self.published_scores.columns))

    @cached_property
    def paired(self) -> LeaderboardRanking | None:
        """The ranking among `paired_columns`, unless those are none or all of the columns."""
        if not self.paired_columns or self.is_fully_paired:
            return None
        return self._rank_among(self.paired_columns)

    @cached_property
    def subject_index(self) -> int:
        """The classifier to quote: the control, else the user's own best, else the best."""
        field = self.overall
        indices = [index for index in field.order if index < field.study_count]

        def get_priority(index: int) -> tuple[bool, bool]:
            name = field.names[index]
            return name != self.options.control, bool(self.study.classifiers[name].description)

        return min(indices, key=get_priority)

    def to_frame(self, field: LeaderboardRanking) -> pd.DataFrame:
        """Return a row for each classifier of `field`, best first."""
        sources = ["this study"] * field.study_count + [
            "published, same splits" if name in self.paired_columns else "published, not paired"
            for name in field.published_scores.columns
        ]
        columns = {
            "position": field.positions,
            "classifier": field.names,
            "mean_rank": field.mean_ranks,
            f"mean_{self.reference.metric}": field.scores.mean(axis=0),
            "share_of_best": 100 * field.ratios_to_best,
            "source": sources,
        }
        return pd.DataFrame(columns).iloc[field.order].reset_index(drop=True)

    def _rank_among(self, columns: Sequence[str]) -> LeaderboardRanking:
        return LeaderboardRanking(
            study_scores=self.study_scores,
            published_scores=self.published_scores[list(columns)],
            fill_values=self.published_scores.mean(axis=1).to_numpy(),
            decimals=np.array([self.reference.decimals[name] for name in columns]),
            is_truncated=self.reference.truncated,
            lower_is_better=get_metric(self.reference.metric).lower_is_better,
            seed=self.study.protocol.seed,
        )
