"""What the teacher should be told about a class's scores."""

from collections import Counter
from collections.abc import Container, Iterator

from quizprop.errors import excerpt, some
from quizprop.grading.entries import Override, ScriptId
from quizprop.grading.points import show_points
from quizprop.grading.records import Records
from quizprop.grading.register import Register
from quizprop.grading.scores import ScriptScore
from quizprop.grading.swaps import Swap


def script_problems(scripts: list[ScriptScore], register: Register) -> Iterator[str]:
    """Conflicts, doubts about whose a script is, parts not entered, and decisions that need a second look."""
    records, marked = register.records, {script.id for script in scripts}
    for id in records.script_ids():
        if id not in marked:
            yield f"The answers of {id} are on record, but the key has no such paper."
    for script in scripts:
        for score in script.parts:
            if score.conflict and score.is_open:
                yield f"Conflict in {score.id} of {script.id}, {excerpt(score.answer or '')}. {score.reason}"
    yield from _unclear_owners(scripts, has_roster=bool(register.people.roster))
    yield from _unentered(scripts)
    if records.decided_parts:
        yield from _decision_trouble(scripts, records)
        yield from _lowered_by_decisions(scripts)


def swap_problems(swaps: list[Swap], held: Container[ScriptId]) -> Iterator[str]:
    """Scripts that fit another paper. The totals of those that are `held` wait for a marker."""
    for swap in swaps:
        problem = (
            f"The answers of {swap.script} fit paper {swap.fits} far better: {swap.right_there} right against "
            f"{swap.right_here}. Check the code on the script."
        )
        if swap.script in held:
            problem += (
                " Its total is provisional until the code or id is corrected, "
                "or it has an --override with a --note."
            )
        yield problem


def _unclear_owners(scripts: list[ScriptScore], has_roster: bool) -> Iterator[str]:
    for script in scripts:
        if script.dispute:
            yield (
                f"The script of {script.id} may be somebody else's: {script.dispute}. "
                "Its total is provisional until that is corrected."
            )
    for student, count in Counter(script.id.student for script in scripts).items():
        if student and count > 1:
            yield f"{student} has scripts on {count} papers."
    if has_roster and (nameless := [script.id.paper for script in scripts if not script.id.student]):
        yield f"No student is named on paper {some(nameless)}. Give the id in the sheet, or with @ at the desk."


def _unentered(scripts: list[ScriptScore]) -> list[str]:
    gaps = [
        (script.id, s.id)
        for script in scripts
        if script.provisional
        for s in script.parts
        if s.verdict == "not entered"
    ]
    if not gaps:
        return []
    students, parts = (list(dict.fromkeys(map(str, column))) for column in zip(*gaps, strict=True))
    return [
        f"Not entered yet: {some(parts)}, for {some(students, 5)}. "
        "Type / where a student left a part blank, and points such as #4 for a written answer."
    ]


def _lowered_by_decisions(scripts: list[ScriptScore]) -> list[str]:
    """Decisions that give less than the key does: a penalty, or points from before the key was corrected."""
    lowered = {
        decision.id: (decision, score.otherwise)
        for script in scripts
        for score in script.parts
        for decision in score.decisions
        if score.points is not None and score.points < score.otherwise
    }
    return [
        f"Decision {id} ({decision}) gives less than the {show_points(earns)} that the answer now earns "
        f"without it. Unless that is meant, grade again with --undo {id}"
        for id, (decision, earns) in lowered.items()
    ]


def _decision_trouble(scripts: list[ScriptScore], records: Records) -> list[str]:
    """Decisions that conflict, and overrides whose answer has changed."""
    scores = {(script.id, score.id): score for script in scripts for score in script.parts}
    trouble = [
        f"Conflict in {part} of {script}. {score.reason}"
        for (script, part), score in scores.items()
        if score.decisions and score.is_open
    ]
    for override in (decision for decision in records.decisions() if isinstance(decision, Override)):
        score = scores.get((override.script, override.part))
        if score and not score.decisions:
            trouble.append(
                f"Decision {override.id} ({override}) no longer applies: it was about the answer "
                f"{excerpt(override.answer)}, which is now {excerpt(score.answer or '')}."
            )
    return trouble
