import os
from functools import partial

import pytest
from fontTools.ttLib import TTFont
from matplotlib.backends import _backend_pdf_ps
from matplotlib.font_manager import findfont, get_font

from tenfold.report import _figure_workers, preload_figure_worker, render_document
from tenfold.report.document import Document, Figure, Section
from tenfold.report.plotting import _pdf_fonts, render_figure

LABELS = ["accuracy 95.3 ± 1", "official classifier", "Ωμέγα Żółć"]


def draw_label(label, mpl_figure):
    mpl_figure.text(0.05, 0.4, label or str(os.getpid()))


def build_figure(label):
    return Figure("label", "Label", partial(draw_label, label), figure_size=(1.6, 0.3))


def build_document(figures):
    return Document("Title", [], [Section("Figures", figures)])


@pytest.fixture
def preloaded_worker(monkeypatch, ignore_existing_threads):
    monkeypatch.setattr(_figure_workers, "can_overlap_imports", lambda: True)
    with preload_figure_worker():
        yield


def test_files_do_not_depend_on_drawing_process(preloaded_worker):
    document = build_document([build_figure(label) for label in LABELS])
    from_worker = render_document(document)
    assert from_worker == render_document(document, n_jobs=2)
    assert from_worker == render_document(document, n_jobs=1)


def test_preloaded_worker_draws_first_document_only(preloaded_worker):
    document, local_text = build_document([build_figure("")]), f">{os.getpid()}<".encode()
    assert local_text not in render_document(document)["figures/label.svg"]
    assert local_text in render_document(document)["figures/label.svg"]


def test_figure_that_cannot_be_pickled_is_drawn_locally(preloaded_worker):
    figure = Figure("label", "Label", lambda mpl_figure: draw_label("local", mpl_figure))
    assert b">local<" in render_document(build_document([figure]))["figures/label.svg"]


def test_pdfs_share_one_font_subset_and_leave_matplotlib_unchanged():
    _pdf_fonts._build_subset.cache_clear()
    for label in LABELS[:2]:
        render_figure(build_figure(label))
    assert _pdf_fonts._build_subset.cache_info().misses == 1
    assert _backend_pdf_ps.get_glyphs_subset.__module__.startswith("matplotlib.")


@pytest.mark.parametrize("label", LABELS)
def test_embedded_font_has_outlines_of_original(label):
    def load_outlines(font, glyph_indices):
        glyphs = font["glyf"]
        names = map(font.getGlyphName, glyph_indices)
        return [list(glyphs[name].getCoordinates(glyphs)[0]) for name in names]

    path = findfont("DejaVu Sans")
    indices = [get_font(path).get_char_index(ord(character)) for character in label]
    with TTFont(path) as original, _pdf_fonts._open_subset(path, indices) as subset:
        subset_indices = [subset.glyph_index_map[index] for index in indices]
        assert load_outlines(subset.font, subset_indices) == load_outlines(original, indices)
