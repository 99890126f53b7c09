"""What grading an exam means for its make-ups: a part that the exam drops is dropped in them too."""

import re
from pathlib import Path

from msgspec.structs import replace

from quizprop.course.folders import Folders
from quizprop.grading.entries import Drop, Undo
from quizprop.grading.logs import ANSWERS, DECISIONS, read_log
from quizprop.grading.records import Records
from quizprop.papers.index import Papers

_MAKE_UP = re.compile(r"-makeup(-\d+)?$", re.IGNORECASE)
_OFFSHOOT = re.compile(r"-(makeup(-\d+)?|old-\d+)$", re.IGNORECASE)


def inherit_drops(folders: Folders, papers: Papers, records: Records) -> None:
    """Bring a make-up's log in step with its exam's drops. One that was undone in the make-up stays undone."""
    relatives = _of_one_seed(folders) if _MAKE_UP.search(folders.name) else []
    if not (exam := next((one for one in relatives if not _OFFSHOOT.search(one.name)), None)):
        return
    log = exam.keys / DECISIONS
    decisions = Records(read_log(log) if log.exists() else ()).decisions()
    dropped = {drop.id: drop for drop in decisions if isinstance(drop, Drop) and drop.part in papers.part_ids}
    inherited = {e.read_from: e for e in records.entries.values() if isinstance(e, Drop) and e.read_from}
    for id in sorted(dropped.keys() - inherited.keys()):
        drop = Drop(part=dropped[id].part, papers=[papers.key.papers[0].id], reason=dropped[id].reason)
        records.add(replace(drop, source=exam.name, read_from=id))
    if lifted := [
        drop.id for id, drop in inherited.items() if id not in dropped and drop.id not in records.undone
    ]:
        records.add(Undo(entries=lifted, reason=f"No longer dropped in {exam.name}."))


def graded_make_ups(folders: Folders) -> list[Folders]:
    """The exam's make-ups that have answers on record."""
    relatives = [] if _OFFSHOOT.search(folders.name) else _of_one_seed(folders)
    return [one for one in relatives if _MAKE_UP.search(one.name) and (one.keys / ANSWERS).exists()]


def _of_one_seed(folders: Folders) -> list[Folders]:
    """An exam and its make-ups share their seed, whatever their folders have been renamed to."""
    seed, key_files = _seed(folders.key_file), sorted(folders.keys.parent.glob("*/key.json"))
    return [Folders(path.parent.name, folders.root) for path in key_files if seed and _seed(path) == seed]


def _seed(key_file: Path) -> bytes:
    """From the top of the file, since a whole key takes long to read."""
    with key_file.open("rb") as file:
        match = re.search(rb'"seed":\s*"([^"]*)"', file.read(1000))
    return match[1] if match else b""
