"""What a student put into a platform's fields, as the answer that they would have written on paper."""

import re
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple

from quizprop.answers import Number
from quizprop.answers.inputs import Grid
from quizprop.answers.rounding import show
from quizprop.answers.typed.plain import PLAIN
from quizprop.platforms.fields import Form, NumberBox, TextBox
from quizprop.platforms.page import html_of


class Typed(NamedTuple):
    """A student's answer to one part."""

    text: str
    doubt: str = ""  # why a person should mark it


def from_boxes(form: Form, texts: Sequence[str]) -> Typed:
    """Put the texts of a part's boxes together as one answer."""
    input = form.part.rule.input
    if isinstance(input, Grid) and (boxes := [box for box in form.fields if isinstance(box, NumberBox)]):
        numbers = [_entry(text, box, form.unit) for text, box in zip(texts, boxes, strict=True)]
        shown = [number or f"«{text}»" for number, text in zip(numbers, texts, strict=True)]
        array = _bracketed(shown, input.shape)
        return Typed(array, "" if all(numbers) else "The boxes shown as « » are empty or cannot be read.")
    return Typed(texts[0])


def plain_text(markdown: str) -> str:
    """The text that a platform's report makes of this Markdown."""
    return unescape(re.sub("<[^>]*>", "", html_of(markdown)))


def may_be_cut(form: Form, typed: Typed) -> bool:
    """Whether this is code that is not right, and of which a report may have dropped a piece as if it were a tag."""
    match form.fields:
        case [TextBox(is_code=True) as box] if typed.text:
            compares = any(re.search("[<>&]", text) for text in (typed.text, *box.right))
            return compares and form.part.rule.mark(typed.text).verdict != "right"
    return False


def _entry(text: str, box: NumberBox, unit: str) -> str:
    """Read a box as a plain number, so that a decimal comma cannot pass for the gap between two entries."""
    if PLAIN.fullmatch(text):
        return text
    readings = Number(box.value, unit=unit, allow=box.allow).readings(text)
    return show(float(min(readings, key=lambda reading: abs(reading - box.value)))) if readings else ""


def _bracketed(texts: list[str], shape: tuple[int, ...]) -> str:
    """Write entries, given row after row, as nested lists of this shape."""
    for size in reversed(shape):
        texts = [f"[{', '.join(texts[start : start + size])}]" for start in range(0, len(texts), size)]
    return texts[0]
