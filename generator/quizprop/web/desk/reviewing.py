"""The steps of settling the review list: part by part across the class, identical answers once."""

from quizprop.errors import QuizpropError
from quizprop.grading.review import Group, decide_group, open_groups
from quizprop.grading.scores import show_points
from quizprop.jobs.desk import Desk
from quizprop.jobs.desk_entries import give_points
from quizprop.render.wording import counted
from quizprop.web.desk.points import given_by_rubric, given_directly
from quizprop.web.desk.steps import Outcome, Place, Step, moved


def waiting(desk: Desk) -> dict[str, Group]:
    """By part, with the commonest answers first."""
    scores = (tally.score for tally in desk.tallies.values() if tally.reviews)
    groups = {
        id: group
        for id, group in open_groups(scores).items()
        if not desk.questions or group[0][1].question.slot + 1 in desk.questions
    }
    place = {id: number for number, id in enumerate(desk.papers.part_ids)}
    return dict(
        sorted(groups.items(), key=lambda item: (place[item[1][0][1].id], -len(item[1]), item[1][0][0]))
    )


def first_waiting(desk: Desk) -> Place:
    return Place("review", at=next(iter(waiting(desk)), ""))


def step_in_review(desk: Desk, step: Step) -> Outcome:
    groups, at = waiting(desk), step.place.at
    if step.key in ("back", "forward"):
        return Outcome(Place("review", at=moved(list(groups), at, step.key)))
    if step.key == "go" or not at:
        return Outcome(Place("review", at=step.text if step.text in groups else next(iter(groups), "")))
    if not (group := groups.get(at)):
        raise QuizpropError("That answer no longer waits for review.")
    script, score = group[0]
    if step.key == "carried":
        return Outcome(Place("script", script, score.id))
    if step.key == "space":
        return Outcome(step.place)

    if step.key == "blank":
        points, reason = "0", ""
    elif score.part.kind == "written" and not step.text.startswith("#"):
        points, reason = given_by_rubric(step.text, score.part)
    elif step.text:
        points, reason = given_directly(step.text)
    else:
        points, reason = show_points(score.out_of), ""
    if score.answer:
        decide_group(group, points, reason, desk.records)
    else:
        give_points(desk.records, script, score, points, reason)
    following = moved(list(groups), at, "forward") if len(groups) > 1 else ""
    note = f"{score.id}: gave {points} to {counted(len(group), 'student')}."
    return Outcome(Place("review", at=following), note)
