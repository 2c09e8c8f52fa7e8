"""A document as one self-contained HTML page."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from tenfold.report.document import Document, Figure, Table, load_template, make_unique_slugs

_PAGE_TEMPLATE = "page.html.j2"


def load_page_templates() -> None:
    """Compile the templates now, so that `to_html` has less to do."""
    for name in (_PAGE_TEMPLATE, "table.html.j2"):
        load_template(name)


def to_html(
    document: Document,
    svg_by_id: Mapping[int, bytes] | None = None,
    links: Mapping[str, str] | None = None,
) -> str:
    """Render the page. `svg_by_id` is keyed by `id(figure)`, and `links` by section title."""
    sections = [section for section in document.sections if section.blocks]
    anchors = make_unique_slugs(section.title.lower() for section in sections)
    return load_template(_PAGE_TEMPLATE).render(
        document=document,
        sections=list(zip(anchors, sections, strict=True)),
        is_table=lambda block: isinstance(block, Table),
        is_figure=lambda block: isinstance(block, Figure),
        # Inside an <img>, the ids and styles of one SVG cannot conflict with another's.
        encode_figure=lambda figure: _encode_svg((svg_by_id or {})[id(figure)]),
        links=links or {},
    )


def _encode_svg(svg: bytes) -> str:
    """Percent-encode `svg` for a data URL, without its prolog and indentation."""
    compact = re.sub(rb">\n\s*<", b"><", svg[svg.index(b"<svg") :])
    return quote(compact, safe=" /:=;,.()'-")
