"""What grading an exam means for its make-ups: a part that the exam drops is dropped in them too."""

from msgspec.structs import replace

from quizprop.grading.entries import Drop, Undo
from quizprop.grading.logs import ANSWERS, DECISIONS, read_log
from quizprop.grading.papers import Papers
from quizprop.grading.records import Records
from quizprop.jobs.folders import Folders


def inherit_drops(folders: Folders, papers: Papers, records: Records) -> None:
    """Bring a make-up's log in step with its exam's drops. One that was undone in the make-up stays undone."""
    exam = folders.exam()
    if exam == folders or not exam.key_file.exists():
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
    make_ups = (folders.make_up(number) for number in folders.sittings() if number)
    return [make_up for make_up in make_ups if (make_up.keys / ANSWERS).exists()]
