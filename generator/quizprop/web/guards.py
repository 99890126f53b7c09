"""The checks that keep a site local: other sites can neither send to it, read it nor frame it."""

import re

from flask import Flask, Response, abort, render_template, request

from quizprop.locale import gettext

MAX_REQUEST_BYTES = 1_000_000

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.I)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with "no-referrer", our own forms would send `Origin: null`
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask) -> None:
    """Make the app refuse requests that are foreign or too large, and send strict security headers."""
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES)
    app.before_request(_refuse_strangers)
    app.after_request(_add_headers)


def _refuse_strangers() -> tuple[str, int] | None:
    """Refuse a request for another host or from another site. None lets it through."""
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):  # a site can point its own name at this computer
        refusal = gettext("This server answers only to 127.0.0.1 and localhost.")
        abort(Response(f"{refusal}\n", 403, mimetype="text/plain"))
    origin = f"http://{host}"
    sender = request.headers.get("Sec-Fetch-Site", "none")
    if request.headers.get("Origin", origin) != origin or sender not in ("none", "same-origin"):
        # A link in an email is refused too, but the person who followed it can go on from our own page.
        onward = request.url if request.method == "GET" else None
        message = gettext("This request came from another site.")
        return render_template("problem.html", message=message, onward=onward), 403
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        abort(413)
    return None


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
