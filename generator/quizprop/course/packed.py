"""Where packed files are. They hold addresses and perhaps keys, so never under `out/`."""

from pathlib import Path

from quizprop.course.folders import Folders
from quizprop.course.output import Output

WAYS = ("moodle", "mail")


def packed_folder(folders: Folders, what: str, way: str) -> Path:
    return folders.keys / "packed" / f"{what}-{way}"


def remove_packed(output: Output, what: str) -> None:
    """Remove the packed `papers` or `feedback`, because they have changed since."""
    for folder in (packed_folder(output.folders, what, way) for way in WAYS):
        if files := [path for path in folder.rglob("*") if path.is_file()]:
            output.notes.append(f"{folder} is out of date, and is emptied: pack the {what} again.")
        for path in files:
            output.remove(path)
