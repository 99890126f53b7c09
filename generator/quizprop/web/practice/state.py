"""What every page of the site works with."""

from flask import abort, current_app, request
from msgspec import Struct

from quizprop.answers import Mark
from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.questions.question import Question
from quizprop.web.practice.bank import PracticeBank, question_digest
from quizprop.web.practice.form import mark_form
from quizprop.web.practice.progress import Attempt, Progress


class State(Struct):
    bank: PracticeBank
    progress: Progress

    def load_attempt(self, number: int) -> tuple[Attempt, Question, dict[str, Mark]]:
        """Load an attempt, draw its question again, and mark it. Raises QuizpropError if that has changed."""
        attempt = self.progress.attempt(number) or abort(404)
        question = self.bank.question(attempt.template, attempt.seed)
        if question_digest(question) != attempt.question:
            raise QuizpropError(
                gettext("This question's template has changed since you answered."),
                gettext("Your mark is kept."),
            )
        return attempt, question, mark_form(question, attempt.fields)[0]


def state() -> State:
    found: State = current_app.extensions["practice"]
    return found


def selection() -> dict[str, list[str]]:
    """Return the topics and level that the student picked. They travel in the address, from page to page."""
    return {name: values for name in ("topics", "level") if any(values := request.args.getlist(name))}
