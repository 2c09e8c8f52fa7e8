"""Figures as PDF, SVG and PNG, in one style and with the same bytes every time."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as MatplotlibFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatter, StrMethodFormatter
from PIL import Image

from tenfold._utils.leak_marks import format_leak_notice
from tenfold.report.document import Figure
from tenfold.report.plotting._pdf_fonts import reuse_font_subsets
from tenfold.report.plotting._style import COLORS, TEXT_COLOR, WARNING_COLOR

_DPI = 200
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name such as $x$ is not a formula
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # a browser's fallback of the same widths
    "axes.titlesize": 8.5,
    "axes.titley": 1.0,  # left to itself, matplotlib searches for the place at every draw
    "axes.prop_cycle": cycler(color=COLORS),
    "axes.edgecolor": TEXT_COLOR,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "tenfold",
}
_REPRODUCIBLE_METADATA: dict[str, dict[str, None]] = {
    "pdf": dict.fromkeys(["CreationDate", "Creator", "Producer"]),
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
}
_SHAPE = re.compile(rb"<(?:path|use) [^>]*>")
_EXCESS_DECIMALS = re.compile(rb"(?<=\d\.\d\d)\d+")
_NOTICE_LINE_HEIGHT = 0.13  # inches
_NOTICE_CHARACTERS_PER_INCH = 17


@contextmanager
def use_report_style() -> Iterator[None]:
    """Tenfold's style, whatever the user's own matplotlib settings are."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Such a letter is a box in PDF and PNG, and the browser's own glyph in SVG.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def render_figure(figure: Figure) -> dict[str, bytes]:
    """Draw and lay out a figure once, and give its bytes for each file suffix."""
    with use_report_style(), reuse_font_subsets():
        mpl_figure = lay_out_figure(figure)
        files = {"png": _render_png(mpl_figure)}
        for suffix, metadata in _REPRODUCIBLE_METADATA.items():
            buffer = io.BytesIO()
            mpl_figure.savefig(buffer, format=suffix, metadata=metadata)
            files[suffix] = buffer.getvalue()
    return files | {"svg": _SHAPE.sub(_round_coordinates, files["svg"])}


@cache
def load_backends() -> None:
    """Import the backends and fill matplotlib's caches, so that forked processes need not."""

    def draw_point(mpl_figure: MatplotlibFigure) -> None:
        mpl_figure.subplots().plot(0, 0, "o")

    render_figure(Figure("", "", draw_point, figure_size=(1, 1)))


class _DecimalLogFormatter(LogFormatter):
    """Labels the same minor ticks as matplotlib does, but as 0.6, not 6e-01."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""


def _round_coordinates(shape: re.Match[bytes]) -> bytes:
    """Truncate coordinates to two decimals, which makes the SVG a third smaller."""
    return b" ".join(_EXCESS_DECIMALS.sub(b"", shape[0]).split())


def lay_out_figure(figure: Figure) -> MatplotlibFigure:
    width, height = figure.figure_size
    notice = textwrap.wrap(
        format_leak_notice(figure.leaks), int(width * _NOTICE_CHARACTERS_PER_INCH)
    )
    notice_height = _NOTICE_LINE_HEIGHT * len(notice) + 0.05 if notice else 0
    engine = ConstrainedLayoutEngine(rect=(0, 0, 1, height / (height + notice_height)))
    mpl_figure = MatplotlibFigure((width, height + notice_height), dpi=_DPI, layout=engine)
    FigureCanvasAgg(mpl_figure)
    figure.draw(mpl_figure)
    if notice:
        mpl_figure.text(0.005, 0.995, "\n".join(notice), va="top", size=7, color=WARNING_COLOR)
    for axes in mpl_figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            # A logarithmic axis writes its labels as formulas, which are switched off.
            if isinstance(axis.get_major_formatter(), LogFormatter):
                axis.set_major_formatter(StrMethodFormatter("{x:g}"))
            if isinstance(axis.get_minor_formatter(), LogFormatter):
                axis.set_minor_formatter(_DecimalLogFormatter())
    if mpl_figure.get_layout_engine() is engine and any(
        a.get_subplotspec() for a in mpl_figure.axes
    ):
        engine.execute(mpl_figure)
    mpl_figure.set_layout_engine(None)  # or each format would lay the figure out again
    return mpl_figure


def _render_png(mpl_figure: MatplotlibFigure) -> bytes:
    # The layout has already measured the text with this canvas's renderer.
    raster = cast(FigureCanvasAgg, mpl_figure.canvas)
    raster.draw()  # type: ignore[no-untyped-call]
    pixels = Image.frombuffer("RGBA", raster.get_width_height(), raster.buffer_rgba())  # type: ignore[no-untyped-call]
    # A palette makes the file a third of the size, and is quicker to compress.
    indexed = pixels.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # The quantiser averages white with its neighbours, which would tint the background.
    indexed.putpalette([255 if level > 251 else level for level in indexed.getpalette() or []])
    buffer = io.BytesIO()
    indexed.save(buffer, "png", dpi=(_DPI, _DPI))
    return buffer.getvalue()
