"""Plots and diagrams as SVG, and the size of any figure in points."""

from functools import lru_cache

from quizprop.questions.figures import Diagram, Figure, Picture, Plot
from quizprop.render.diagrams import sketch_diagram
from quizprop.render.plots import plot_size, sketch_plot
from quizprop.render.sketch import Label, Sketch


def sketch_of(figure: Plot | Diagram) -> Sketch:
    """Lay a figure out. Raises TypesettingError."""
    return sketch_plot(figure) if isinstance(figure, Plot) else sketch_diagram(figure)


def to_svg(figure: Plot | Diagram) -> str:
    """Draw a plot or a diagram of a network. Labels that need typesetting become outlines, which need no font."""
    sketch = sketch_of(figure)
    if sketch.is_plain:
        return sketch.plain_svg()
    return sketch.svg(_outlines(sketch.width, sketch.height, tuple(sketch.labels)))


def figure_size(figure: Figure) -> tuple[float, float]:
    """A figure's width and height."""
    if isinstance(figure, Picture):
        return figure.width, figure.height
    return plot_size(figure) if isinstance(figure, Plot) else sketch_diagram(figure)[:2]


def figure_height(figure: Figure) -> float:
    return figure_size(figure)[1]


@lru_cache(maxsize=256)
def _outlines(width: float, height: float, labels: tuple[Label, ...]) -> str:
    """The labels as Typst sets them, as SVG elements."""
    from quizprop.render.pdf import compile_svg  # Typst and the LaTeX converter are slow to import
    from quizprop.render.typst_figures import typst_label

    svg = compile_svg(
        f"#box(width: {width}pt, height: {height}pt, lettering({', '.join(map(typst_label, labels))}))"
    )
    return svg.partition(">")[2].rpartition("</svg>")[0].replace("xlink:href", "href")
