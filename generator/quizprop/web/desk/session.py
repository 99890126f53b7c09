"""A marker's session at the desk: each step is carried out, saved, and kept so that it can be undone."""

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.desk_entries import clear_script
from quizprop.jobs.mark import Desk
from quizprop.web.desk.absence import mark_absent, mark_present
from quizprop.web.desk.answers import CHOICE
from quizprop.web.desk.cases import case_at
from quizprop.web.desk.finding import find
from quizprop.web.desk.handwriting import nearest_unread, step_in_handwriting
from quizprop.web.desk.home import step_at_home
from quizprop.web.desk.naming import nearest_nameless, step_in_naming
from quizprop.web.desk.pages import nearest_page, step_in_pages
from quizprop.web.desk.reviewing import first_waiting, step_in_review, waiting_groups
from quizprop.web.desk.script import leave_blank, step_in_script
from quizprop.web.desk.skimming import nearest_card, step_in_skim
from quizprop.web.desk.steps import Outcome, Place, Step
from quizprop.web.desk.undo import UndoHistory

_STEPS = {
    "home": step_at_home,
    "script": step_in_script,
    "review": step_in_review,
    "handwriting": step_in_handwriting,
    "skim": step_in_skim,
    "page": step_in_pages,
    "naming": step_in_naming,
}
# Of two that start alike, the earlier has the shorter name.
_COMMANDS = (
    "review",
    "handwriting",
    "skim",
    "pages",
    "ids",
    "appeal",
    "open",
    "clear",
    "blank",
    "absent",
    "present",
)


class Session:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._history = UndoHistory(desk)

    def take(self, step: Step) -> Outcome:
        """Carry out a step, and return once it is on the disk. Raises QuizpropError if it is refused."""
        if step.key_digest not in ("", self.desk.key_digest):
            raise QuizpropError("The key has changed since it was shown.", "The screen now has the new one.")
        if step.key == "look":
            return Outcome(self.nearest(step.place))
        if step.key == "close":
            return Outcome(Place())
        if step.place.view == "script" and step.place.script not in self.desk.tallies:
            raise QuizpropError("That script is no longer on record.")
        if step.key == "undo":
            outcome = self._history.undo(step.place)
        elif step.key == "redo":
            outcome = self._history.redo(step.place)
        else:
            is_command = step.key == "line" and step.text.startswith(":") and not CHOICE.fullmatch(step.text)
            with self.desk.writing() as written:
                outcome = self._command(step) if is_command else _STEPS[step.place.view](self.desk, step)
            if not written and not outcome.page:
                return outcome
            self._history.add(step.place, outcome.place, written, outcome.page)
        outcome.place = self.nearest(outcome.place)  # a reading also settles the parts that follow from it
        return outcome

    def nearest(self, place: Place) -> Place:
        """Return this place or, if it no longer exists, the nearest one that does."""
        if place.view == "script" and place.script not in self.desk.tallies:
            return Place()
        if place.view == "review" and place.at not in waiting_groups(self.desk):
            return first_waiting(self.desk)
        if place.view == "handwriting":
            return nearest_unread(self.desk, place.at)
        if place.view == "skim":
            return nearest_card(self.desk, place.at)
        if place.view == "page":
            return nearest_page(self.desk, place)
        if place.view == "naming":
            return nearest_nameless(self.desk, place.at)
        return place

    def _command(self, step: Step) -> Outcome:
        """Carry out a line that starts with a colon. Any start of a command's name will do."""
        word, _, rest = step.text[1:].strip().partition(" ")
        command = next((name for name in _COMMANDS if word and name.startswith(word.casefold())), "")
        if command == "absent":
            return mark_absent(self.desk, step.place, rest.strip())
        if command == "present":
            return mark_present(self.desk, step.place, rest.strip())
        case = case_at(self.desk, step.place.at) if step.place.view in ("handwriting", "skim") else None
        if command == "open" and case and not rest:
            return Outcome(Place("script", case.script, case.score.id))
        if not command or bool(rest) != (command == "open"):
            raise QuizpropError(
                f"There is no command {excerpt(step.text)}.",
                "There are :review, :handwriting, :skim, :pages, :ids, :appeal, :blank, :clear, "
                ":open WHO, :absent WHO and :present WHO.",
            )
        if command == "review":
            return Outcome(first_waiting(self.desk))
        if command == "handwriting":
            return Outcome(nearest_unread(self.desk))
        if command == "skim":
            return Outcome(nearest_card(self.desk))
        if command == "ids":
            return Outcome(nearest_nameless(self.desk))
        if command == "pages":
            is_scanned = step.place.view == "script" and self.desk.tallies[step.place.script].scanned
            return Outcome(
                nearest_page(self.desk, Place("page", step.place.script) if is_scanned else Place("page"))
            )
        if command == "open":
            return find(self.desk, rest.strip())
        if step.place.view != "script":
            raise QuizpropError("Open the student's script first.")
        if command == "blank":
            return leave_blank(self.desk, step.place)
        if command == "clear":
            return self._clear(step.place)
        if self.desk.tallies[step.place.script].score.dispute:
            raise QuizpropError("This script may be somebody else's, so it has no appeal page yet.")
        return Outcome(step.place, appeal=True)

    def _clear(self, place: Place) -> Outcome:
        tally = self.desk.tallies[place.script]
        shown = [score.id for score in tally.parts]
        if hidden := [
            s.id for s in tally.score.parts if s.id not in shown and (s.answer or s.points is not None)
        ]:
            raise QuizpropError(
                f"This script also has {', '.join(hidden[:5])}, which this desk does not show.",
                "To clear it, start the desk without -q.",
            )
        clear_script(self.desk.records, place.script)
        return Outcome(Place("script", place.script, shown[0]), "Cleared. Ctrl+Z brings it back.")
