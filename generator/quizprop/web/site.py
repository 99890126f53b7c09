"""The Flask app that each site starts from: guards, shared layouts and styles, error pages."""

from flask import Blueprint, Flask, render_template
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from quizprop.errors import QuizpropError, counted
from quizprop.render import wording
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
        amount=wording.amount,
        counted=counted,
        topic_title=wording.topic_title,
    )
    app.jinja_env.globals.update(wording=wording)
    app.register_error_handler(QuizpropError, _explain)
    app.register_error_handler(HTTPException, _explain_status)
    return app


def _explain(error: QuizpropError) -> tuple[str, int]:
    return render_template("problem.html", message=error.message, hint=error.hint), 422


def _explain_status(error: HTTPException) -> tuple[str, int]:
    return render_template("problem.html", message=error.name, hint=error.description), error.code or 500
