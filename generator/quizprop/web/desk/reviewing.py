"""The steps of settling the review list: part by part across the class, identical answers once."""

import re

from msgspec.structs import replace

from quizprop.errors import QuizpropError, counted, excerpt
from quizprop.grading.desk_entries import enter_answers, give_points
from quizprop.grading.entries import ScriptId
from quizprop.grading.points import Award, show_points
from quizprop.grading.review import Group, decide_group, is_personal, open_groups
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk
from quizprop.web.desk.answers import read_answer, readings
from quizprop.web.desk.finding import find
from quizprop.web.desk.points import comment_warning, gives_points, read_award
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour


def waiting_groups(desk: Desk) -> dict[str, Group]:
    """Group the answers that wait for review: by part, with the commonest first."""
    groups = open_groups(
        replace(tally.score, parts=tally.decidable) for tally in desk.tallies.values() if tally.decidable
    )
    place = {id: number for number, id in enumerate(desk.papers.part_ids)}
    return dict(
        sorted(groups.items(), key=lambda item: (place[item[1][0][1].id], -len(item[1]), item[1][0][0]))
    )


def first_waiting(desk: Desk) -> Place:
    return Place("review", at=next(iter(waiting_groups(desk)), ""))


def step_in_review(desk: Desk, step: Step) -> Outcome:
    """Carry out a step in the review list."""
    groups, at = waiting_groups(desk), step.place.at
    if step.key in ("back", "forward"):
        return Outcome(Place("review", at=neighbour(list(groups), at, step.key)))
    if step.key == "line" and step.text and not at:
        return find(desk, step.text)
    if step.key == "go" or not at:
        return Outcome(Place("review", at=step.text if step.text in groups else next(iter(groups), "")))
    if not (group := groups.get(at)):
        raise QuizpropError("That answer no longer waits for review.")
    script, score = group[0]
    if step.key == "carried":
        return Outcome(Place("script", script, score.id))
    if step.key == "space":
        return Outcome(step.place)

    following = Place("review", at=neighbour(list(groups), at, "forward") if len(groups) > 1 else "")
    if score.needs_reading and not gives_points(step, score):
        text = "" if step.key == "blank" else _reading(desk, script, score, step.text)
        enter_answers(desk.records, script, {score.id: text})
        return Outcome(following, f"{score.id} of {script} reads {excerpt(text) if text else 'blank'}.")

    if step.key == "blank":
        award = Award("0")
    elif step.text or score.part.rule.needs_marker:
        award = read_award(desk, score, step.text)
    else:
        award = Award(show_points(score.out_of))
    if is_personal(score):
        give_points(desk.records, script, score, award)
    else:
        decide_group(group, award, desk.records)
    note = f"{score.id}: gave {award.points} to {counted(len(group), 'student')}."
    return Outcome(following, f"{note} {comment_warning(desk, group, award.reason)}".strip())


def _reading(desk: Desk, script: ScriptId, score: PartScore, text: str) -> str:
    """Read what the marker says the student wrote.

    Elsewhere in the list, Enter and small numbers give points, so here they are not taken for an answer.
    """
    rivals = [rival.text for rival in readings(desk, script, score)]
    choose = "Choose a reading with :1 or :2, or type" if score.conflict else "Type"
    if not text:
        raise QuizpropError("What the student wrote is not settled.", f"{choose} what the script says.")
    number = float(text.replace(",", ".")) if re.fullmatch(r"\d([.,]\d+)?", text) else None
    if number is not None and number <= max(len(rivals), score.part.points) and text not in rivals:
        raise QuizpropError(
            f"{excerpt(text)} could be points, a choice or the answer.",
            f"{choose} “\\{text}” if the script says {text}.",
        )
    return read_answer(desk, script, score, text)
