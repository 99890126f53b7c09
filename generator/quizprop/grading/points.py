"""Points: working them out, printing them, and reading them as a marker types them."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.entries import Finding
from quizprop.tables.table import folded

_AMOUNT = re.compile(
    r"(\d{1,6}(?:[.,]\d{0,6})?|[.,]\d{1,6}) ?(?:(%)|/ ?(\d{1,6}(?:[.,]\d{1,6})?)|pts?|points?)?"
)
_LEADING_AMOUNT = re.compile(rf"({_AMOUNT.pattern})(?:[,:;]?\s+(?:[-–]\s+)?|[:;](?!\d)|$)")
# What may go on from a whole number: `1 1/2`, `1 ½`, `1 .5`, `1, 5`, `1 + 1`, `1 out of 4`.
_MORE_OF_A_NUMBER = re.compile(r"[½¼¾⅓⅔%]|[.,/+]\s*\d|\d+(?:/\d|\W*$)|(?:out of|of|and|or|to) (?:\d|a half)")
NOTE_SIGN = "##"


class Award(NamedTuple):
    """The points that a marker gives, as typed, with what goes with them."""

    points: str
    reason: str = ""  # for the student
    note: str = ""  # for markers alone
    findings: Sequence[Finding] = ()


def worth(points: float) -> Decimal:
    """A part's points as an exact decimal."""
    return Decimal(str(points))


def earned(points: float, share: float) -> Decimal:
    """A share of a part's points, to the hundredth. Totals add these up, and are never rounded."""
    whole = worth(points)
    if share >= 1:
        return whole
    return min(whole, (whole * Decimal(f"{share:.12g}")).quantize(Decimal("0.01"), ROUND_HALF_UP))


def show_points(points: Decimal | None) -> str:
    """Print points without trailing zeros; nothing for none."""
    return "" if points is None else f"{points.normalize():f}"


def read_points(text: str, out_of: Decimal) -> Decimal:
    """Read `1.5`, `1,5`, `75%`, or `1.5/2` where the part is worth 2."""
    match = _AMOUNT.fullmatch(folded(text[:100]))
    if match and (not match[3] or Decimal(match[3].replace(",", ".")) == out_of):
        points = Decimal(match[1].replace(",", "."))
        if points <= (100 if match[2] else out_of):
            return earned(float(out_of), float(points / 100)) if match[2] else points
    raise QuizpropError(
        f"{excerpt(text)} is not a number from 0 to {show_points(out_of)}, or a percentage of at most 100%."
    )


def split_note(text: str) -> tuple[str, str]:
    """Split text into what stands before `##`, and the note for markers after it."""
    before, _, note = text.partition(NOTE_SIGN)
    return before.strip(), note.strip()


def split_points(text: str) -> Award:
    """Split `#1.5 Too vague ## Ask the head` into its points, comment and note.

    Raises QuizpropError if the start of the comment could belong to the points.
    """
    text, note = split_note(text)
    text = text.removeprefix("#").strip()
    if not (match := _LEADING_AMOUNT.match(text)):
        return Award(text, "", note)
    points, comment = match[1], text[match.end() :]
    is_parted = ":" in match[0] or ";" in match[0]
    if comment and not is_parted and (_MORE_OF_A_NUMBER.match(comment) or points.endswith(" %")):
        raise QuizpropError(
            f"It is not clear where the points end in {excerpt(text)}.",
            "Put a colon after them, as in “#1: 2 steps are missing”.",
        )
    return Award(points, comment, note)
