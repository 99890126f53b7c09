"""The readers of responses. A new kind of file is a function that makes submissions, and a line in a list here.

A reader returns None for what is not of its kind, and the first that knows a file or table reads it.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from quizprop.papers.index import Papers
from quizprop.responses.answers_file import read_answers_file
from quizprop.responses.handed_files import MAX_BYTES
from quizprop.responses.sheets import read_long, read_wide
from quizprop.responses.submission import Submission
from quizprop.responses.worksheet import read_worksheet
from quizprop.tables.read import SUFFIXES, read_text
from quizprop.tables.table import Table

FileReader = Callable[[Path, Papers], list[Submission] | None]
TableReader = Callable[[Table, Papers], list[Submission] | None]


def _read_typed_file(path: Path, papers: Papers) -> list[Submission] | None:
    text = read_text(path)
    return read_answers_file(text, str(path), papers) or read_worksheet(text, str(path)) or None


def _read_page_file(path: Path, papers: Papers) -> list[Submission] | None:
    with path.open(encoding="utf-8", errors="replace") as file:
        return read_answers_file(file.read(MAX_BYTES), str(path), papers)


# By the file's suffix. Files of any other suffix are read as tables.
FILE_READERS: dict[str, FileReader] = {
    **dict.fromkeys([".json", ".md", ".markdown", ".txt"], _read_typed_file),
    **dict.fromkeys([".html", ".htm"], _read_page_file),
}
TABLE_READERS: list[TableReader] = [read_long, read_wide]


def read_file(path: Path, papers: Papers) -> list[Submission] | None:
    """The submissions in a file that is no table."""
    reader = FILE_READERS.get(path.suffix.lower())
    return reader(path, papers) if reader else None


def may_be_table(path: Path) -> bool:
    """Whether a file that `read_file` does not know is still worth reading as a table."""
    return path.suffix.lower() in SUFFIXES or path.suffix.lower() not in FILE_READERS


def read_table(table: Table, papers: Papers, first: Sequence[TableReader] = ()) -> list[Submission] | None:
    """The submissions in a table. The `first` readers are tried before the general ones."""
    results = (reader(table, papers) for reader in (*first, *TABLE_READERS))
    return next((submissions for submissions in results if submissions is not None), None)
