"""The practice site, put together."""

from flask import Flask
from werkzeug.routing import BaseConverter

from quizprop.web.practice import drill, overview
from quizprop.web.practice.bank import PracticeBank
from quizprop.web.practice.form import echo, grid_shape
from quizprop.web.practice.progress import Progress
from quizprop.web.practice.state import State, selection
from quizprop.web.site import new_site

LEVELS = {1: "Basic", 2: "Standard", 3: "Hard"}


class Seed(BaseConverter):
    regex = "[A-Za-z0-9_-]{1,64}"


class TemplateId(BaseConverter):
    regex = "[^/]+/[^/]+"
    part_isolating = False


def practice_site(bank: PracticeBank, progress: Progress) -> Flask:
    """Make the app that asks questions from `bank` and records attempts in `progress`."""
    app = new_site(__package__)
    app.extensions["practice"] = State(bank, progress)
    app.url_map.converters.update(seed=Seed, template=TemplateId)
    app.jinja_env.globals.update(
        bank=bank, levels=LEVELS, selection=selection, echo=echo, grid_shape=grid_shape
    )
    app.register_blueprint(overview.pages)
    app.register_blueprint(drill.pages)
    return app
