"""The pages that ask a question and mark it. Keys appear only on the page of a submitted attempt."""

import random
import time
from collections.abc import Callable, Mapping
from typing import Any

from flask import Blueprint, abort, get_template_attribute, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quizprop.answers import Mark
from quizprop.answers.mark import earning
from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.questions.question import Question
from quizprop.render.browser.pieces import Listing
from quizprop.render.browser.prose import prose
from quizprop.web.practice.bank import new_seed, question_digest
from quizprop.web.practice.form import Problem, echo, mark_form
from quizprop.web.practice.mastery import candidates
from quizprop.web.practice.progress import Fields
from quizprop.web.practice.state import selection, state

pages = Blueprint("drill", __name__)

SELF_CREDITS = (0.0, 0.5, 1.0)  # what a student may give a part that has no automatic mark
UNSEEN_TRIES = 5  # draws in search of a question that was not just seen


@pages.get("/next")
def next_question() -> ResponseReturnValue:
    """Go to a question from the chosen topics and level, picked by the student's progress."""
    ids = state().bank.select(request.args.getlist("topics"), request.args.get("level", type=int))
    problem = QuizpropError(
        gettext("These topics have no question at this level."),
        gettext("Pick another level, or more topics."),
    )
    leaving = request.args.get("after", "")
    for id in candidates(ids, state().progress.results(), leaving, time.time(), random.Random()):
        try:
            return another(id)
        except QuizpropError as error:  # a broken template gives its turn to the next
            problem = error
    raise problem


@pages.get("/new/<template:id>")
def another(id: str) -> ResponseReturnValue:
    """Go to a new question from this template."""
    for _ in range(UNSEEN_TRIES):
        seed = new_seed()
        if not state().progress.has_seen(state().bank.question(id, seed), seed, time.time()):
            break
    return _redirect(".ask", id=id, seed=seed)


@pages.get("/q/<template:id>/<seed:seed>")
def ask(id: str, seed: str) -> str:
    return _question_page(state().bank.question(id, seed), seed, {}, {})


@pages.post("/q/<template:id>/<seed:seed>")
def submit(id: str, seed: str) -> ResponseReturnValue:
    """Mark and record the answers, or ask again if one cannot be read or the question has changed."""
    question = state().bank.question(id, seed)
    fields = {part.label: request.form.getlist(part.label) for part in question.parts}
    if request.form.get("question") != question_digest(question):
        return _question_page(question, seed, fields, {}, changed=True)
    marks, problems = mark_form(question, fields)
    if problems:
        return _question_page(question, seed, fields, problems)
    return _redirect(".marked", number=state().progress.record(question, seed, fields, marks, time.time()))


@pages.post("/echo/<template:id>/<seed:seed>/<label>")
def read_as(id: str, seed: str, label: str) -> str:
    """Give the HTML that shows how a part's inputs are read, while the student types."""
    parts = {part.label: part for part in state().bank.question(id, seed).parts}
    return prose(echo(parts.get(label) or abort(404), request.form.getlist(label)))


@pages.get("/attempt/<int(max=1000000000):number>")
def marked(number: int) -> str:
    """Show an attempt with its marks, keys and worked solution."""
    attempt, question, marks = state().load_attempt(number)
    self_marked = {label: attempt.credits[label] for label, mark in marks.items() if mark.verdict == "review"}
    marks |= {label: earning(credit, "") for label, credit in self_marked.items() if credit is not None}
    return render_template(
        "marked.html",
        question=question,
        attempt=attempt,
        marks=marks,
        self_marked=self_marked,
        earned=sum(part.points * marks[part.label].credit for part in question.parts),
        self_credits=SELF_CREDITS,
        listing=_listing(question, attempt.fields, {}, marks),
    )


@pages.post("/attempt/<int(max=1000000000):number>/<label>")
def self_mark(number: int, label: str) -> ResponseReturnValue:
    """Record the credit that the student gives a part which could not be marked automatically."""
    _, _, marks = state().load_attempt(number)
    credit = request.form.get("credit", type=float)
    if label not in marks or marks[label].verdict != "review" or credit is None or credit not in SELF_CREDITS:
        return render_template(
            "problem.html", message=gettext("That is not a mark that you can give yourself.")
        ), 400
    state().progress.self_mark(number, label, credit)
    return _redirect(".marked", number=number, _anchor=f"part-{label}")


def _redirect(endpoint: str, **values: Any) -> ResponseReturnValue:
    """Redirect to another page of the drill, keeping the chosen topics and level."""
    values |= selection()
    return redirect(url_for(endpoint, **values), 303)


def _question_page(
    question: Question, seed: str, fields: Fields, problems: dict[str, Problem], changed: bool = False
) -> str:
    return render_template(
        "ask.html",
        question=question,
        seed=seed,
        digest=question_digest(question),
        fields=fields,
        problems=problems,
        changed=changed,
        seen=state().progress.has_seen(question, seed, time.time()),
        listing=_listing(question, fields, problems, {}),
    )


def _listing(
    question: Question, fields: Fields, problems: Mapping[str, Problem], marks: Mapping[str, Mark]
) -> Listing:
    gap: Callable[..., str] = get_template_attribute("inputs.html", "gap")
    return Listing(
        question,
        lambda part: gap(part, fields.get(part.label, []), problems.get(part.label), marks.get(part.label)),
    )
