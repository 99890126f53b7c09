"""The steps of saying whose a scanned script is, where the id on it could not be taken."""

from typing import NamedTuple

from quizprop.errors import QuizpropError
from quizprop.grading.desk_entries import name_script
from quizprop.jobs.mark import Desk, Tally
from quizprop.web.desk.script import known_student
from quizprop.web.desk.steps import Outcome, Place, Step, neighbour


class Nameless(NamedTuple):
    """A scanned script that has no student."""

    tally: Tally
    reading: str  # the machine's best guess at the id
    why: str


def nameless_scripts(desk: Desk) -> dict[str, Nameless]:
    """List the scanned scripts that have no student, by paper code."""
    found = {}
    for tally in desk.scripts():
        script = tally.score.id
        if tally.scanned and not script.student and (pages := desk.scans.pages_of(script)):
            why = desk.loose_ends.owners.id_doubts.get(pages[0].digest, "")
            found[script.paper] = Nameless(tally, pages[0].student_id.text, why)
    return found


def nearest_nameless(desk: Desk, at: str = "") -> Place:
    scripts = nameless_scripts(desk)
    return Place("naming", at=at if at in scripts else next(iter(scripts), ""))


def step_in_naming(desk: Desk, step: Step) -> Outcome:
    """Carry out a step among the scripts that have no student."""
    scripts, at = nameless_scripts(desk), step.place.at
    if step.key in ("back", "forward"):
        return Outcome(Place("naming", at=neighbour(list(scripts), at, step.key)))
    if step.key == "go":
        return Outcome(nearest_nameless(desk, step.text))
    if not at or step.key in ("space", "blank"):
        return Outcome(step.place)
    if at not in scripts:
        raise QuizpropError("That script has its student now.")
    script = scripts[at].tally.score.id
    if step.key == "carried":
        return Outcome(Place("script", script))
    if not (written := step.text.removeprefix("@") or scripts[at].reading):
        raise QuizpropError("No id was read on this script.", "Type the student's id or name.")
    named = name_script(desk.records, script, known_student(desk, written))
    following = Place("naming", at=neighbour(list(scripts), at, "forward"))
    return Outcome(following, f"Paper {named.paper} now belongs to {named.student}.")
