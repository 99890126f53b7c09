"""The practice site, put together."""

from functools import partial

from flask import Flask
from werkzeug.routing import BaseConverter

from quizprop.locale import gettext
from quizprop.render.wording import topic_title
from quizprop.web.practice import drill, overview
from quizprop.web.practice.bank import PracticeBank
from quizprop.web.practice.form import echo, has_echo, shows_reason
from quizprop.web.practice.progress import Progress
from quizprop.web.practice.state import State, selection
from quizprop.web.site import new_site


class Seed(BaseConverter):
    regex = "[A-Za-z0-9_-]{1,64}"


class TemplateId(BaseConverter):
    regex = "[^/]+/[^/]+"
    part_isolating = False


def level_names() -> dict[int, str]:
    return {1: gettext("Basic"), 2: gettext("Standard"), 3: gettext("Hard")}


def practice_site(bank: PracticeBank, progress: Progress) -> Flask:
    """Make the app that asks questions from `bank` and records attempts in `progress`."""
    app = new_site(__package__)
    app.extensions["practice"] = State(bank, progress)
    app.url_map.converters.update(seed=Seed, template=TemplateId)
    app.jinja_env.filters.update(topic_title=partial(topic_title, names=bank.topic_names))
    app.jinja_env.globals.update(
        bank=bank,
        level_names=level_names,
        selection=selection,
        echo=echo,
        has_echo=has_echo,
        shows_reason=shows_reason,
    )
    app.register_blueprint(overview.pages)
    app.register_blueprint(drill.pages)
    return app
