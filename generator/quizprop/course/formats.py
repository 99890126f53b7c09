"""Reading stored data, and refusing what a later quizprop wrote."""

from pathlib import Path
from typing import TypeVar

import msgspec

from quizprop.errors import QuizpropError
from quizprop.locale import gettext

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


def read_stored(path: Path, type: type[T], newest: int, remedy: str) -> T:
    """Read a JSON file whose format is at most `newest`. `remedy` says what to do if it is damaged."""
    data = path.read_bytes()
    try:
        refuse_newer(path, format_of(data), newest)
        return msgspec.json.decode(data, type=type)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise QuizpropError(f"{path} is damaged: {error}", remedy) from None


def format_of(data: bytes) -> int:
    """The `format` of a JSON object. Raises msgspec.DecodeError if it has none."""
    return msgspec.json.decode(data, type=_Versioned).format


def refuse_newer(path: Path, found: int, newest: int) -> None:
    """Raise if the file's format is newer than the newest that can be read."""
    if found > newest:
        problem = gettext(
            "{path} has format {found}, and this quizprop reads up to format {newest}.",
            path=path,
            found=found,
            newest=newest,
        )
        raise QuizpropError(problem, gettext("Upgrade quizprop."))
