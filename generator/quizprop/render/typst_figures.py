"""Figures and pictures as Typst code, for the functions of `layouts/figures.typ`."""

from quizprop.questions.figures import Figure, Picture
from quizprop.render.pictures import image_file
from quizprop.render.sketch import Label, label_pieces
from quizprop.render.svg import sketch_of
from quizprop.render.typst_math import string, to_typst_math


def typst_figure(figure: Figure) -> str:
    """A figure as an argument of `pictures`."""
    if isinstance(figure, Picture):
        return f"drawing({figure.width}pt, {figure.height}pt, {string(_picture_svg(figure))})"
    sketch = sketch_of(figure)
    svg, labels = (sketch.plain_svg(), []) if sketch.is_plain else (sketch.svg(), sketch.labels)
    return (
        f"drawing({sketch.width}pt, {sketch.height}pt, {string(svg)}, {', '.join(map(typst_label, labels))})"
    )


def typst_label(label: Label) -> str:
    """A label as an argument of `lettering`."""
    body = "".join(
        f"${to_typst_math(piece)}$" if is_math else f"#{string(piece)}"
        for is_math, piece in label_pieces(label.text)
    )
    place = f"{label.x:.1f}pt, {label.y:.1f}pt, {max(label.room, 1):.1f}pt"
    return f'figure-label({place}, {label.size}pt, "{label.anchor}", "{label.style}")[{body}]'


def _picture_svg(picture: Picture) -> str:
    """A picture as SVG. Typst's source is text, so a PNG or JPEG travels inside one."""
    if picture.format == "svg":
        return picture.data.decode()
    size, link = f'width="{picture.width}" height="{picture.height}"', image_file(picture).data_uri
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{link}"/></svg>'
