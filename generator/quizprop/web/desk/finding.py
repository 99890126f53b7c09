"""Finding a script by its paper code, its student's id, or part of a name."""

from quizprop.errors import QuizpropError
from quizprop.grading.entries import excerpt
from quizprop.jobs.desk import Desk, Tally
from quizprop.tables.table import folded
from quizprop.web.desk.steps import Outcome, Place, Step, moved

MOST_LISTED = 60


def matching(desk: Desk, text: str) -> list[Tally]:
    """A whole code, id or name means that script alone, even if it is also part of another's."""
    scripts, wanted = desk.scripts(), folded(text[:200])
    if paper := desk.people.paper(wanted):
        return [tally for tally in scripts if tally.score.id.paper == paper.id]
    student = folded(desk.people.student(wanted)) or wanted
    found = [tally for tally in scripts if folded(tally.score.id.student) == student]
    if found:
        return [tally for tally in found if tally.started] or found
    words = wanted.replace(",", " ").split()
    return [tally for tally in scripts if words and all(word in _known_as(tally) for word in words)]


def listed(desk: Desk, query: str) -> list[Tally]:
    """The matches, or else what is left to enter: the scripts that are begun come first."""
    if query:
        return matching(desk, query)
    left = (
        tally
        for tally in desk.expected()
        if tally.left or (desk.people.roster and not tally.score.id.student)
    )
    return sorted(left, key=lambda tally: not tally.started)


def stop(tally: Tally) -> str:
    return "@".join(tally.score.id)


def opened(tally: Tally) -> Place:
    return Place(
        "script", tally.score.id, next((s.id for s in tally.parts if s.verdict == "not entered"), "")
    )


def find(desk: Desk, text: str) -> Outcome:
    if not (found := matching(desk, text)):
        raise QuizpropError(f"No paper code, student id or name matches {excerpt(text)}.")
    return Outcome(opened(found[0]) if len(found) == 1 else Place(query=text))


def step_at_home(desk: Desk, step: Step) -> Outcome:
    place = step.place
    if step.key == "line" and step.text:
        return find(desk, step.text)
    stops = {stop(tally): tally for tally in listed(desk, place.query)[:MOST_LISTED]}
    if step.key in ("back", "forward"):
        return Outcome(Place(at=moved(list(stops), place.at, step.key), query=place.query))
    if step.key in ("line", "go") and (tally := stops.get(step.text or place.at)):
        return Outcome(opened(tally))
    if place.query:  # the marker believes that a script is open
        raise QuizpropError(f"Several scripts match {excerpt(place.query)}.", "Choose one with ↓ and Enter.")
    return Outcome(place)


def _known_as(tally: Tally) -> str:
    return folded(" ".join([*tally.score.id, tally.score.name]))
