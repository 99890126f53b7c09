"""Putting an inbox and the teacher's requests on record, in an order in which none disturbs another."""

from dataclasses import dataclass
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.grading.cell_points import take_points_from_cells
from quizprop.grading.entries import Decision, ScriptId
from quizprop.grading.held import held_problems, replacement_problems
from quizprop.grading.inbox import Inbox
from quizprop.grading.intake import Intake
from quizprop.grading.make_ups import inherit_drops
from quizprop.grading.register import Register
from quizprop.grading.requests import Requests, carry_out
from quizprop.grading.review_points import Refused, take_review_rows
from quizprop.responses.sources import source_name


@dataclass
class Recorded:
    """What one run added to the logs."""

    scripts: list[ScriptId]  # those in this run's files
    decisions: list[Decision]  # the new ones that are in force
    refused: list[Refused]  # rows of review lists, which stay in the list
    empty_rows: dict[str, str]  # by student, where they are listed with no answers
    earlier_sources: list[str]  # files on record that this run was not given
    drops_changed: bool
    problems: list[str]


def put_on_record(inbox: Inbox, requests: Requests, register: Register) -> Recorded:
    """Append what is new to the logs. If this raises, nothing was appended."""
    folders, records = register.folders, register.records
    known, dropped = set(records.entries), records.dropped_parts()

    # Points were typed for the answers as they stood, so they are taken in before new answers are.
    refused = take_review_rows([*inbox.own_list.rows, *inbox.filled], register)
    if inbox.entries:
        records.add(*inbox.entries)
        register.people.unify_ids(records)
    intake = Intake(register)
    for file in requests.forget:
        intake.forget(source_name(Path(file), folders), requests.reason)
    intake.take(inbox.submissions)
    take_points_from_cells(intake.logged, register)
    carry_out(requests, register)

    problems = [*map(str, refused), *intake.problems]
    problems += replacement_problems(register, {entry.id for entry in intake.logged})
    problems += held_problems(register)
    if not records.entries and (inbox.problems or problems or not intake.empty_rows):
        causes = [*inbox.problems, *problems][:20]
        raise QuizpropError(
            "\n".join([f"There are no answers to grade for {folders.name!r}.", *causes]),
            f"Type them into {folders.keys / 'responses.xlsx'} or a worksheet, and give that file after the name.",
        )
    inherit_drops(register)
    records.save(folders)
    return Recorded(
        scripts=list(intake.read),
        decisions=[decision for decision in records.decisions() if decision.id not in known],
        refused=refused,
        empty_rows=intake.empty_rows,
        earlier_sources=[source for source in intake.typed_sources() if source not in inbox.sources],
        drops_changed=records.dropped_parts() != dropped,
        problems=problems,
    )
