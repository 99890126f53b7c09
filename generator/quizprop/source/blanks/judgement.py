"""The outcome of comparing typed code with an answer, and the reason that a student is given."""

from typing import NamedTuple

from quizprop.locale import message
from quizprop.source.values import DIFFERENT, SAME, UNSURE, Likeness, WouldRaise


class Judgement(NamedTuple):
    likeness: Likeness
    reason: str
    is_python: bool = True
    only_letter_case: bool = False


EQUIVALENT = Judgement(SAME, message("Does the same as the key."))
DIFFERS = Judgement(DIFFERENT, message("Does not do what the key does."))
UNDECIDED = Judgement(UNSURE, message("This is valid code, but it could not be compared with the key."))
NOT_PYTHON = Judgement(
    UNSURE, message("With this in the blank, the line is not valid Python."), is_python=False
)
LETTER_CASE = Judgement(
    DIFFERENT, message("Right but for letter case, which matters here."), only_letter_case=True
)


def would_raise(failure: WouldRaise) -> Judgement:
    # Translators: {error} is a whole sentence with its own full stop, or an error in Python's own words.
    return Judgement(DIFFERENT, message("This would raise an error: {error}", error=failure.args[0]))
