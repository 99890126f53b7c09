"""Refusing stored data that a later quizprop wrote."""

from pathlib import Path

import msgspec

from quizprop.errors import QuizpropError
from quizprop.locale import gettext


class _Versioned(msgspec.Struct):
    format: int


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
