"""One marker's sitting: each step is carried out, saved, and kept so that it can be undone."""

from quizprop.errors import QuizpropError
from quizprop.grading.entries import Entry, excerpt
from quizprop.jobs.desk import Desk
from quizprop.jobs.desk_entries import last_at_desk, take_back
from quizprop.web.desk.finding import opened, step_at_home
from quizprop.web.desk.reviewing import first_waiting, step_in_review, waiting
from quizprop.web.desk.script import step_in_script
from quizprop.web.desk.steps import Outcome, Place, Step

_STEPS = {"home": step_at_home, "script": step_in_script, "review": step_in_review}


class Marker:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._done: list[tuple[Place, list[Entry]]] = []
        self._restored: dict[str, str] = {}

    def take(self, step: Step) -> Outcome:
        """Returns only once the step is on the disk. Raises QuizpropError if it is refused."""
        if step.key_digest not in ("", self.desk.key_digest):
            raise QuizpropError("The key has changed since it was shown.", "The screen now has the new one.")
        if step.key == "look":
            return Outcome(self.nearest(step.place))
        if step.key == "close":
            return Outcome(Place())
        if step.place.view == "script" and step.place.script not in self.desk.tallies:
            raise QuizpropError("That script is no longer on record.")
        if step.key == "undo":
            return self._undo(step.place)
        if step.key == "line" and step.text.startswith(":"):
            return self._command(step)
        with self.desk.writing() as written:
            outcome = _STEPS[step.place.view](self.desk, step)
        if written:
            self._done.append((step.place, written))
        return outcome

    def nearest(self, place: Place) -> Place:
        """The place itself, unless something done elsewhere has removed it."""
        if place.view == "script" and place.script not in self.desk.tallies:
            return Place()
        if place.view == "review" and place.at not in waiting(self.desk):
            return first_waiting(self.desk)
        return place

    def _command(self, step: Step) -> Outcome:
        word = step.text[1:].strip().casefold()
        if word and "review".startswith(word):
            return Outcome(first_waiting(self.desk))
        if not word or not "appeal".startswith(word):
            raise QuizpropError(
                f"There is no command {excerpt(step.text)}.", "There are :review and :appeal."
            )
        if step.place.view != "script":
            raise QuizpropError("Open the student's script first.")
        return Outcome(step.place, appeal=True)

    def _undo(self, place: Place) -> Outcome:
        """This sitting's steps, latest first; after them, what earlier sittings entered on the open script."""
        records = self.desk.records
        # A key that was replaced has taken its logs with it.
        self._done = [done for done in self._done if done[1][0].id in records.entries]
        if self._done:
            before, entries = self._done[-1]
        else:
            before, entries = None, last_at_desk(records, place.script) if place.view == "script" else []
        if not entries:
            return Outcome(place, "There is nothing to undo.")
        with self.desk.writing():
            take_back(records, entries, self._restored)
        del self._done[-1:]
        return Outcome(self.nearest(before or opened(self.desk.tallies[place.script])), "Undone.")
