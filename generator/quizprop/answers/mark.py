"""The result of marking one typed answer."""

from typing import Literal

from msgspec import Struct

from quizprop.locale import message

Verdict = Literal["right", "partial", "wrong", "blank", "review"]


class Mark(Struct, frozen=True, omit_defaults=True):
    """What an answer earns, and why."""

    verdict: Verdict
    credit: float  # from 0 to 1
    reason: str  # in English; `locale.translated` puts it into a student's language
    mistake: str = ""  # the id of the named mistake that was made
    carried: bool = False  # judged on the student's own earlier answers
    unreadable: bool = False  # a review because the text could not be read: practice asks again


RIGHT = Mark("right", 1.0, message("Matches the key."))
WRONG = Mark("wrong", 0.0, message("Does not match the key."))
BLANK = Mark("blank", 0.0, message("No answer was given."))


def unreadable(reason: str) -> Mark:
    """The mark that sends text to review because it could not be read."""
    return Mark("review", 0.0, reason, unreadable=True)


def earning(credit: float, reason: str) -> Mark:
    """A mark whose verdict follows from its credit."""
    return Mark("right" if credit >= 1 else "partial" if credit > 0 else "wrong", credit, reason)
