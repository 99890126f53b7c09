"""The steps of entering one script."""

from msgspec.structs import replace

from quizprop.errors import QuizpropError, counted, did_you_mean, excerpt
from quizprop.grading.desk_entries import enter_answers, give_points, name_script
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk, Tally
from quizprop.marking.carried_answer import carried_answer
from quizprop.web.desk.answers import id_warning, read_answer
from quizprop.web.desk.finding import find
from quizprop.web.desk.points import comment_warning, gives_points, read_award
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour


def step_in_script(desk: Desk, step: Step) -> Outcome:
    """Carry out a step in an open script."""
    place, text = step.place, step.text
    tally = desk.tallies[place.script]
    stops = [score.id for score in tally.parts]
    if step.key in ("back", "forward"):
        return Outcome(replace(place, at=neighbour([*stops, ""], place.at, step.key)))
    if step.key == "go":
        return Outcome(replace(place, at=text if text in stops else ""))
    if text.startswith("@"):
        return _name_student(desk, step)
    if place.at not in stops or text.upper() in desk.papers.by_code:
        return find(desk, text) if text else Outcome(place)

    index = stops.index(place.at)
    score = tally.parts[index]
    if step.key == "space":
        question = [other for other in tally.parts if other.question is score.question]
        answers = {s.id: s.part.answer for s in question if _is_left(s) and not s.part.rule.needs_marker}
        enter_answers(desk.records, place.script, answers)
        return Outcome(replace(place, at=_next_left(tally, stops.index(question[-1].id), set(answers))))
    note = ""
    if gives_points(step, score):
        award = read_award(desk, score, text)
        if not (award.reason or award.note or award.findings):
            raise QuizpropError("Points need a reason after them.", "For example: #0.5 Right method")
        give_points(desk.records, place.script, score, award)
        note = comment_warning(desk, [(place.script, score)], award.reason)
    else:
        enter_answers(desk.records, place.script, {score.id: _written_by_student(desk, step, tally, score)})
        note = id_warning(desk, text)
    return Outcome(replace(place, at=_next_left(tally, index, {score.id})), note, entered=score.id)


def followed_through(tally: Tally, score: PartScore) -> str:
    """Give the answer that earns this part's points by follow-through, if it differs from the key."""
    others = [s for s in tally.parts if s.question is score.question and s is not score and not s.doubted]
    if all(s.answer in (None, "", s.part.answer) for s in others):
        return ""
    return carried_answer(score.question, score.part, {s.part.label: s.answer for s in others if s.answer})


def _written_by_student(desk: Desk, step: Step, tally: Tally, score: PartScore) -> str:
    """Turn a step into the student's answer: a text, not a verdict, so that a corrected key marks it again."""
    if step.key == "blank":
        return ""
    if step.key == "carried":
        if text := followed_through(tally, score):
            return text
        raise QuizpropError(f"Part {score.label} shows no carried value.", "Type what the student wrote.")
    return read_answer(desk, step.place.script, score, step.text) if step.text else score.part.answer


def _is_left(score: PartScore) -> bool:
    return score.verdict == "not entered"


def _next_left(tally: Tally, index: int, entered: set[str]) -> str:
    """Find the next part that is not entered, going round to any that were passed over."""
    onward = tally.parts[index + 1 :] + tally.parts[: index + 1]
    return next((score.id for score in onward if _is_left(score) and score.id not in entered), "")


def _name_student(desk: Desk, step: Step) -> Outcome:
    """Give the open script to the student who is named after the @."""
    script = name_script(desk.records, step.place.script, known_student(desk, step.text.removeprefix("@")))
    return Outcome(
        replace(step.place, script=script), f"Paper {script.paper} now belongs to {script.student}."
    )


def known_student(desk: Desk, written: str) -> str:
    """Find the student who is meant. Raises QuizpropError for one not on the roster, unless `!` follows."""
    if not (written := written.strip()).removesuffix("!"):
        raise QuizpropError("Type the student's id or name after the @.")
    student, roster = desk.people.student(written) or written, desk.people.roster
    if roster and student not in roster and not written.endswith("!"):
        near = did_you_mean(written, [name for id, paper in roster.items() for name in (id, paper.name)])
        raise QuizpropError(
            f"No one student of the roster is {excerpt(written)}.",
            f"{near} For someone who is not on it, end the line with !".strip(),
        )
    student = student if student in roster else student.removesuffix("!").strip()
    return desk.people.student(student) or student


def leave_blank(desk: Desk, place: Place) -> Outcome:
    """Say that the student left blank every part that is not entered, as when a page was not handed in."""
    left = [score.id for score in desk.tallies[place.script].parts if _is_left(score)]
    if not left:
        raise QuizpropError("Every part of this script is entered.")
    enter_answers(desk.records, place.script, dict.fromkeys(left, ""))
    return Outcome(replace(place, at=""), f"{counted(len(left), 'part')} entered as blank.")
