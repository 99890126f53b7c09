"""A figure before it has a format: SVG shapes, and labels that SVG or Typst sets. Sizes are in points."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import NamedTuple

from quizprop.render.spans import SPANS

COLOURS = ["#1f5f9e", "#c8501e", "#2c7d4b", "#7b4ea3", "#8a6d1a", "#555555"]

# Latin and Greek without maths, which the figures' own font has.
_PLAIN = re.compile(r"(?:[ -#%-\[\]-~\xa0-\u017fΑ-ΡΣ-Ωα-ω‘’“”–—…₀-₉−])*")
_UNSEEN_LATEX = re.compile(r"\\(?:math|text|operator|hat|bar|tilde|vec|left|right|d?frac)[a-z]*|[{} ]")
_SCRIPT = re.compile(r"[\^_](\{[^{}]*\}|\\[A-Za-z]+|.)")


class Label(NamedTuple):
    """One line of plain text with `$maths$`. It stands on the baseline `y`, and may be `room` wide."""

    x: float
    y: float
    text: str
    room: float
    size: int = 9
    anchor: str = "middle"  # or "start" or "end"
    style: str = ""  # or "bold", "turned" to read upwards, or "backed" with white

    @property
    def is_plain(self) -> bool:
        """Whether SVG's own text can show it: it has no maths and no other script, and it fits."""
        return bool(_PLAIN.fullmatch(self.text)) and text_width(self.text, self.size) <= self.room

    def svg(self) -> str:
        """The label as SVG text. It must be plain."""
        x, y = (-self.y, self.x) if self.style == "turned" else (self.x, self.y)
        look = f' font-size="{self.size}"' if self.size != 9 else ""
        look += f' text-anchor="{self.anchor}"' if self.anchor != "middle" else ""
        look += {"bold": ' font-weight="bold"', "turned": ' transform="rotate(-90)"'}.get(self.style, "")
        text = f'<text x="{x:.1f}" y="{y:.1f}"{look}>{escape(self.text)}</text>'
        if self.style != "backed":
            return text
        width = text_width(self.text, self.size) + 4
        box = f'x="{x - width / 2:.1f}" y="{y - 8:.1f}" width="{width:.1f}" height="10"'
        return f'<rect {box} fill="#fff"/>{text}'


class Sketch(NamedTuple):
    width: float
    height: float
    shapes: list[str]
    labels: list[Label]

    @property
    def is_plain(self) -> bool:
        """Whether it needs no typesetting. Otherwise Typst sets all its labels, so that they match."""
        return all(label.is_plain for label in self.labels)

    def plain_svg(self) -> str:
        """The whole figure as an SVG document. Its labels must be plain."""
        return self.svg("".join(map(Label.svg, self.labels)))

    def svg(self, lettering: str = "") -> str:
        """The shapes as an SVG document, with this SVG on top."""
        width, height = self.width, self.height
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
            f'viewBox="0 0 {width} {height}" font-family="Libertinus Serif, Georgia, serif" font-size="9" '
            f'text-anchor="middle"><rect width="{width}" height="{height}" fill="#fff"/>'
            f"{''.join(self.shapes)}{lettering}</svg>"
        )


@lru_cache(maxsize=4096)
def text_width(text: str, size: int) -> float:
    """Estimate a label's width, a little generously. Only Typst can measure it."""
    return size * sum(
        _math_width(piece) if is_math else sum(map(_character_width, piece))
        for is_math, piece in label_pieces(text)
    )


def label_pieces(text: str) -> Iterator[tuple[bool, str]]:
    """Split a label into LaTeX and plain text. Each piece comes after whether it is LaTeX."""
    start = 0
    for span in SPANS.finditer(text):
        if span["math"]:
            yield False, text[start : span.start()].replace(r"\$", "$")
            yield True, span["inline"] or span["display"] or span["round"] or span["square"]
            start = span.end()
    yield False, text[start:].replace(r"\$", "$")


def _math_width(latex: str) -> float:
    """In em. A command counts as one sign, and scripts are smaller."""

    def width(source: str) -> float:
        signs = re.sub(r"\\[A-Za-z]+", "x", _UNSEEN_LATEX.sub("", source))
        return sum(
            1.3 if sign in "=+<>" else 0.8 if sign == "-" else 1.15 * _character_width(sign) for sign in signs
        )

    return width(_SCRIPT.sub("", latex)) + 0.7 * sum(map(width, _SCRIPT.findall(latex)))


def _character_width(character: str) -> float:
    """In em."""
    if character in " .,:;'()[]fijlrt₀₁₂₃₄₅₆₇₈₉":
        return 0.34
    if character in "MW@—…" or unicodedata.east_asian_width(character) in "WF":
        return 1
    if unicodedata.category(character) == "Mn":  # it stands over or under a letter
        return 0
    if character in "mw%" or character.isupper():
        return 0.78
    return 0.5 if character.isascii() else 0.6
