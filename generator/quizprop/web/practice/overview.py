"""The pages around the drill: the topics, the bank, progress and the weak spots' worksheet."""

from contextlib import suppress

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from quizprop.errors import QuizpropError
from quizprop.locale import translated
from quizprop.questions.question import Question
from quizprop.web.practice.bank import new_seed
from quizprop.web.practice.mastery import Standing, mean_mastery, standings, weak_spots
from quizprop.web.practice.progress import MistakeMade, Worksheet
from quizprop.web.practice.state import state
from quizprop.web.practice.worksheet import MAX_TEMPLATES, worksheet_pdf

pages = Blueprint("overview", __name__)

LISTED = 6  # mistakes, and recent questions


@pages.get("/")
def home() -> str:
    return render_template("home.html", mastery=_by_topic(standings(state().progress.results())))


@pages.get("/bank")
@pages.get("/bank/<topic>")
def browse(topic: str = "") -> str:
    topics = state().bank.topics
    topic = topic or next(iter(topics), "")
    seed = new_seed()
    examples = {id: _example(id, seed) for id in topics.get(topic) or abort(404)}
    known = standings(state().progress.results())
    return render_template("bank.html", topic=topic, seed=seed, examples=examples, known=known)


@pages.get("/progress")
def progress() -> str:
    offered, record = state().bank.front_matter, state().progress
    results = [result for result in record.results() if result.template in offered]
    known = standings(results)
    weak = _weak(known)
    mistakes = [mistake for mistake in record.mistakes() if mistake.template in offered][:LISTED]
    return render_template(
        "progress.html",
        answered=len(results),
        recent=results[::-1][:LISTED],
        known=known,
        overall=mean_mastery(list(offered), known),
        mastery=_by_topic(known),
        weak=weak,
        mistakes=[(mistake, _explanation(mistake)) for mistake in mistakes],
        sheet=_current_worksheet(weak),
        file=record.path,
    )


@pages.get("/weak-spots/<seed:seed>/<any(worksheet, solutions):sheet>.pdf")
def worksheet(seed: str, sheet: str) -> Response:
    """Send a worksheet or its solutions. A downloaded worksheet becomes the one that Progress links to."""
    ids = request.args.getlist("on")
    pdf = worksheet_pdf(state().bank, ids, seed, sheet == "solutions")
    if sheet == "worksheet":
        state().progress.keep_worksheet(Worksheet(seed, ids))
    download = f'attachment; filename="weak-spots-{seed}-{sheet}.pdf"'
    return Response(pdf, mimetype="application/pdf", headers={"Content-Disposition": download})


@pages.post("/weak-spots")
def new_worksheet() -> ResponseReturnValue:
    if weak := _weak(standings(state().progress.results())):
        state().progress.keep_worksheet(Worksheet(new_seed(), weak))
    return redirect(url_for(".progress", _anchor="weak-spots"), 303)


def _current_worksheet(weak: list[str]) -> Worksheet:
    """Choose the worksheet to link to. Neither a reload nor more practice changes one that was downloaded."""
    record = state().progress
    kept = record.worksheet()
    # Progress is shared between courses, so the kept one may be on templates that this one lacks.
    if kept and all(id in state().bank.front_matter for id in kept.templates):
        return kept
    return Worksheet(record.latest_seed(), weak)


def _explanation(mistake: MistakeMade) -> str:
    """Explain a mistake in the current language, by marking its attempt again. Failing that, use the saved words."""
    with suppress(QuizpropError):
        _, _, marks = state().load_attempt(mistake.attempt)
        for mark in marks.values():
            if mark.mistake == mistake.id:
                return translated(mark.reason)
    return mistake.explanation


def _weak(known: dict[str, Standing]) -> list[str]:
    return weak_spots(list(state().bank.front_matter), known)[:MAX_TEMPLATES]


def _by_topic(known: dict[str, Standing]) -> dict[str, tuple[float, int]]:
    """Give each topic's mastery, and how many of its templates have been tried."""
    topics = state().bank.topics
    return {topic: (mean_mastery(ids, known), len(known.keys() & ids)) for topic, ids in topics.items()}


def _example(id: str, seed: str) -> Question | str:
    """Draw a question, or say why the template cannot be drawn."""
    try:
        return state().bank.question(id, seed)
    except QuizpropError as error:
        return error.message
