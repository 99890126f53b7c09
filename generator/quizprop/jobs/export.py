"""Export a saved quiz or exam to Moodle or Canvas."""

from dataclasses import dataclass
from pathlib import Path

from quizprop.course.course import Course
from quizprop.course.folders import EXPORT_FILES
from quizprop.course.output import writing
from quizprop.errors import QuizpropError
from quizprop.papers.key import Key, load_key
from quizprop.platforms.pools import Change, Share
from quizprop.workers import Workers

VARIANTS_PER_PAPER = 6  # exporting this many is as much work as printing one


@dataclass
class Exported:
    """What `export` wrote."""

    path: Path  # moodle.xml or canvas.zip
    variants: int
    changes: list[Change]  # the parts that the platform asks or marks in another way than the paper
    notes: list[str]
    backup: Path | None = None  # moodle.mbz, which restores as a ready quiz


def export(name: str, to: str, *, root: Path | str = Path()) -> Exported:
    """Write a platform's import files, in which each paper that is not withdrawn is a variant of each question."""
    build = _BUILDERS.get(to.strip().lower())
    if not build:
        raise QuizpropError(f"Cannot export to {to!r}.", "Use moodle or canvas.")
    folders = Course(root).sitting(name)
    key = load_key(folders)
    variants = sum(not paper.withdrawn for paper in key.papers)
    if not variants:
        raise QuizpropError(f"Every paper of {name!r} is withdrawn, so there is nothing to export.")
    with Workers(variants // VARIANTS_PER_PAPER) as workers:
        files, changes = build(key, workers.map)
    with writing(folders) as output:
        for file, content in files.items():
            output.write(folders.keys / file, content)
    path, *backup = (folders.keys / file for file in files)
    return Exported(path, variants, changes, output.notes, *backup)


def _for_moodle(key: Key, share: Share) -> tuple[dict[str, bytes], list[Change]]:
    from quizprop.platforms.moodle import moodle_xml
    from quizprop.platforms.moodle_backup import moodle_backup
    from quizprop.platforms.moodle_bank import question_bank

    bank = question_bank(key, share)
    files = {
        EXPORT_FILES["moodle"]: moodle_xml(bank),
        EXPORT_FILES["moodle backup"]: moodle_backup(bank, key.settings),
    }
    return files, bank.changes


def _for_canvas(key: Key, share: Share) -> tuple[dict[str, bytes], list[Change]]:
    from quizprop.platforms.canvas import canvas_zip

    package, changes = canvas_zip(key, share)
    return {EXPORT_FILES["canvas"]: package}, changes


_BUILDERS = {"moodle": _for_moodle, "canvas": _for_canvas}
