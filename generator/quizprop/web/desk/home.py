"""Home: the scripts that are left, finished, absent or spare, and the steps taken in that list."""

from typing import NamedTuple

from quizprop.errors import QuizpropError, excerpt
from quizprop.jobs.mark import Desk, Tally
from quizprop.web.desk.finding import find, list_id, listed_scripts, matching_scripts, opening_place
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour

MOST_LISTED = 60  # of the scripts that are left, or that match
MOST_SHELVED = 300  # of each other kind, whose rows are smaller


class Shelf(NamedTuple):
    """Scripts of one kind that need no entering."""

    title: str
    tallies: list[Tally]


def shelves(desk: Desk) -> list[Shelf]:
    """Sort the scripts that are not left to enter. Provisional ones come first among the finished."""
    left = {tally.score.id for tally in listed_scripts(desk, "")}
    others = [tally for tally in desk.scripts() if tally.score.id not in left]
    finished = sorted((tally for tally in others if tally.started), key=lambda tally: not tally.reviews)
    unused = [tally for tally in others if not tally.started]
    found = [
        Shelf("Finished", finished),
        Shelf("Absent", [tally for tally in unused if tally.score.id.student in desk.absences]),
        Shelf("Spares", [tally for tally in unused if _is_spare(desk, tally)]),
    ]
    return [shelf for shelf in found if shelf.tallies]


def step_at_home(desk: Desk, step: Step) -> Outcome:
    """Carry out a step in the list of scripts."""
    place = step.place
    if step.key == "line" and step.text:
        return find(desk, step.text)
    stops = _stops(desk, place.query)
    if step.key in ("back", "forward"):
        return Outcome(Place(at=neighbour(list(stops), place.at, step.key), query=place.query))
    if step.key in ("line", "go") and (chosen := stops.get(step.text or place.at)):
        return Outcome(chosen)
    if place.query:  # the marker believes that a script is open
        how = "Several scripts match" if matching_scripts(desk, place.query) else "No name is spelt"
        raise QuizpropError(f"{how} {excerpt(place.query)}.", "Choose one with ↓ and Enter.")
    return Outcome(place)


def _stops(desk: Desk, query: str) -> dict[str, Place]:
    """Say where each row leads, from the top of the screen down."""
    tallies = listed_scripts(desk, query)[:MOST_LISTED]
    if not query:
        tallies += [tally for shelf in shelves(desk) for tally in shelf.tallies[:MOST_SHELVED]]
    return {list_id(tally): opening_place(tally) for tally in tallies}


def _is_spare(desk: Desk, tally: Tally) -> bool:
    return not tally.score.id.student and not desk.papers.by_code[tally.score.id.paper].withdrawn
