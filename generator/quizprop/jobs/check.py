"""Testing templates by drawing them many times."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from quizprop.checks.faults import Fault, condition_faults, faults_of
from quizprop.course.course import Course
from quizprop.errors import QuizpropError
from quizprop.questions.bank import Bank
from quizprop.questions.pool import EXAM_SIDE, PRACTICE_SIDE, has_side, is_for_exams_only
from quizprop.workers import Workers

DEFAULT_DRAWS = 200
MAX_DRAWS = 100_000


class Checked(Struct):
    templates: list[str]
    faults: list[Fault]


def check(
    names: str | Sequence[str] = (),
    *,
    draws: int = DEFAULT_DRAWS,
    framework: str | None = None,
    root: Path | str = Path(),
) -> Checked:
    """Check these topics and templates; with none, the course's own, or else the bundled bank."""
    if not 1 <= draws <= MAX_DRAWS:
        raise QuizpropError(f"Ask for 1 to {MAX_DRAWS:,} draws.")
    bank = Bank(Course(root), framework)
    named = [id for name in ([names] if isinstance(names, str) else names) for id in bank.named(name)]
    own = [id for id in bank.own_ids if bank.suits(id) or not bank.chosen]
    ids = list(dict.fromkeys(named or own or bank.ids))
    with Workers(size=len(ids) * draws // 100 if len(ids) > 1 else 1) as workers:
        found = workers.map(partial(_faults_of_both_sides, bank, draws), ids, "Checking templates")
        return Checked(ids, [fault for faults in found for fault in faults])


def _faults_of_both_sides(bank: Bank, draws: int, id: str) -> list[Fault]:
    try:
        template = bank.template(id)
    except QuizpropError as error:
        return [Fault(id, str(error))]
    prose = template.prose
    faults = [] if is_for_exams_only(prose) else faults_of(bank, draws, id)
    if has_side(prose, PRACTICE_SIDE + EXAM_SIDE):
        faults += condition_faults(bank, template)
    if has_side(prose, EXAM_SIDE):
        known = {fault.message for fault in faults}
        found = faults_of(bank, draws, id, exam=True)
        faults += [structs.replace(fault, exam=True) for fault in found if fault.message not in known]
    return faults
