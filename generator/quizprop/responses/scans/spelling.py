"""Turns what was read in a part's fields into the text that a marker would have typed.

Only the part's input is looked at, and never its key. A handwritten point and comma cannot be told apart for
sure, so the text is the same for both.
"""

import re
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from quizprop.answers.inputs import Grid, Input, Line, Ordering, Selection
from quizprop.responses.scans.page import Field

DOUBTS = {
    "corrected": "Something is crossed out or written over.",
    "other": "A cell holds something other than one digit, minus, point or comma.",
    "faint": "Some of it is faint, and may have been erased.",
    "stray": "There is stray ink.",
    "gap": "There is an empty cell between its characters.",
    "style": "It is not marked as the other bubbles are.",
    "written": "It is written in a plain box, which only a person can read.",
    "cut-off": "It is cut off in the scan.",
    "covered": "It is partly hidden in the scan.",
    "one-bit": "It shows nothing, but a black-and-white scan can lose pencil. See the paper, or scan it in grey.",
    "elsewhere": "It is empty, but there is ink outside the boxes. See the whole page.",
    "unsnapped": "Its box does not show clearly in the scan.",
}
UNSURE = "The handwriting could not be read for sure."
_UNCLEAR_SEPARATOR = "It is not clear what its points or commas mean."
_CHANGED = "The question has changed since this sheet was printed."
_GAP = "?"  # stands for an entry or a place that is empty
_NUMBER = re.compile(r"-?(\d+|\d*\.\d+)")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")
_SIZE = re.compile(r"-1?|0|[1-9]\d*")


class Spelt(NamedTuple):
    text: str
    doubt: str = ""  # why a person has to read it, as a sentence


def spell(input: Input, fields: Sequence[Field]) -> Spelt:
    """Return a part's answer as typed text. It is a blank only if every field is surely empty."""
    doubt = next((DOUBTS.get(field.doubt, UNSURE) for field in fields if field.doubt), "")
    texts = [field.text.replace(",", ".") for field in fields]
    spelt = _spell(input, texts) if any(texts) else Spelt("")
    return Spelt(spelt.text, doubt or spelt.doubt)


def _spell(input: Input, texts: list[str]) -> Spelt:
    match input, texts:
        case Selection(), [letters] if letters.isalpha():
            is_too_many = len(letters) > 1 and not input.many
            return Spelt(", ".join(letters), "Several bubbles are marked." if is_too_many else "")
        case Ordering(), _ if len(texts) == len(input.options):
            is_order = all(len(text) == 1 for text in texts) and len(set(texts)) == len(texts)
            doubt = "" if is_order else "The places do not each have a letter of their own."
            return Spelt(", ".join(text or _GAP for text in texts), doubt)
        case Grid(), _ if len(texts) == prod(input.shape):
            return _array(input, texts)
        case Line(characters="tuple"), [text]:
            return _shape(text)
        case Line(characters="digits" | "decimal"), [text]:
            return _number(text, is_count=input.characters == "digits")
    return Spelt(" ".join(texts), _CHANGED)


def _number(text: str, is_count: bool) -> Spelt:
    """A separator is a decimal point, except between the thousands of a count."""
    if is_count and _THOUSANDS.fullmatch(text):
        may_be_decimal = text.count(".") == 1 and text.endswith(".000")
        return Spelt(text.replace(".", ""), _UNCLEAR_SEPARATOR if may_be_decimal else "")
    if _NUMBER.fullmatch(text):
        return Spelt(text)
    return Spelt(text, _UNCLEAR_SEPARATOR if "." in text else "It is not a number.")


def _array(input: Grid, texts: list[str]) -> Spelt:
    """No entry keeps a comma, so none can be split in two."""
    entries = [
        _number(text, input.characters == "digits") if text else Spelt(_GAP, "Some entries are empty.")
        for text in texts
    ]
    nested = np.array([entry.text for entry in entries]).reshape(input.shape).tolist()
    return Spelt(str(nested).replace("'", ""), next((entry.doubt for entry in entries if entry.doubt), ""))


def _shape(text: str) -> Spelt:
    """Every separator parts two sizes. A size such as 024 shows that one may have marked thousands."""
    sizes = text.removesuffix(".").split(".")
    inside = ", ".join("None" if size == "-" else size for size in sizes)
    doubt = "" if all(map(_SIZE.fullmatch, sizes)) else _UNCLEAR_SEPARATOR
    return Spelt(f"({inside},)" if len(sizes) == 1 else f"({inside})", doubt)
