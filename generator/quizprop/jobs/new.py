"""Start a template in a course. Nothing that exists is overwritten."""

import re
from pathlib import Path
from shutil import copyfile

from quizprop.course.course import Course
from quizprop.errors import QuizpropError
from quizprop.jobs.init import STARTERS
from quizprop.questions.bank import Bank, template_id


def new(name: str, kind: str = "computed", root: Path = Path()) -> list[Path]:
    """Write a working template of this kind; for a bundled id, a copy of its Markdown to reword."""
    id = template_id(name)
    id = id if "/" in id else f"course/{id}"
    if not re.fullmatch(r"[^\W_][\w-]{0,60}/[^\W_][\w-]{0,60}", id):
        raise QuizpropError(f"{name!r} cannot name a template.", "Use TOPIC/NAME, such as losses/hinge.")
    course = Course(root)
    bank = Bank(course)
    topic, _, stem = id.partition("/")
    path = course.templates / topic / stem.replace("-", "_")
    if id in bank.own_ids or path.with_suffix(".py").exists():
        raise QuizpropError(f"The course already has {id}, in {path.parent}.")
    sources = [bundled.prose_file] if (bundled := bank.bundled(id)) else sorted(STARTERS.glob(f"{kind}.*"))
    path.parent.mkdir(parents=True, exist_ok=True)
    return [copyfile(source, path.with_suffix(source.suffix)) for source in sources]
