"""Grids of shaded numbers, placed in inches.

They use no matplotlib axes, whose ticks and layout would cost ten times the drawing itself.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from matplotlib.collections import PolyCollection
lazy from matplotlib.colors import LinearSegmentedColormap
lazy from matplotlib.figure import Figure as MatplotlibFigure
lazy from matplotlib.transforms import Affine2D

from tenfold.arrays import FloatArray
from tenfold.report.plotting._labels import measure_label_width
from tenfold.report.plotting._style import COLORS, TEXT_COLOR

_FONT_SIZE = 7
_PAD = 0.05
_MISSING_COLOR = "#eeeeee"


def measure_column_label_height(labels: Sequence[str], cell_size: float) -> float:
    """The height of column labels, which stand upright if they do not fit side by side."""
    longest = measure_label_width(labels)
    return _PAD + (
        longest if longest > cell_size else 0.11 * max(len(t.split("\n")) for t in labels)
    )


class HeatmapPainter:
    """Draws at coordinates in inches from the top left corner, below any leak notice."""

    def __init__(self, mpl_figure: MatplotlibFigure) -> None:
        engine = mpl_figure.get_layout_engine()
        top = mpl_figure.get_figheight() * (engine.get()["rect"][3] if engine else 1)
        self.mpl_figure = mpl_figure
        self.inch_transform = Affine2D().scale(1, -1).translate(0, top) + mpl_figure.dpi_scale_trans

    def draw_text(self, x: float, y: float, text: str, **style: Any) -> None:
        style = {"ha": "center", "va": "center", "size": _FONT_SIZE, "linespacing": 1, **style}
        self.mpl_figure.text(x, y, text, transform=self.inch_transform, **style)

    def draw_grid(
        self,
        left: float,
        top: float,
        cell_size: float,
        shades: FloatArray,
        texts: Sequence[Sequence[str]],
    ) -> None:
        """Shades run from -1 (orange) over 0 (white) to 1 (blue); NaN is grey."""
        colormap = LinearSegmentedColormap.from_list("", [COLORS[1], "white", COLORS[0]], N=255)
        # White cells are left out, which keeps a matrix of many classes small.
        rows, columns = np.nonzero(shades != 0)
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        boxes = (np.c_[columns, rows][:, None] + square) * cell_size + (left, top)
        colors = colormap.with_extremes(bad=_MISSING_COLOR)(shades[rows, columns] / 2 + 0.5)
        frame = square * shades.shape[::-1] * cell_size + (left, top)
        for shapes in (
            PolyCollection(list(boxes), facecolors=colors, linewidths=0),
            PolyCollection([frame], facecolors="none", edgecolors=TEXT_COLOR, linewidths=0.5),
        ):
            shapes.set_transform(self.inch_transform)
            self.mpl_figure.add_artist(shapes)
        longest = max((len(text) for line in texts for text in line), default=1)
        size = min(_FONT_SIZE, 100 * cell_size / max(longest, 1))
        for i, line in enumerate(texts):
            for j, text in enumerate(line):
                if text:
                    text_color = "white" if abs(shades[i, j]) > 0.7 else "black"
                    x, y = left + (j + 0.5) * cell_size, top + (i + 0.5) * cell_size
                    self.draw_text(x, y, text, color=text_color, size=size)

    def draw_row_labels(
        self, left: float, top: float, cell_size: float, labels: Sequence[str]
    ) -> None:
        for i, label in enumerate(labels):
            self.draw_text(
                left - _PAD,
                top + (i + 0.5) * cell_size,
                label,
                ha="right",
                size=_fit_font_size(cell_size),
            )

    def draw_column_labels(
        self, left: float, bottom: float, cell_size: float, labels: Sequence[str]
    ) -> None:
        rotation_angle = 0 if measure_label_width(labels) <= cell_size else 90
        for j, label in enumerate(labels):
            x = left + (j + 0.5) * cell_size
            self.draw_text(
                x,
                bottom + _PAD,
                label,
                va="top",
                rotation=rotation_angle,
                size=_fit_font_size(cell_size),
            )


def _fit_font_size(cell_size: float) -> float:
    return min(_FONT_SIZE, 66 * cell_size)
