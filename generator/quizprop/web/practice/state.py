"""What every page of the site works with."""

from flask import current_app, request
from msgspec import Struct

from quizprop.web.practice.bank import PracticeBank
from quizprop.web.practice.progress import Progress


class State(Struct):
    bank: PracticeBank
    progress: Progress


def state() -> State:
    found: State = current_app.extensions["practice"]
    return found


def selection() -> dict[str, list[str]]:
    """Return the topics and level that the student picked. They travel in the address, from page to page."""
    return {name: values for name in ("topics", "level") if any(values := request.args.getlist(name))}
