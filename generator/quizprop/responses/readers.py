"""The readers of responses. A new kind of file is a function that makes submissions, and a line in a list here.

A reader returns None for what is not of its kind, and the first that knows a file or table reads it.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from quizprop.papers.index import Papers
from quizprop.responses.sheets import read_long, read_wide
from quizprop.responses.submission import Submission
from quizprop.responses.worksheet import read_worksheet
from quizprop.tables.read import read_text
from quizprop.tables.table import Table

FileReader = Callable[[Path, Papers], list[Submission] | None]
TableReader = Callable[[Table, Papers], list[Submission] | None]

MARKDOWN_SUFFIXES = (".md", ".markdown")


def _read_worksheet_file(path: Path, papers: Papers) -> list[Submission] | None:
    return read_worksheet(read_text(path), str(path)) or None


# By the file's suffix. A file that no reader here knows is read as a table.
FILE_READERS: dict[str, FileReader] = dict.fromkeys([*MARKDOWN_SUFFIXES, ".txt"], _read_worksheet_file)
TABLE_READERS: list[TableReader] = [read_long, read_wide]


def read_file(path: Path, papers: Papers) -> list[Submission] | None:
    """The submissions in a file that is no table."""
    reader = FILE_READERS.get(path.suffix.lower())
    return reader(path, papers) if reader else None


def read_table(table: Table, papers: Papers, first: Sequence[TableReader] = ()) -> list[Submission] | None:
    """The submissions in a table. The `first` readers are tried before the general ones."""
    results = (reader(table, papers) for reader in (*first, *TABLE_READERS))
    return next((submissions for submissions in results if submissions is not None), None)
