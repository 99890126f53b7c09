"""Finding a file that students will see, which must be inside the course folder."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from quizprop.course.folders import KEYS
from quizprop.errors import QuizpropError, did_you_mean

_ADDRESS = re.compile(r"[a-z][a-z\d+.-]+:|[/\\]{2}", re.I)  # one letter before the colon is a drive
_COPY_IT = "Save a copy in the course folder, and give its path."


def find_file(typed: str, folder: Path, root: Path) -> Path:
    """The file that a path means, from `folder` or else from the course's `root`.

    An error's message goes on from the file's name, as in "does not exist".
    """
    if _ADDRESS.match(typed):
        raise QuizpropError("is an address, and nothing is fetched", _COPY_IT)
    root = root.resolve()
    unescaped = re.sub(r"\\([_() ])", r"\1", unquote(typed))
    spellings = [re.sub(r"[\\\0]", "/", path.strip()) for path in (typed, unescaped)]
    spellings += [unicodedata.normalize("NFD", path) for path in spellings]  # as macOS names files
    paths = [
        Path(os.path.realpath(start / path)) for start in (folder, root) for path in dict.fromkeys(spellings)
    ]
    inside = [path for path in paths if path.is_relative_to(root)]
    found = next((path for path in inside if path.is_file()), None)
    if found is None and (not inside or any(path.is_file() for path in paths)):
        raise QuizpropError("is outside the course folder", _COPY_IT)
    if found is None:
        near = next(filter(None, map(_near_miss, inside)), "")
        raise QuizpropError(
            "does not exist", near or "Give its path from this file's folder, or from the course's."
        )
    in_keys = KEYS in map(str.casefold, found.relative_to(root).parts)
    if in_keys or found.is_relative_to((root / KEYS).resolve()):
        raise QuizpropError(f"is in {KEYS}/, which students must not see", "Keep it in another folder.")
    return found


def _near_miss(path: Path) -> str:
    """A hint for the first name in a path that does not exist, be it a folder's or the file's."""
    missing = next((step for step in (path, *path.parents) if step.parent.is_dir()), path)
    return did_you_mean(missing.name, (other.name for other in missing.parent.iterdir()))
