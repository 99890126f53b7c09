"""The marking desk's routes. They show keys, so each needs the token in the link that `mark` prints."""

import secrets
from functools import partial
from itertools import groupby

import msgspec
from flask import Flask, Response, abort, render_template, request, url_for

from quizprop.errors import QuizpropError, counted
from quizprop.grading.points import show_points
from quizprop.grading.scores import ScriptScore
from quizprop.jobs.mark import Desk
from quizprop.locale import ENGLISH, gettext, using
from quizprop.reports.own_crops import OwnCrops
from quizprop.web.desk.answers import readings
from quizprop.web.desk.appeal import Ticket, histories
from quizprop.web.desk.arrays import differing, entries_of
from quizprop.web.desk.finding import list_id, listed_scripts, sat_by_others
from quizprop.web.desk.pictures import jpeg, serve_pictures
from quizprop.web.desk.points import keyed_criteria
from quizprop.web.desk.remarks import earlier_remarks
from quizprop.web.desk.screens import screen
from quizprop.web.desk.session import Session
from quizprop.web.desk.steps import Outcome, Reply, Step
from quizprop.web.site import new_site

_FOR_STUDENTS = ("appeal", "appeal_crop")


def desk_site(desk: Desk) -> Flask:
    """Make the app through which a marker works at this desk.

    The marker's pages share pieces with the appeal page, and stay English whatever language that is in.
    """
    app = new_site(__package__)
    ticket = Ticket()
    _require_token(app, ticket)
    app.jinja_env.filters.update(points=show_points, counted=counted)
    app.jinja_env.globals.update(
        criteria=keyed_criteria,
        differing=differing,
        entries_of=entries_of,
        is_absent=lambda tally: tally.score.id.student in desk.absences,
        list_id=list_id,
        readings=partial(readings, desk),
        remarks=partial(earlier_remarks, desk),
        sat_by_others=partial(sat_by_others, desk),
    )
    serve_pictures(app, desk)
    session = Session(desk)
    last_reply: dict[str, bytes] = {}  # a step that is sent again, its reply lost, is not carried out twice

    @app.get("/")
    @using(ENGLISH)
    def page() -> str:
        return render_template("desk.html", name=desk.folders.name)

    @app.post("/step")
    @using(ENGLISH)
    def take_step() -> Response:
        try:
            step = msgspec.json.decode(request.get_data(), type=Step)
        except (msgspec.DecodeError, UnicodeDecodeError):
            abort(400)
        if (body := last_reply.get(step.id)) is None:
            try:
                with desk.open():
                    if step.key == "look" and step.version == desk.version:
                        return Response(status=204)
                    body = msgspec.json.encode(_reply(session, ticket, step))
            except (QuizpropError, OSError) as error:  # the page keeps the step, and tries again
                return Response(str(error), 503, mimetype="text/plain")
            last_reply.clear()
            last_reply[step.id] = body
        return Response(body, mimetype="application/json")

    @app.get("/matches")
    @using(ENGLISH)
    def matches() -> str:
        with desk.open():
            text = request.args.get("text", "")
            return render_template("matches.html", found=listed_scripts(desk, text) if text else [])

    def appealed() -> ScriptScore:
        tally = desk.tallies.get(ticket.script)
        if not tally or tally.score.dispute:
            abort(404)
        return tally.score

    @app.get("/appeal/crop")
    def appeal_crop() -> Response:
        with desk.open():
            return jpeg(OwnCrops(desk.scans).picture(appealed(), request.args.get("part", "")))

    @app.get("/appeal")
    def appeal() -> str:
        with desk.open():
            score = appealed()
            return render_template(
                "appeal.html",
                title=desk.papers.key.settings.title,
                script=score,
                questions=[list(scores) for _, scores in groupby(score.parts, lambda s: s.question.slot)],
                histories=histories(desk, score.id),
                crops=OwnCrops(desk.scans).stamps(score),
            )

    return app


def start_path(app: Flask) -> str:
    """Give the path of the desk's link, with its token."""
    return f"/?token={app.config['TOKEN']}"


def _reply(session: Session, ticket: Ticket, step: Step) -> Reply:
    """Carry out a step, and draw the screen that it leads to."""
    desk, refusal, link = session.desk, "", ""
    try:
        outcome = session.take(step)
    except QuizpropError as error:
        outcome, refusal = Outcome(session.nearest(step.place)), f"{error.message} {error.hint}".strip()
    if outcome.appeal:
        ticket.issue(outcome.place.script)
        link = url_for("appeal")
    return Reply(outcome.place, desk.key_digest, desk.version, screen(desk, outcome, link), refusal, link)


def _require_token(app: Flask, ticket: Ticket) -> None:
    """Refuse every request that lacks a random token: the ticket's for an appeal page, or else the desk's.

    The token is in each address, not in a cookie, which every other port of this computer would get.
    """
    token = app.config["TOKEN"] = secrets.token_urlsafe(32)

    def is_open(endpoint: str | None) -> bool:
        return endpoint in ("static", "shared.static")  # the package's own styles and scripts

    def token_for(endpoint: str | None) -> str:
        return ticket.token if endpoint in _FOR_STUDENTS else token

    @app.before_request
    def refuse_without_token() -> tuple[str, int] | None:
        given = request.args.get("token", "").encode(errors="replace")
        if is_open(request.endpoint) or secrets.compare_digest(given, token_for(request.endpoint).encode()):
            return None
        if request.endpoint in _FOR_STUDENTS:
            message, hint = (
                gettext("This page is no longer open."),
                gettext("Ask the teacher to open it again."),
            )
        else:
            message = gettext("This link does not open the desk.")
            hint = gettext(
                "The desk has a new link each time it starts. Open the one that `quizprop mark` printed last."
            )
        return render_template("problem.html", message=message, hint=hint), 403

    @app.url_defaults
    def add_token(endpoint: str, values: dict[str, str]) -> None:
        if not is_open(endpoint):
            values["token"] = token_for(endpoint)

    @app.after_request
    def keep_out_of_caches(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        return response
