"""The steps of looking at whole scanned pages, and of assigning or dismissing them."""

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.desk_entries import refuse_second_script
from quizprop.grading.entries import ScriptId
from quizprop.jobs.mark import Desk
from quizprop.papers.key import Paper
from quizprop.responses.scans.page import Page
from quizprop.web.desk.script import known_student
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour

ASIDE = "aside"  # as a place's query: the pages that are on no script and wait for nobody


def pages_at(desk: Desk, place: Place) -> list[str]:
    """List the digests of the pages that a place goes through: a script's, those set aside, or those that wait."""
    if place.script.paper:
        return [page.digest for page in desk.scans.pages_of(place.script)]
    return set_aside(desk) if place.query == ASIDE else list(desk.loose_ends.unplaced)


def set_aside(desk: Desk) -> list[str]:
    """List the pages on no script that wait for nobody, blank ones last. A lost sheet may be among them."""
    taken = desk.loose_ends.filed.live.keys() | desk.loose_ends.unplaced
    pages = (page for page in desk.scans.pages.values() if page.digest not in taken)
    return [page.digest for page in sorted(pages, key=lambda page: page.kind == "blank")]


def nearest_page(desk: Desk, place: Place) -> Place:
    digests = pages_at(desk, place)
    at = place.at if place.at in digests else next(iter(digests), "")
    return Place("page", place.script, at, place.query)


def step_in_pages(desk: Desk, step: Step) -> Outcome:
    """Carry out a step on a whole page."""
    place = step.place
    digests = pages_at(desk, place)
    onward = Place("page", place.script, neighbour(digests, place.at, "forward"), place.query)
    if step.key in ("back", "forward", "go"):
        at = step.text if step.key == "go" else neighbour(digests, place.at, step.key)
        return Outcome(nearest_page(desk, Place("page", place.script, at, place.query)))
    if step.key == "carried" and place.script in desk.tallies:
        return Outcome(Place("script", place.script))
    if not place.at or step.key in ("space", "carried"):
        return Outcome(place)
    if place.at not in digests:
        raise QuizpropError("That page has been settled meanwhile.")
    page = desk.scans.pages[place.at]
    if step.key == "blank":
        desk.scans.dismiss(page.digest)
        return Outcome(onward, f"Dismissed {page.place}.", page=page)
    paper, number, student = _assignment(desk, page, step.text)
    script = desk.scans.assign(page.digest, paper, number, student)
    note = f"{page.place} is now page {number} of {script}."
    if not desk.scans.pages[page.digest].is_placed:
        note += " The machine cannot read it, so its answers wait among the handwriting."
    return Outcome(onward, note, page=page)


def _assignment(desk: Desk, page: Page, text: str) -> tuple[str, int, str]:
    """Read `PAPER PAGE @STUDENT`. What is left out is as the corner codes say."""
    text, _, student = f" {text}".partition(" @")
    words = text.split()
    has_number = words and words[-1].isdecimal() and len(words[-1]) <= 2 and (words[1:] or page.paper)
    number = words.pop() if has_number else ""
    text = " ".join(words)
    if not (paper := _paper(desk, text).id if text else page.paper):
        raise QuizpropError(
            "No corner code was read on this page.", "Type its paper code, or / to dismiss it."
        )
    has_one_page = all(layout.pages == 1 for layout in desk.scans.layouts.values())
    if not (number or page.page or has_one_page):
        raise QuizpropError("The sheet has several pages.", f"Say which this is, as in “{paper} 2”.")
    if student := student and known_student(desk, student):
        refuse_second_script(desk.records, ScriptId(paper, student))
    return paper, int(number or page.page or 1), student


def _paper(desk: Desk, text: str) -> Paper:
    """Find a paper by its code, or by the whole id or name of its student. A part of one is too easily wrong."""
    if paper := desk.people.paper(text):
        return paper
    student = desk.people.anyone(text)
    sat = (id for id, tally in desk.tallies.items() if id.student == student and tally.started)
    if script := next(sat, ScriptId("", "")).paper:
        return desk.papers.by_code[script]
    if student in desk.people.roster:
        return desk.people.roster[student]
    raise QuizpropError(f"No paper code, student id or full name is {excerpt(text)}.")
