"""Tables, figures and text of a statistical comparison."""

lazy from tenfold.report.comparison._audit import (
    build_audit_document,
    build_audit_tables,
    describe_audit_verdict,
)
lazy from tenfold.report.comparison._conclusion import (
    describe_conclusion,
    describe_p_value,
    describe_rope,
)
lazy from tenfold.report.comparison._document import (
    build_comparison_document,
    build_comparison_summary,
)
lazy from tenfold.report.comparison._figures import build_comparison_figures, build_rank_figure
lazy from tenfold.report.comparison._tables import build_comparison_tables, make_p_value_cell

__all__ = [
    "build_audit_document",
    "build_audit_tables",
    "build_comparison_document",
    "build_comparison_figures",
    "build_comparison_summary",
    "build_comparison_tables",
    "build_rank_figure",
    "describe_audit_verdict",
    "describe_conclusion",
    "describe_p_value",
    "describe_rope",
    "make_p_value_cell",
]
