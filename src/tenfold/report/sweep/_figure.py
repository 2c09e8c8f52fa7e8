"""Scores over one swept setting, with a panel for each combination of the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure as MatplotlibFigure

from tenfold._utils.text import join_sentences
from tenfold.report._captions import ScoreFormat
from tenfold.report.document import Figure
from tenfold.report.plotting import (
    get_line_style,
    measure_label_width,
    measure_legend_size,
    wrap_label,
)
from tenfold.report.sweep._intervals import compute_mean_interval
from tenfold.report.sweep._settings import REPLICATE_KEYS, format_setting, is_continuous
from tenfold.results import StudyAnalysis

_AXIS_LABELS = {
    "label_noise": "Fraction of wrong training labels",
    "missing_fraction": "Fraction of values removed",
    "train_fraction": "Fraction of the training set",
}
_MAX_PANELS = 9
_MAX_TICKS = 8
_MIN_LOG_SCALE_RATIO = 50  # a ratio of largest to smallest that calls for a logarithmic axis


def build_sweep_figure(
    settings: Sequence[Mapping[str, Any]],
    jobs: Sequence[StudyAnalysis],
    means: pd.DataFrame,
    score_format: ScoreFormat,
    caption: str,
    leaks: Sequence[str],
) -> list[Figure]:
    """`jobs` and the rows of `means` match `settings`. No figure if nothing varies."""
    means = means.dropna(axis=1, how="all") * score_format.factor
    keys = list(dict.fromkeys(key for job in settings for key in job))
    if not keys or means.empty:
        return []
    values = {key: [job.get(key) for job in settings] for key in keys}

    def get_axis_priority(key: str) -> tuple[bool, bool, int]:
        level_count = len(set(map(str, values[key])))
        return key not in REPLICATE_KEYS, is_continuous(key, values[key]), level_count

    x_key = max(keys, key=get_axis_priority)
    panels: dict[str, list[int]] = {}
    for job in range(len(settings)):
        other_settings = (
            f"{key}={format_setting(values[key][job])}" for key in keys if key != x_key
        )
        panels.setdefault("\n".join(wrap_label(text, 28, 1) for text in other_settings), []).append(
            job
        )
    displayed = dict(list(panels.items())[:_MAX_PANELS])
    plot = _SweepPlot(x_key, values[x_key], displayed, jobs, means, score_format)
    if score_format.metric.is_deterministic:
        caption = join_sentences(
            caption,
            f"{'Bands' if is_continuous(x_key, values[x_key]) else 'Bars'} are 95% intervals from "
            "a bootstrap of each dataset's test rows; they take the datasets and the fitted "
            "models as given",
        )
    omission = (
        f"The first {_MAX_PANELS} of {len(panels)} panels are drawn"
        if len(panels) > len(displayed)
        else ""
    )
    title = f"{score_format.metric.title} over {x_key}"
    return [
        Figure(
            "sweep", title, plot.draw, join_sentences(caption, omission), plot.figure_size, leaks
        )
    ]


@dataclass(frozen=True)
class _SweepPlot:
    key: str
    values: Sequence[Any]
    panels: Mapping[str, Sequence[int]]
    jobs: Sequence[StudyAnalysis]
    means: pd.DataFrame
    score_format: ScoreFormat

    @property
    def labels(self) -> list[str]:
        return [wrap_label(name, 26, lines=2) for name in self.means.columns]

    @property
    def shape(self) -> tuple[int, int]:
        columns = 2 if len(self.panels) == 4 else min(len(self.panels), 3)
        return ceil(len(self.panels) / columns), columns

    @property
    def figure_size(self) -> tuple[float, float]:
        rows, columns = self.shape
        width, height = measure_legend_size(self.labels)
        return {1: 4.0, 2: 5.2, 3: 6.2}[columns] + width, max(0.8 + 2.1 * rows, height)

    def draw(self, mpl_figure: MatplotlibFigure) -> None:
        layout = mpl_figure.add_gridspec(*self.shape)
        first: Axes | None = None
        for index, (title, jobs) in enumerate(self.panels.items()):
            axes = mpl_figure.add_subplot(layout[index], sharex=first, sharey=first)
            first = first or axes
            self._draw_panel(axes, jobs)
            axes.set_title(title)
            axes.grid(axis="y")
            if index + self.shape[1] >= len(self.panels):
                axes.set_xlabel(wrap_label(_AXIS_LABELS.get(self.key, self.key), 34, lines=2))
            if index % self.shape[1] == 0:
                axes.set_ylabel(self.score_format.title)
        mpl_figure.legend(mpl_figure.axes[0].lines, self.labels, loc="outside right center")

    def _draw_panel(self, axes: Axes, jobs: Sequence[int]) -> None:
        is_numeric = is_continuous(self.key, self.values)
        texts = [format_setting(value) for value in self.values]
        names = list(dict.fromkeys(texts))
        x_positions = self.values if is_numeric else [names.index(text) for text in texts]
        jobs = sorted(jobs, key=x_positions.__getitem__)
        # The bootstrap runs here, so that only the panels that are drawn pay for it.
        lower, upper = (
            pd.DataFrame(list(bounds)).reindex(columns=self.means.columns)
            * self.score_format.factor
            for bounds in zip(*(compute_mean_interval(self.jobs[job]) for job in jobs), strict=True)
        )
        for style_index, name in enumerate(self.means.columns):
            # Categories are not joined, and their points stand side by side so that none hides.
            style = get_line_style(style_index, joined=is_numeric)
            shift = 0 if is_numeric else 0.4 * ((style_index + 0.5) / self.means.shape[1] - 0.5)
            x = [x_positions[job] + shift for job in jobs]
            axes.plot(x, self.means[name][jobs], **style)
            if is_numeric:
                axes.fill_between(
                    x, lower[name], upper[name], color=style["color"], alpha=0.15, linewidth=0
                )
            # A band has no width at a point whose neighbors have no score.
            alpha = 0.3 if is_numeric else 1.0
            axes.vlines(x, lower[name], upper[name], color=style["color"], linewidth=1, alpha=alpha)
        if not is_numeric:
            axes.set_xlim(-0.5, len(names) - 0.5)
        elif min(x_positions) > 0 and max(x_positions) / min(x_positions) >= _MIN_LOG_SCALE_RATIO:
            axes.set_xscale("log")
            axes.minorticks_off()
            return
        if not is_numeric or len(names) <= _MAX_TICKS:
            ticks = dict(
                zip(x_positions, (wrap_label(text, 16, lines=2) for text in texts), strict=True)
            )
            crowded = measure_label_width([*ticks.values()]) * len(ticks) > 3.4 / self.shape[1]
            axes.set_xticks([*ticks], [*ticks.values()], rotation=90 * crowded)
