"""What a key remembers of each question of its exam file. Grading reads it, so it loads no template code."""

from typing import Any

from msgspec import Struct


class Terms(Struct, frozen=True, omit_defaults=True):
    """What the exam file says of a question, where its print cannot tell that from a change of its template."""

    points: float | None = None
    pin: dict[str, Any] = {}
    redraw: int = 0
    parts: list[str] = []  # names or letters, as the exam file has them
    model: str = ""  # the file, as the exam file names it
    network: str = ""  # that model as code, so that the exam outlives the file
    input: str | int | list[int] = ""  # the shape of its input, as the exam file gives it
