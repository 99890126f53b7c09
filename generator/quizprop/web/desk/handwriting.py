"""The steps of reading the handwriting that the machine left to a person."""

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.desk_entries import enter_answers, give_points
from quizprop.jobs.mark import Desk
from quizprop.web.desk.answers import read_answer
from quizprop.web.desk.arrays import from_entries
from quizprop.web.desk.cases import Case, at_or_after, lined_up
from quizprop.web.desk.finding import find
from quizprop.web.desk.points import comment_warning, gives_points, read_award
from quizprop.web.desk.script import followed_through
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour


def unread_cases(desk: Desk) -> dict[str, Case]:
    return lined_up(desk, lambda tally: tally.unread)


def nearest_unread(desk: Desk, at: str = "") -> Place:
    return Place("handwriting", at=at_or_after(desk, unread_cases(desk), at))


def step_in_handwriting(desk: Desk, step: Step) -> Outcome:
    """Carry out a step among the unread answers. One that is settled leaves the line, and the next moves up."""
    cases, at = unread_cases(desk), step.place.at
    if step.key in ("back", "forward"):
        return Outcome(Place("handwriting", at=neighbour(list(cases), at, step.key)))
    if step.key == "go":
        return Outcome(nearest_unread(desk, step.text))
    if not at:
        return find(desk, step.text) if step.text else Outcome(nearest_unread(desk))
    if not (case := cases.get(at)):
        raise QuizpropError("That answer no longer waits to be read.")
    script, score = case.script, case.score
    if score.part.rule.needs_marker and step.key in ("space", "carried"):
        raise QuizpropError("This part is written, so it cannot just match the key.", "Type its criteria.")
    if gives_points(step, score):
        award = read_award(desk, score, step.text)
        give_points(desk.records, script, score, award)
        return Outcome(step.place, comment_warning(desk, [(script, score)], award.reason), entered=at)
    enter_answers(desk.records, script, {score.id: _written(desk, step, case)})
    return Outcome(step.place, entered=at)


def _written(desk: Desk, step: Step, case: Case) -> str:
    """Turn a step into what the student wrote."""
    score = case.score
    if step.key == "blank":
        return ""
    if step.key == "space":
        return score.part.answer
    if step.key == "carried":
        if text := followed_through(case.tally, score):
            return text
        raise QuizpropError(f"Part {score.id} shows no carried value.", "Type what the student wrote.")
    if step.text:
        return from_entries(score.part, step.text) or read_answer(desk, case.script, score, step.text)
    if score.conflict:
        raise QuizpropError("There is more than one reading.", "Choose with :1 or :2, or type what is there.")
    if not score.answer:
        raise QuizpropError(
            "There is no reading to confirm.",
            "Press Space for the key or / for a blank, or type what is there.",
        )
    if step.version != desk.version:
        raise QuizpropError(f"The logs have changed meanwhile. The reading is now {excerpt(score.answer)}.")
    return score.answer
