"""The contact sheet: what the machine accepted, a hundred crops of one part at a time."""

from itertools import groupby

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.desk_entries import doubt_answer, doubts_at_desk, take_back
from quizprop.grading.entries import Override, Points
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk, Tally
from quizprop.web.desk.cases import Case, lined_up
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour

PER_SHEET = 100


def contact_sheets(desk: Desk) -> list[list[Case]]:
    """Sort the accepted answers into sheets. Equal readings stand together, and blanks last.

    One that was pulled out keeps its place until it is read, so that no card moves under the pointer.
    """

    def chosen(tally: Tally) -> list[PartScore]:
        pulled = [s for s in tally.unread if doubts_at_desk(desk.records, tally.score.id, s.id)]
        return [*filter(_is_accepted, tally.parts), *pulled]

    def order(case: Case) -> tuple[bool, int, str]:
        text = case.score.answer or ""
        return not text, len(text), text

    sheets = []
    for _, of_part in groupby(lined_up(desk, chosen).values(), lambda case: case.score.id):
        cases = sorted(of_part, key=order)
        sheets += [cases[start : start + PER_SHEET] for start in range(0, len(cases), PER_SHEET)]
    return sheets


def sheet_number(sheets: list[list[Case]], at: str) -> int:
    """Find the sheet that has this case, or else the first of its part, or else the first of all."""
    with_case = (number for number, cases in enumerate(sheets) if any(case.id == at for case in cases))
    of_part = (number for number, cases in enumerate(sheets) if cases[0].score.id == at.partition(" ")[0])
    return next(with_case, next(of_part, 0))


def nearest_card(desk: Desk, at: str = "") -> Place:
    sheets = contact_sheets(desk)
    ids = [case.id for case in sheets[sheet_number(sheets, at)]] if sheets else [""]
    return Place("skim", at=at if at in ids else ids[0])


def step_in_skim(desk: Desk, step: Step) -> Outcome:
    """Carry out a step on a contact sheet."""
    if not (sheets := contact_sheets(desk)):
        return Outcome(Place("skim"))
    at, text = step.place.at, step.text
    number = sheet_number(sheets, at)
    cards = {case.id: case for case in sheets[number]}
    if step.key in ("back", "forward"):
        return Outcome(Place("skim", at=neighbour([case.id for one in sheets for case in one], at, step.key)))
    if step.key == "space":
        note = "" if sheets[number + 1 :] else "That was the last sheet, and this is the first again."
        return Outcome(Place("skim", at=sheets[(number + 1) % len(sheets)][0].id), note)
    if step.key == "blank":
        return Outcome(step.place)
    if step.key == "go" and text.startswith("sheet "):
        return Outcome(nearest_card(desk, text.removeprefix("sheet ")))
    if step.key == "line" and text:
        if any(cases[0].score.id == text.lower() for cases in sheets):
            return Outcome(nearest_card(desk, text.lower()))
        if not (text := {str(place): id for place, id in enumerate(cards, 1)}.get(text, "")):
            raise QuizpropError(
                f"{excerpt(step.text)} is neither the number of a crop nor a part with accepted answers."
            )
    if not (case := cards.get(text or at)):
        raise QuizpropError("That answer is no longer on the sheet.")
    if step.key == "carried":
        return Outcome(Place("script", case.script, case.score.id))
    return _pull_or_put_back(desk, case)


def _pull_or_put_back(desk: Desk, case: Case) -> Outcome:
    place, what = Place("skim", at=case.id), f"{case.score.id} of {case.script}"
    if pulled := doubts_at_desk(desk.records, case.script, case.score.id):
        take_back(desk.records, pulled)
        return Outcome(place, f"{what} is put back.")
    doubt_answer(desk.records, case.script, case.score)
    return Outcome(place, f"{what} is pulled out, to be read again.")


def _is_accepted(score: PartScore) -> bool:
    """Say whether the answer has its mark although no person has looked at it."""
    if not score.by_machine or score.doubted or score.points is None:
        return False
    return not any(isinstance(one, Override | Points) for one in score.decisions)
