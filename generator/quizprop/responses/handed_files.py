"""One student's file of answers. Students rename files, so its kind is told by what it holds."""

from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.papers.index import Papers
from quizprop.responses.answers_file import read_answers_file
from quizprop.responses.submission import Submission
from quizprop.responses.worksheet import read_worksheet
from quizprop.tables.read import decode_text

MAX_BYTES = 1_000_000  # a page with pictures is larger, but has its answers at the top
_NOT_TEXT = (b"%PDF", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")


def read_handed_file(data: bytes, place: str, papers: Papers) -> list[Submission]:
    """Read an answers file, a saved page or an answered worksheet, from its first MAX_BYTES + 1 bytes.

    Raises QuizpropError if it is none of these.
    """
    if not data.startswith(_NOT_TEXT):
        if len(data) > MAX_BYTES and not data.lstrip().startswith(b"<"):
            raise QuizpropError(f"{place} holds more than 1 MB, the limit for a student's file.")
        text = (
            decode_text(Path(place), data, "")[0] if len(data) <= MAX_BYTES else data.decode(errors="replace")
        )
        if submissions := read_answers_file(text, place, papers) or read_worksheet(text, place):
            return submissions
    raise QuizpropError(f"{place} is neither an answers file nor an answered Markdown paper.")
