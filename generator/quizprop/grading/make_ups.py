"""What grading an exam means for its make-ups: a part that the exam drops is dropped in them too."""

from msgspec.structs import replace

from quizprop.course.course import Course
from quizprop.grading.entries import Drop, Undo
from quizprop.grading.logs import read_log
from quizprop.grading.records import Records
from quizprop.grading.register import Register


def inherit_drops(register: Register) -> None:
    """Bring a make-up's log in step with its exam's drops. One that was undone in the make-up stays undone."""
    folders, papers, records = register.folders, register.papers, register.records
    exam = Course(folders.root).assessment_of(folders).main
    if exam == folders:
        return
    decisions = Records(read_log(exam.decisions_log) if exam.decisions_log.exists() else ()).decisions()
    drops = (drop for drop in decisions if isinstance(drop, Drop))
    dropped = {drop.id: drop for drop in drops if set(drop.dropped) <= set(papers.part_ids)}
    inherited = {e.read_from: e for e in records.entries.values() if isinstance(e, Drop) and e.read_from}
    for id in sorted(dropped.keys() - inherited.keys()):
        own = dropped[id]
        drop = Drop(part=own.part, parts=own.parts, papers=[papers.key.papers[0].id], reason=own.reason)
        records.add(replace(drop, source=exam.name, read_from=id))
    lifted = [
        drop.id for id, drop in inherited.items() if id not in dropped and drop.id not in records.undone
    ]
    if lifted:
        records.add(Undo(entries=lifted, reason=f"No longer dropped in {exam.name}."))
