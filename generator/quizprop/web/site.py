"""The Flask app that each site starts from: guards, shared layouts and styles, error pages."""

from flask import Blueprint, Flask, render_template
from werkzeug.exceptions import HTTPException

from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.render import wording
from quizprop.render.browser.pieces import JINJA_OPTIONS, LAYOUTS, STATIC, equip
from quizprop.render.browser.prose import shown_key
from quizprop.reports.verdicts import verdict_name
from quizprop.web.guards import guard


def new_site(package: str) -> Flask:
    """Make a guarded app for a package. Its own `layouts/` come first, and shared files are under /shared."""
    app = Flask(package, template_folder="layouts")
    app.register_blueprint(Blueprint("site", __name__, template_folder="layouts"))
    app.register_blueprint(
        Blueprint(
            "shared", __name__, template_folder=LAYOUTS, static_folder=STATIC, static_url_path="/shared"
        )
    )
    guard(app)
    app.jinja_options = {**JINJA_OPTIONS}
    equip(app.jinja_env)
    app.jinja_env.filters.update(
        shown_key=shown_key, verdict_name=verdict_name, topic_title=wording.topic_title
    )
    app.register_error_handler(QuizpropError, _error_page)
    app.register_error_handler(HTTPException, _status_page)
    return app


def _error_page(error: QuizpropError) -> tuple[str, int]:
    return render_template("problem.html", message=error.message, hint=error.hint), 422


def _status_page(error: HTTPException) -> tuple[str, int]:
    """Explain an HTTP status in our own words, since Werkzeug's are only in English."""
    status = error.code or 500
    if status == 404:
        message = gettext("There is no such page.")
    elif status == 413:
        message = gettext("What was sent is too long.")
    elif status < 500:
        message = gettext("This request cannot be carried out.")
    else:
        message = gettext("Something went wrong. The terminal in which quizprop runs has the details.")
    return render_template("problem.html", message=message), status
