"""Labels of plots and diagrams that would be left out, misprinted or too small to read."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise

from msgspec.structs import replace

from quizprop.checks.misprints import misprints
from quizprop.questions.bank import Template
from quizprop.questions.figures import Diagram, Picture, Plot
from quizprop.questions.loading import locate
from quizprop.questions.question import Question
from quizprop.render.diagrams import MOST_LABELLED
from quizprop.render.pdf import compile_svg
from quizprop.render.sketch import Label
from quizprop.render.typst_figures import typst_label

SMALLEST_TYPE = 6  # points
STYLES = ("line", "points", "bars")


def drawn_figures(question: Question) -> list[Plot | Diagram]:
    """The figures that a template's Python declared."""
    return [figure for figure in question.figures.values() if not isinstance(figure, Picture)]


def figure_faults(template: Template, figure: Plot | Diagram, labels: list[Label]) -> Iterator[str]:
    """Describe each fault of a figure with these labels, after its file and line. Raises TypesettingError."""
    template = replace(template, prose="")  # so that only lines of its Python are blamed
    yield from (
        _plot_faults(template, figure) if isinstance(figure, Plot) else _diagram_faults(template, figure)
    )
    for text in dict.fromkeys(label.text for label in labels):
        for misprint in islice(misprints(template, text), 1):
            yield f"{_line_of(template, text)}: {misprint.partition(': ')[2]}"
    # Where a label stands makes no difference to its size, so each is measured once.
    for label in (label._replace(x=0, y=0) for label in labels if not label.is_plain):
        if _printed_size(label) < SMALLEST_TYPE:
            yield f"{_line_of(template, label.text)}: the label {label.text!r} does not fit its place; shorten it"


def _plot_faults(template: Template, plot: Plot) -> Iterator[str]:
    for style in {series.style for panel in plot.panels for series in panel.series} - set(STYLES):
        yield f"{locate(template, style)}: {style!r} is no style of a series; use {', '.join(STYLES)}"


def _diagram_faults(template: Template, diagram: Diagram) -> Iterator[str]:
    """Report names and weights that have no unit or edge to stand on."""
    where = locate(template, "Column(")
    if diagram.columns[0].weights:
        yield f"{where}: the first column has no edges for its weights; give them to the column that they lead to"
    for column in diagram.columns:
        if len(column.names) > column.size:
            yield f"{where}: a column of {column.size} units has {len(column.names)} names"
        elif column.names and column.size > MOST_LABELLED:
            yield f"{where}: only a column of up to {MOST_LABELLED} units can have names"
    for before, column in pairwise(diagram.columns):
        if column.weights and max(before.size, column.size) > MOST_LABELLED:
            yield f"{where}: only edges between columns of up to {MOST_LABELLED} units can have weights"
        elif len(column.weights) > before.size:
            yield f"{where}: there are {len(column.weights)} rows of weights from {before.size} units"


@lru_cache(maxsize=4096)
def _printed_size(label: Label) -> float:
    """The size of a label's type once it has shrunk to fit."""
    svg = compile_svg(
        f"#context box(width: {label.size}pt * label-factor({typst_label(label)}), height: 1pt)"
    )
    return float(svg.partition(' width="')[2].partition("pt")[0])


def _line_of(template: Template, label: str) -> str:
    """The line that has a label, or else its longest stretch without numbers, which may have been filled in."""
    stretches = [label, *sorted(re.findall(r"[^\d\\{}\x00-\x1f]{3,}", label), key=len, reverse=True)]
    return locate(template, next((near for near in stretches if near in template.code), "q.figure"))
