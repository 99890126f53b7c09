"""Home: what scans have left to do, the scripts that are left, finished, absent or spare, and the steps there."""

from typing import NamedTuple

from quizprop.errors import QuizpropError, counted, excerpt
from quizprop.jobs.mark import Desk, Tally
from quizprop.web.desk.finding import find, list_id, listed_scripts, matching_scripts, opening_place
from quizprop.web.desk.naming import nameless_scripts
from quizprop.web.desk.pages import ASIDE, set_aside
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour

MOST_LISTED = 60  # of the scripts that are left, or that match
MOST_SHELVED = 300  # of each other kind, whose rows are smaller
MOST_SHOWN = 6  # of the pages that wait, and of the scripts without a student


class Shelf(NamedTuple):
    """Scripts of one kind that need no entering."""

    title: str
    tallies: list[Tally]


def shelves(desk: Desk) -> list[Shelf]:
    """Sort the scripts that are not left to enter."""
    left = {tally.score.id for tally in listed_scripts(desk, "")}
    others = [tally for tally in desk.scripts() if tally.score.id not in left]
    entered = [tally for tally in others if tally.started]
    unused = [tally for tally in others if not tally.started]
    found = [
        Shelf("Absent", [tally for tally in unused if tally.score.id.student in desk.absences]),
        Shelf("Spares", [tally for tally in unused if _is_spare(desk, tally)]),
        Shelf("Provisional", [tally for tally in entered if tally.reviews]),
        Shelf("Finished", [tally for tally in entered if not tally.reviews]),
    ]
    return [shelf for shelf in found if shelf.tallies]


def chores(desk: Desk) -> dict[str, str]:
    """Word what there is to do with scanned answers, by the command that starts it."""
    if not any(tally.scanned for tally in desk.tallies.values()):
        return {}
    unread = sum(len(tally.unread) for tally in desk.tallies.values())
    reviews = sum(len(tally.decidable) for tally in desk.tallies.values())
    found = {
        ":h": unread and f"Read {counted(unread, 'answer')}",
        ":r": reviews and f"Review {counted(reviews, 'answer')}",
        ":s": "Skim what the machine accepted",
    }
    return {command: str(words) for command, words in found.items() if words}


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
    tallies, stops = listed_scripts(desk, query)[:MOST_LISTED], {}
    if not query:
        tallies += [tally for shelf in shelves(desk) for tally in shelf.tallies[:MOST_SHELVED]]
        for digest in list(desk.loose_ends.unplaced)[:MOST_SHOWN]:
            stops[f"page {digest}"] = Place("page", at=digest)
        for code in list(nameless_scripts(desk))[:MOST_SHOWN]:
            stops[f"naming {code}"] = Place("naming", at=code)
    stops |= {list_id(tally): opening_place(tally) for tally in tallies}
    if not query and (aside := set_aside(desk)):
        stops[ASIDE] = Place("page", at=aside[0], query=ASIDE)
    return stops


def _is_spare(desk: Desk, tally: Tally) -> bool:
    return not tally.score.id.student and not desk.papers.by_code[tally.score.id.paper].withdrawn
