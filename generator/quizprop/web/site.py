"""The Flask app that each site starts from: guards, shared layouts and styles, error pages."""

from string import ascii_uppercase

from flask import Blueprint, Flask, render_template
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from quizprop.answers.inputs import Input, Line
from quizprop.errors import QuizpropError
from quizprop.locale import gettext, ngettext, translated
from quizprop.render import wording
from quizprop.reports.verdicts import verdict_name
from quizprop.web.guards import guard
from quizprop.web.prose import prose, shown_key


def new_site(package: str) -> Flask:
    """Make a guarded app for a package. Its own `layouts/` come first, and shared files are under /shared."""
    app = Flask(package, template_folder="layouts")
    app.register_blueprint(
        Blueprint(
            "shared", __name__, template_folder="layouts", static_folder="static", static_url_path="/shared"
        )
    )
    guard(app)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(
        prose=prose,
        shown_key=shown_key,
        verdict_name=verdict_name,
        amount=wording.amount,
        topic_title=wording.topic_title,
    )
    app.jinja_env.tests.update(long_line=_is_long_line)
    app.jinja_env.globals.update(letters=ascii_uppercase)  # of options
    # These return plain text, which Jinja escapes whole: neither a translation nor a value can add HTML.
    app.jinja_env.globals.update(gettext=gettext, ngettext=ngettext, translated=translated)
    app.register_error_handler(QuizpropError, _error_page)
    app.register_error_handler(HTTPException, _status_page)
    return app


def _is_long_line(input: Input) -> bool:
    """Say whether an input is a line that needs a wide box, as code and formulas do."""
    return isinstance(input, Line) and input.length >= 30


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
