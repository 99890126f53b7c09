"""The one error that users see, and the lists, quotes and suggestions in messages to teachers."""

import re
from collections.abc import Iterable, Sequence


class QuizpropError(Exception):
    """Something the user can put right. The command line prints it without a traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}".rstrip()


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known words, or nothing if none is near."""
    from difflib import get_close_matches

    names = {name.casefold(): name for name in known}
    word = word.casefold()[:100]
    near = get_close_matches(word, names) or [name for name in names if word and word in name][:3]
    return f"Did you mean {' or '.join(repr(names[name]) for name in near)}?" if near else ""


def some(items: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    """The first items, and a count of the rest."""
    listed = separator.join(items[:most])
    return listed if len(items) <= most else f"{listed} and {len(items) - most:,} more"


def counted(count: float, noun: str) -> str:
    """A count with its noun, such as `2 scripts`. Only for teachers: students' text needs `ngettext`."""
    return f"{round(count, 2):,.15g} {noun if count == 1 else f'{noun}s'}"


def excerpt(text: str) -> str:
    """Quote text for a one-line message, with control characters made visible."""
    return repr(text if len(text) <= 60 else f"{text[:59]}…")


def one_line(text: str) -> str:
    """Replace control characters with spaces, so that text from a file cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)
