"""Recording that a student did not sit the exam, and taking that back."""

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.desk_entries import record_absence, take_back
from quizprop.grading.entries import ScriptId
from quizprop.jobs.mark import Desk
from quizprop.web.desk.finding import matching_scripts, opening_place
from quizprop.web.desk.steps import Outcome, Place


def mark_absent(desk: Desk, place: Place, who: str) -> Outcome:
    """Record the absence of the student who is named, or else of the one whose script is open."""
    script = _meant(desk, place, who)
    if any(tally.started and id.student == script.student for id, tally in desk.tallies.items()):
        raise QuizpropError(
            f"{script.student} has a script, and so was not absent.",
            "If it is a mistake, open it and type :clear.",
        )
    if script.student not in desk.absences:
        record_absence(desk.records, script)
    return Outcome(_place_after(desk, place, script), f"{_name(desk, script)} is recorded as absent.")


def mark_present(desk: Desk, place: Place, who: str) -> Outcome:
    """Take back a recorded absence, whenever and wherever it was recorded."""
    script = _meant(desk, place, who)
    if script.student not in desk.absences:
        raise QuizpropError(f"{_name(desk, script)} is not recorded as absent.")
    take_back(desk.records, desk.absences[script.student])
    return Outcome(
        _place_after(desk, place, script), f"{_name(desk, script)} is no longer recorded as absent."
    )


def _meant(desk: Desk, place: Place, who: str) -> ScriptId:
    if who:
        scripts = {tally.score.id.student: tally.score.id for tally in matching_scripts(desk, who)}
        if len(scripts) != 1:
            how = "Several students match" if scripts else "No student matches"
            raise QuizpropError(f"{how} {excerpt(who)}.", "Give the student's id.")
        [script] = scripts.values()
    elif place.view == "script":
        script = place.script
    else:
        raise QuizpropError("Say which student.", "For example, “:absent 009001”.")
    if not script.student:
        raise QuizpropError(f"Paper {script.paper} has no student.")
    return script


def _name(desk: Desk, script: ScriptId) -> str:
    return desk.tallies[script].score.name or script.student


def _place_after(desk: Desk, place: Place, script: ScriptId) -> Place:
    """Stay on the same kind of screen, where Ctrl+Z reaches the step."""
    if place.view == "script":
        return opening_place(desk.tallies[script])
    return Place() if place.view == "home" else place
