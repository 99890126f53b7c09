"""Labels of plots and diagrams: how they print, and what `check` says of those that cannot."""

import io
import re
import unicodedata

import numpy as np
import pytest
from PIL import Image

from quizprop import check
from quizprop.papers.key import as_saved
from quizprop.papers.settings import Settings
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.figures import Column, Diagram, Panel, Plot, Series
from quizprop.render.document import document, with_figures
from quizprop.render.pdf import compile_pdf
from quizprop.render.pictures import as_pixels, image_file
from quizprop.render.svg import sketch_of, to_svg
from quizprop.render.typst_text import to_typst
from tests.bundled import TEMPLATES
from tests.course import CODE, PROSE, drawn, page_texts, write_template
from tests.pictures.files import pages

LINE = Series([0, 1], [0, 1])
PLACES = {
    "name": lambda label: Diagram([Column(1, names=[label]), Column(1)], ""),
    "caption": lambda label: Diagram([Column(1, label), Column(1)], ""),
    "weight": lambda label: Diagram([Column(1), Column(1, weights=[[label]])], ""),
    "title": lambda label: Plot([Panel([LINE], title=label)], ""),
    "x": lambda label: Plot([Panel([LINE], x_label=label)], ""),
    "y": lambda label: Plot([Panel([LINE], y_label=label)], ""),
    "legend": lambda label: Plot([Panel([Series([0, 1], [0, 1], label)])], ""),
}


def printed(markdown, **figures):
    settings = Settings(title="", figures=figures)
    return compile_pdf(document(settings, [with_figures(settings, to_typst(markdown))], footer=""))


def ink(figure):
    """Which pixels of the figure are dark on a screen, at two to the point."""
    return np.array(Image.open(io.BytesIO(as_pixels(image_file(figure)).data)).convert("L")) < 100


def with_figure(figure):
    return PROSE.replace("Take", "<< f >> Take"), (
        f"from quizprop.questions.figures import *\n{CODE}    q.figure('f', {figure})\n"
    )


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("label", "shown"), [(r"$\alpha_7$", "α7"), ("ชน", "ชน"), ("隐藏", "隐藏"), (r"\$7", "$7")]
)
def test_a_label_takes_maths_and_any_script(place, label, shown):
    figure = PLACES[place](label)
    (text,) = page_texts(printed("![](figure:f)", f=figure))
    assert shown in "".join(unicodedata.normalize("NFKC", text).split()) and "\\" not in text
    assert "<text" not in to_svg(figure)  # it needs none of the reader's fonts


@pytest.mark.parametrize("label", ["$x_1$", "隐藏", "a_rather_long_name", r"$\sum_{i=1}^{n} w_i x_i + b$"])
def test_a_name_stays_inside_its_unit(label):
    figure = PLACES["name"](label)
    (name,) = sketch_of(figure).labels
    dark = ink(figure)[:, :200]
    dark[:, [0, -1]] = False
    ys, xs = np.nonzero(dark)
    distances, radius = np.hypot(xs / 2 - name.x, ys / 2 - name.y + 3), (name.room + 3) / 2
    assert (distances < radius / 2).any() and distances.max() < radius + 1.5


def test_a_label_is_only_text():
    label = '#panic() <b> *x* "]'
    assert label in page_texts(printed("![](figure:f)", f=PLACES["title"](f"{label} $x$")))[0]
    assert "<b>" not in to_svg(PLACES["title"](label))


def test_a_long_legend_wraps():
    series = [Series([0, 1], [0, n], f"learning rate number {n}") for n in range(5)]
    sketch = sketch_of(Plot([Panel(series)], ""))
    assert sketch.is_plain and all(
        label.x + label.room <= sketch.width for label in sketch.labels if "rate" in label.text
    )


def test_the_banks_figures_need_no_typesetting():
    for template in (one for one in TEMPLATES if "q.figure" in one.code):
        assert all(sketch_of(figure).is_plain for figure in draw(Recipe(template, "1")).figures.values())


def test_weights_may_be_numbers(tmp_path):
    question = drawn(tmp_path, *with_figure("Diagram([Column(1), Column(2, weights=[[-0.5, 2.0]])], '')"))
    assert as_saved(question).figures["f"].columns[1].weights == [["−0.5", "2"]]


@pytest.mark.parametrize(
    ("figure", "fault"),
    [
        ("Diagram([Column(1, names=['$x_1$']), Column(1, 'ชั้น', weights=[['$w$']])], '')", None),
        ("Diagram([Column(1, names=['temperature in kelvin'])], '')", "does not fit"),
        ("Plot([Panel([Series([0], [0])], y_label='a long label ' * 9)], '')", "does not fit"),
        (r"Diagram([Column(1, r'$\nosuch$')], '')", "Cannot typeset"),
        (r"Diagram([Column(1, r'\alpha')], '')", "outside .maths"),
        ("Diagram([Column(1, '$x_1')], '')", "outside .maths"),
        (r"Diagram([Column(1, '$\theta$')], '')", "lost the backslash"),
        ("Diagram([Column(1, '$x^10$')], '')", "add braces"),
        ("Diagram([Column(1, '\U0010fffd')], '')", "No installed font"),
        ("Diagram([Column(1, names=['a', 'b'])], '')", "1 units has 2 names"),
        ("Diagram([Column(9, names=['a'])], '')", "up to 8 units"),
        ("Diagram([Column(1, weights=[['1']]), Column(1)], '')", "first column has no edges"),
        ("Diagram([Column(2), Column(1, weights=[['1', '2']])], '')", r"weights\[from\]\[to\]"),
        ("Diagram([Column(1), Column(1, weights=[['1'], ['2']])], '')", "2 rows of weights"),
        ("Diagram([], '')", "needs columns"),
        ("Plot([], '')", "needs a panel"),
        ("Plot([Panel([])], '')", "needs both its ranges"),
        ("Plot([Panel([Series([0, 1], [0])])], '')", "as many values"),
        ("Plot([Panel([Series([0], [0], style='scatter')])], '')", "no style"),
        ("Plot([Panel([Series([0], [0])], x_range=(1, 1))], '')", "lower number"),
        ("Plot([Panel([Series([0], [float('nan')])])], '')", "not a finite number"),
    ],
)
def test_check_finds_what_does_not_print(tmp_path, figure, fault):
    write_template(tmp_path, *with_figure(figure))
    found = [one.message for one in check(draws=1, root=tmp_path).faults]
    assert len(found) == bool(fault) and all(re.search(rf"py, line 6: .*{fault}", one) for one in found), (
        found
    )


@pytest.mark.parametrize("image", ['<img src="a.png">', "![[a.png]]", "![A net][net]"])
def test_check_finds_an_image_that_would_print_as_text(tmp_path, image):
    write_template(tmp_path, PROSE.replace("Take", f"{image} Take"))
    (fault,) = check(draws=1, root=tmp_path).faults
    assert re.search(r"md, line 4: .*write !\[description\]\(file\)", fault.message)


@pytest.mark.parametrize(
    "latex", [r"\frac{1}{2}", r"\dfrac{e^{z_i}}{\sum_j e^{z_j}}", r"\sqrt{\frac{2}{n_{in}}}"]
)
def test_maths_keeps_clear_of_a_tables_rules(latex):
    pdf = printed(f"| |\n|---|\n| ${latex}$ |")
    grey = np.array(pages(pdf, scale=6)[0].convert("L"))[:1000]
    rows = np.nonzero((grey < 240).any(axis=1))[0]
    left = np.nonzero((grey < 240).any(axis=0))[0][0]
    rules = np.nonzero(grey[:, left + 12] < 220)[0]
    maths = np.nonzero((grey < 60).any(axis=1))[0]
    assert maths[0] - rules[rules < maths[0]][-1] > 18 and rows[-1] - maths[-1] > 18  # three points
