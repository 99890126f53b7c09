"""The error that typesetting raises."""

from quizprop.errors import QuizpropError


class TypesettingError(QuizpropError):
    """Text cannot be typeset. `culprit` is the piece of it to blame, such as a formula or a character."""

    def __init__(self, message: str, hint: str = "", *, culprit: str = "") -> None:
        super().__init__(message, hint)
        self.culprit = culprit
