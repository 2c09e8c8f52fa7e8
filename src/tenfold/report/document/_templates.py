"""Render the HTML templates. They take a `TableLayout`, so this module needs no `Table`."""

from collections.abc import Sequence
from functools import cache

lazy from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from tenfold._utils.csv_text import strip_control_characters
from tenfold._utils.leak_marks import format_leak_notice
from tenfold.report.document._table_layout import TableLayout


def load_template(name: str) -> Template:
    return _create_environment().get_template(name)


def render_notebook_table(
    layout: TableLayout, *, title: str, caption: str, leaks: Sequence[str]
) -> str:
    """Render one table without styles or sorting."""
    table = {"title": title, "caption": caption, "leaks": leaks}
    return load_template("table.html.j2").render(
        layout=layout, table=table, sortable=False, section_title=""
    )


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("tenfold.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(format_leak_notice=format_leak_notice, zip=zip)
    environment.filters["printable"] = strip_control_characters
    return environment
