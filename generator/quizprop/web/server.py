"""Serving a site to this computer alone."""

import errno
import logging
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextvars import copy_context
from typing import cast
from wsgiref.types import WSGIApplication

from flask import Flask
from waitress.server import BaseWSGIServer, create_server

from quizprop.errors import QuizpropError
from quizprop.web.guards import MAX_REQUEST_BYTES

LOOPBACK = "127.0.0.1"


def listen(app: Flask, port: int) -> BaseWSGIServer:
    """Bind a server to a loopback port, without running it yet. Port 0 takes any free one."""
    try:
        # Waitress would bind with SO_REUSEADDR, which on Windows shares a busy port without a word.
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        problem = "is already in use, perhaps by another quizprop" if busy else "is not open to this user"
        raise QuizpropError(
            f"Port {port} {problem}.", "Choose another with --port, or use --port 0 for any free one."
        ) from None
    # One person uses a site, so requests take turns: neither Typst nor a template need be thread-safe.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        _in_current_language(app),
        sockets=[listener],
        threads=1,
        max_request_body_size=2 * MAX_REQUEST_BYTES,
        ident="quizprop",
    )
    return cast(BaseWSGIServer, server)


def _in_current_language(app: WSGIApplication) -> WSGIApplication:
    """Make the app answer in the language that is current now. The server's thread would start in English."""
    context = copy_context()
    return lambda environ, start_response: context.copy().run(app, environ, start_response)


def address(server: BaseWSGIServer) -> str:
    return f"http://{LOOPBACK}:{cast(socket.socket, server.socket).getsockname()[1]}"


def serve(app: Flask, port: int, announce: Callable[[str], None], browser: bool, path: str = "/") -> None:
    """Serve the app until Ctrl+C. `announce` is given the link once it works."""
    server = listen(app, port)
    link = address(server) + path
    announce(link)
    if browser:  # in a thread, since a terminal browser does not return until it is closed
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    server.run()
