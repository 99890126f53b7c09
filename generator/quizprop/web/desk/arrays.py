"""An array as a marker types it and sees it beside handwriting: entry by entry, row after row."""

import re
from math import prod

from quizprop.answers.inputs import Grid
from quizprop.errors import QuizpropError, counted
from quizprop.questions.question import Part

_ENTRY = r"[-−+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\?"  # a question mark stands for an empty one
_ENTRIES = re.compile(rf"(?:{_ENTRY})(?: +(?:{_ENTRY}))*")


def from_entries(part: Part, text: str) -> str:
    """Give an array's entries, typed with spaces between, their brackets. Any other text gives nothing.

    Raises QuizpropError if there are too few or too many, which is likelier the marker's doing than the student's.
    """
    grid = part.rule.input
    if not isinstance(grid, Grid) or not _ENTRIES.fullmatch(text):
        return ""
    items = text.split()
    if len(items) != prod(grid.shape):
        raise QuizpropError(
            f"The array has {prod(grid.shape)} entries, and this has {counted(len(items), 'number')}.",
            "Type ? for an empty one. If the student wrote just this, put a backslash in front.",
        )
    for size in reversed(grid.shape):
        items = [f"[{', '.join(items[start : start + size])}]" for start in range(0, len(items), size)]
    return items[0]


def entries_of(part: Part, text: str) -> list[str]:
    """Split an array into its entries. Other answers, and arrays of another size, are one entry."""
    grid, entries = part.rule.input, re.findall(r"[^\s,;\[\]()]+", text)
    return entries if isinstance(grid, Grid) and len(entries) == prod(grid.shape) else [text]


def differing(entries: list[str], key: list[str]) -> list[bool]:
    """Say of each entry whether it is another number than the key has there."""

    def value(entry: str) -> float | str:
        try:
            return float(entry)
        except ValueError:
            return entry

    if len(entries) != len(key):
        return [False] * len(entries)
    return [value(one) != value(other) for one, other in zip(entries, key, strict=True)]
