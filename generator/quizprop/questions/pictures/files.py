"""Reading a picture's file, whatever its name says that it is."""

import hashlib
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.questions.figures import Picture
from quizprop.questions.pictures.drawings import clean_drawing
from quizprop.questions.pictures.pixels import clean_pixels
from quizprop.questions.pictures.sizes import Size

MAX_BYTES = 25_000_000


def read_picture(file: Path, room: Size | None, alt: str) -> Picture:
    """Read a PNG, JPEG or SVG file, and keep only what it shows."""
    if file.stat().st_size > MAX_BYTES:
        raise QuizpropError(f"is larger than the limit of {MAX_BYTES // 10**6} MB", "Save a smaller copy.")
    source = file.read_bytes()
    if source.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        format, data, size = clean_pixels(source, room)
    elif b"<svg" in source or b":svg" in source:
        format, (data, size) = "svg", clean_drawing(source, room)
    else:
        raise QuizpropError(
            "is not a PNG, JPEG or SVG file", "Export it as one of these; renaming is not enough."
        )
    # The id is of the file and not of its cleaned bytes, which another version of Pillow may change.
    id = hashlib.sha256(source + repr(tuple(size)).encode()).hexdigest()[:16]
    return Picture(id, format, *size, alt).holding(data)
