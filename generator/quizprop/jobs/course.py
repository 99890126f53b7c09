"""Starting a course folder, and a template in it. Nothing that exists is overwritten."""

import re
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.questions.bank import Bank, template_id

STARTERS = Path(__file__).with_name("starters")
_COURSE_FILES = {
    "course.toml": "course.toml",
    "midterm.toml": "midterm.toml",
    "roster.csv": "roster.csv",
    ".gitignore": "gitignore",
}


def init(root: Path = Path()) -> list[Path]:
    """Returns the files that were missing."""
    (root / "templates").mkdir(parents=True, exist_ok=True)
    missing = {root / name: starter for name, starter in _COURSE_FILES.items() if not (root / name).exists()}
    return [_copy(STARTERS / starter, path) for path, starter in missing.items()]


def new(name: str, kind: str = "computed", root: Path = Path()) -> list[Path]:
    """A working template of this kind; for a bundled id, a copy of its Markdown to reword."""
    id = template_id(name)
    id = id if "/" in id else f"course/{id}"
    if not re.fullmatch(r"[^\W_][\w-]{0,60}/[^\W_][\w-]{0,60}", id):
        raise QuizpropError(f"{name!r} cannot name a template.", "Use TOPIC/NAME, such as losses/hinge.")
    topic, _, stem = id.partition("/")
    path = root / "templates" / topic / stem.replace("-", "_")
    bank = Bank(root)
    if id in bank.own_ids or path.with_suffix(".py").exists():
        raise QuizpropError(f"The course already has {id}, in {path.parent}.")
    sources = [bank.template(id).prose_file] if id in bank.ids else sorted(STARTERS.glob(f"{kind}.*"))
    return [_copy(source, path.with_suffix(source.suffix)) for source in sources]


def _copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(source.read_bytes())
    return target
