"""A marker's session at the desk: each step is carried out, saved, and kept so that it can be undone."""

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.desk_entries import clear_script
from quizprop.jobs.mark import Desk
from quizprop.web.desk.absence import mark_absent, mark_present
from quizprop.web.desk.answers import CHOICE
from quizprop.web.desk.finding import find
from quizprop.web.desk.home import step_at_home
from quizprop.web.desk.reviewing import first_waiting, step_in_review, waiting_groups
from quizprop.web.desk.script import step_in_script
from quizprop.web.desk.steps import Outcome, Place, Step
from quizprop.web.desk.undo import UndoHistory

_STEPS = {"home": step_at_home, "script": step_in_script, "review": step_in_review}
_COMMANDS = ("review", "appeal", "open", "clear", "absent", "present")  # the first wins a shared start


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
            if not written:
                return outcome
            self._history.add(step.place, outcome.place, written)
        outcome.place = self.nearest(outcome.place)  # a reading also settles the parts that follow from it
        return outcome

    def nearest(self, place: Place) -> Place:
        """Return this place or, if it no longer exists, the nearest one that does."""
        if place.view == "script" and place.script not in self.desk.tallies:
            return Place()
        if place.view == "review" and place.at not in waiting_groups(self.desk):
            return first_waiting(self.desk)
        return place

    def _command(self, step: Step) -> Outcome:
        """Carry out a line that starts with a colon. Any start of a command's name will do."""
        word, _, rest = step.text[1:].strip().partition(" ")
        command = next((name for name in _COMMANDS if word and name.startswith(word.casefold())), "")
        if command == "absent":
            return mark_absent(self.desk, step.place, rest.strip())
        if command == "present":
            return mark_present(self.desk, step.place, rest.strip())
        if not command or bool(rest) != (command == "open"):
            raise QuizpropError(
                f"There is no command {excerpt(step.text)}.",
                "There are :review, :appeal, :clear, :open WHO, :absent WHO and :present WHO.",
            )
        if command == "review":
            return Outcome(first_waiting(self.desk))
        if command == "open":
            return find(self.desk, rest.strip())
        if step.place.view != "script":
            raise QuizpropError("Open the student's script first.")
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
