"""Export a saved quiz or exam to Moodle or Canvas."""

from dataclasses import dataclass
from pathlib import Path

from quizprop.course.course import Course
from quizprop.course.folders import EXPORT_FILES
from quizprop.course.output import writing
from quizprop.errors import QuizpropError
from quizprop.papers.key import load_key
from quizprop.platforms.pools import Change
from quizprop.workers import Workers

VARIANTS_PER_PAPER = 6  # exporting this many is as much work as printing one


@dataclass
class Exported:
    path: Path
    variants: int
    changes: list[Change]  # the parts that the platform asks or marks in another way than the paper
    notes: list[str]


def export(name: str, to: str, *, root: Path | str = Path()) -> Exported:
    """Write a platform's import file, in which each paper that is not withdrawn is a variant of each question."""
    platform = to.strip().lower()
    if platform not in EXPORT_FILES:
        raise QuizpropError(f"Cannot export to {to!r}.", "Use moodle or canvas.")
    folders = Course(root).sitting(name)
    key = load_key(folders)
    variants = sum(not paper.withdrawn for paper in key.papers)
    if not variants:
        raise QuizpropError(f"Every paper of {name!r} is withdrawn, so there is nothing to export.")
    if platform == "moodle":
        from quizprop.platforms.moodle import moodle_xml as build
    else:
        from quizprop.platforms.canvas import canvas_zip as build
    with Workers(variants // VARIANTS_PER_PAPER) as workers:
        content, changes = build(key, workers.map)
    path = folders.keys / EXPORT_FILES[platform]
    with writing(folders) as output:
        output.write(path, content)
    return Exported(next(iter(output.written), path), variants, changes, output.notes)
