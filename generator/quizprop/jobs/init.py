"""Start a course folder. Nothing that exists is overwritten."""

from pathlib import Path
from string import Template

from quizprop.course.course import Course
from quizprop.errors import QuizpropError
from quizprop.questions.bank import Bank

STARTERS = Path(__file__).with_name("starters")
_COURSE_FILES = {
    "course.toml": "course.toml",
    "midterm.toml": "midterm.toml",
    "roster.csv": "roster.csv",
    ".gitignore": "gitignore",
}


def init(root: Path = Path(), framework: str | None = None) -> list[Path]:
    """Write the files of a new course that are missing, and return them."""
    course = Course(root)
    chosen = Bank(course, framework).framework
    if course.settings_file.exists() and chosen is not (ours := Bank(course).framework):
        raise QuizpropError(
            f"{course.settings_file} is there already, and its course uses {ours}.",
            f'To change that, put framework = "{chosen.id}" at its top.',
        )
    course.templates.mkdir(parents=True, exist_ok=True)
    missing = {root / name: starter for name, starter in _COURSE_FILES.items() if not (root / name).exists()}
    for path, starter in missing.items():
        text = Template((STARTERS / starter).read_text(encoding="utf-8")).substitute(framework=chosen.id)
        path.write_text(text, encoding="utf-8")
    return list(missing)
