"""The result of marking one typed answer."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["right", "partial", "wrong", "blank", "review"]


class Mark(Struct, frozen=True, omit_defaults=True):
    verdict: Verdict
    credit: float  # from 0 to 1
    reason: str
    mistake: str = ""  # the id of the named mistake that was made
    carried: bool = False  # judged on the student's own earlier answers
    unreadable: bool = False  # a review because the text could not be read: practice asks again


RIGHT = Mark("right", 1.0, "Matches the key.")
WRONG = Mark("wrong", 0.0, "Does not match the key.")
BLANK = Mark("blank", 0.0, "No answer was given.")


def unreadable(reason: str) -> Mark:
    return Mark("review", 0.0, reason, unreadable=True)


def earning(credit: float, reason: str) -> Mark:
    """A mark whose verdict follows from its credit."""
    return Mark("right" if credit >= 1 else "partial" if credit > 0 else "wrong", credit, reason)
