"""Start a course folder. Nothing that exists is overwritten."""

from pathlib import Path
from shutil import copyfile

from quizprop.course.course import Course

STARTERS = Path(__file__).with_name("starters")
_COURSE_FILES = {
    "course.toml": "course.toml",
    "midterm.toml": "midterm.toml",
    "roster.csv": "roster.csv",
    ".gitignore": "gitignore",
}


def init(root: Path = Path()) -> list[Path]:
    """Write the files of a new course that are missing, and return them."""
    Course(root).templates.mkdir(parents=True, exist_ok=True)
    missing = {root / name: starter for name, starter in _COURSE_FILES.items() if not (root / name).exists()}
    return [copyfile(STARTERS / starter, path) for path, starter in missing.items()]
