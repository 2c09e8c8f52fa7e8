"""Write a document to a directory in every format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tenfold.report._figure_workers import submit_figures
from tenfold.report._html import load_page_templates, to_html
from tenfold.report._manifest import REPORT_FILE, WORKBOOK_FILE, write_files
from tenfold.report._plain_text import to_csv, to_markdown
from tenfold.report.document import Document, Figure, Table, make_unique_slugs
from tenfold.report.latex import to_latex
lazy from tenfold.report._xlsx import to_xlsx
lazy from tenfold.report.plotting import render_figure

FigureRenderer = Callable[[Figure], dict[str, bytes]]


def draw_figure(figure: Figure) -> dict[str, bytes]:
    """Return the figure's bytes by file suffix. The first call imports matplotlib."""
    return render_figure(figure)


def write_document(document: Document, out: Path) -> None:
    """Write `report.html`, `tables.xlsx`, `tables/` and `figures/` under `out`."""
    write_files(render_document(document, directory=Path(out)), Path(out))


def render_document(
    document: Document,
    draw: FigureRenderer | None = None,
    *,
    n_jobs: int | None = None,
    directory: Path | None = None,
) -> dict[str, bytes]:
    """Return the content of each file of `document`, by relative path.

    Unless `draw` is passed, up to `n_jobs` processes draw the figures, by default one per core.
    The name of the destination `directory` makes the LaTeX labels differ from other reports'.
    """
    blocks = [block for section in document.sections for block in section.blocks]
    tables = [block for block in blocks if isinstance(block, Table)]
    figures = [block for block in blocks if isinstance(block, Figure)]
    collect_images = partial(map, draw, figures) if draw else submit_figures(figures, n_jobs)
    format_latex = partial(to_latex, label_prefix=_get_label_prefix(directory) if directory else "")
    table_formats: dict[str, Callable[[Table], str]] = {
        "csv": to_csv,
        "md": to_markdown,
        "tex": format_latex,
    }
    files = {name: text.encode() for name, text in document.files.items()}
    svg_by_id: dict[int, bytes] = {}
    if tables:
        files[WORKBOOK_FILE] = to_xlsx(tables)
    for table, name in zip(tables, make_unique_slugs(table.name for table in tables), strict=True):
        for suffix, convert in table_formats.items():
            files[f"tables/{name}.{suffix}"] = convert(replace(table, name=name)).encode()
    load_page_templates()  # While the figures are being drawn.
    figure_names = make_unique_slugs(figure.name for figure in figures)
    for figure, name, images in zip(figures, figure_names, collect_images(), strict=True):
        svg_by_id[id(figure)] = images["svg"]
        files |= {f"figures/{name}.{suffix}": image for suffix, image in images.items()}
    files[REPORT_FILE] = to_html(document, svg_by_id).encode()
    return files


def _get_label_prefix(directory: Path) -> str:
    directory = directory.resolve()
    # The jobs of every sweep are numbered from 0.
    is_job = directory.name.isdigit()
    return f"{directory.parent.name}-{directory.name}" if is_job else directory.name
