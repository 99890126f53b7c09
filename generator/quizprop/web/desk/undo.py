"""Undo and redo. Each keeps to the open script, or on any other screen to what was done there."""

from typing import NamedTuple

from quizprop.errors import QuizpropError
from quizprop.grading.desk_entries import built_upon, last_at_desk, stands, take_back
from quizprop.grading.entries import Entry, Points, ScriptId, Undo
from quizprop.jobs.mark import Desk
from quizprop.responses.scans.page import Page
from quizprop.web.desk.finding import opening_place
from quizprop.web.desk.steps import Outcome, Place


class Action(NamedTuple):
    """One step that wrote to the logs."""

    before: Place
    after: Place
    script: ScriptId | None  # none for a page, or a decision on a whole group of answers
    entries: list[Entry]  # the latest to be written for it: by the step, or by its undo or redo
    clears: bool
    page: Page | None = None  # a scanned page that it changed, as that was before


class UndoHistory:
    """The steps of one session that can be undone or redone."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._done: list[Action] = []
        self._undone: list[Action] = []

    def add(self, before: Place, after: Place, entries: list[Entry], page: Page | None = None) -> None:
        """Remember a step. What was undone in the same place can no longer be redone."""
        script = (
            None if page or isinstance(entries[-1], Points) else getattr(entries[-1], "script", after.script)
        )
        action = Action(before, after, script, entries, _clears(entries), page)
        self._undone = [
            old
            for old in self._undone
            if not self._belongs(old, before) and not (script and old.script == script)
        ]
        self._done.append(action)

    def undo(self, place: Place) -> Outcome:
        """Take back the latest step made here, or else what earlier sessions entered on the script."""
        if not (action := self._latest(self._done, place) or self._from_the_logs(place)):
            if place.view == "home":
                return Outcome(place, "Undo keeps to one script. Open it first.")
            return Outcome(place, f"There is nothing to undo {_where(place)}.")
        self._undone.append(self._reversed(action, action.before, clears=False))
        self._done = [other for other in self._done if other is not action]
        return Outcome(self._place_after(place, action.before), "Undone.")

    def redo(self, place: Place) -> Outcome:
        """Carry out again the latest step that was undone here."""
        if not (action := self._latest(self._undone, place)):
            return Outcome(place, f"There is nothing to redo {_where(place)}.")
        self._done.append(self._reversed(action, action.after, action.clears))
        self._undone.remove(action)
        return Outcome(self._place_after(place, action.after), "Redone.")

    def _reversed(self, action: Action, leads_to: Place, clears: bool) -> Action:
        """Reverse the action's entries, and return it with those that did so."""
        scans, page = self._desk.scans, action.page
        if page and built_upon(self._desk.records, action.entries):
            raise QuizpropError(
                "Answers have been entered from that page since.",
                "Open its script, type :pages, and assign or dismiss the page there.",
            )
        action = action._replace(page=page and scans.pages[page.digest])
        with self._desk.writing() as written:
            if page:
                self._desk.restore_page(page)
            take_back(self._desk.records, action.entries, clears, refiles=bool(page))
        script = leads_to.script if leads_to.view == "script" else action.script  # naming changes its id
        return action._replace(entries=written, script=script)

    def _latest(self, actions: list[Action], place: Place) -> Action | None:
        """Find the latest action that belongs to this place and still stands."""
        here = (action for action in reversed(actions) if self._belongs(action, place))
        known = (action for action in here if not action.page or action.page.digest in self._desk.scans.pages)
        return next((action for action in known if stands(self._desk.records, action.entries)), None)

    def _belongs(self, action: Action, place: Place) -> bool:
        """Say whether undo and redo at this place reach the action."""
        if place.view != "script":
            return action.before.view == place.view
        if action.clears:
            return action.script in self._empty_on_same_paper(place.script)
        return action.script == place.script

    def _empty_on_same_paper(self, script: ScriptId) -> list[ScriptId]:
        """List this script and, if it is empty, the other empty ones on its paper.

        A script that is cleared loses its student, so its paper code then opens another one.
        """
        tallies = self._desk.tallies
        if tallies[script].started:
            return [script]
        return [script, *(id for id in tallies if id.paper == script.paper and not tallies[id].started)]

    def _from_the_logs(self, place: Place) -> Action | None:
        """Rebuild the last action that an earlier session made on the open script."""
        for script in self._empty_on_same_paper(place.script) if place.view == "script" else ():
            if entries := last_at_desk(self._desk.records, script):
                parts = (
                    [entries[0].part] if hasattr(entries[0], "part") else getattr(entries[0], "answers", ())
                )
                before = Place("script", script, next(iter(parts), ""))
                return Action(
                    before, opening_place(self._desk.tallies[script]), script, entries, _clears(entries)
                )
        return None

    def _place_after(self, place: Place, target: Place) -> Place:
        """Go to where the step was made, unless that is on another kind of screen."""
        return target if target.view == place.view else place


def _clears(entries: list[Entry]) -> bool:
    return any(isinstance(entry, Undo) and entry.clears for entry in entries)


def _where(place: Place) -> str:
    return "on this script" if place.view == "script" else "here"
