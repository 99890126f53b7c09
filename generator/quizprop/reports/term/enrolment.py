"""One class for the whole term: who each sitting's students are today."""

from collections.abc import Sequence

from quizprop.course.course import Course
from quizprop.course.identity import id_key, is_another_name
from quizprop.course.roster import Student
from quizprop.grading.people import Roll
from quizprop.papers.roster_changes import RosterChanges
from quizprop.reports.term.summary import ScriptSummary, Summary


class Enrolment:
    """The course's roster, or without one, everyone whom a key or a script names."""

    def __init__(self, course: Course, summaries: Sequence[Summary]) -> None:
        """Where summaries disagree about someone who is not on the roster, the first is believed."""
        self._has_roster = bool(course.settings.roster)
        roster = course.roster().students if self._has_roster else []
        self._everyone = {student.id: student for student in roster}
        self.outside: dict[str, str] = {}  # by id, why someone is not in the class
        self.strangers: set[str] = set()  # those of them who never had a paper
        self.doubts: dict[str, str] = {}  # by id, why their marks may be another's
        self._ids: dict[str, dict[str, str]] = {}
        self._renamed = [*course.settings.renamed, *self._renamed_in_keys(summaries)]
        renamings = (word.split("=", 1) for word in self._renamed if "=" in word)
        self._also_known = {id_key(old.strip()): new.strip() for old, new in renamings}
        for summary in summaries:
            self._pair_owners(summary)
        self._roll = Roll.of(self._everyone.values())
        loose = [(one, s) for one in summaries for s in one.scripts if s.student not in self._ids[one.name]]
        # A script with both an id and an address links them for those that have only one.
        for summary, script in sorted(loose, key=lambda pair: not pair[1].contact):
            self._ids[summary.name][script.student] = self._author(script, summary.name)

    @property
    def everyone(self) -> list[Student]:
        """The roster in its order, and then the others."""
        return list(self._everyone.values())

    def id(self, summary: Summary, student: str) -> str:
        """Today's id of someone whom this sitting names."""
        return self._ids[summary.name].get(student) or self._known(student) or student

    def _renamed_in_keys(self, summaries: Sequence[Summary]) -> list[str]:
        """The changes that `exam` has taken for one assessment, as words that hold for all."""
        words = []
        for owner in (owner for summary in summaries for owner in summary.owners):
            words += [f"{old}={owner.student}" for old in owner.former_ids]
            today = self._everyone.get(owner.student)
            if owner.former_names and (not today or today.name == owner.name):
                words.append(owner.student)
        return list(dict.fromkeys(words))

    def _pair_owners(self, summary: Summary) -> None:
        changes = RosterChanges(self.everyone, summary.owners, (), marked=True, standing=self._renamed)
        ids = self._ids[summary.name] = {old: new for new, old in changes.pairs.items()}
        self._also_known |= {id_key(old): new for old, new in ids.items() if old != new}
        self.doubts |= {id: f"in {summary.name}, {doubt}" for id, doubt in changes.doubts.items()}
        for owner in summary.owners:
            if owner.student in ids:
                continue
            if (today := self._also_known.get(id_key(owner.student), "")) in self._everyone:
                ids[owner.student] = today  # the key has another paper for their new id
            else:
                ids[owner.student] = owner.student
                self._everyone[owner.student] = Student(owner.student, owner.name, owner.aliases)
                if self._has_roster or (owner.withdrawn and summary.exam == summary.name):
                    self.outside[owner.student] = "left"

    def _known(self, text: str) -> str:
        if not text or text in self._everyone:
            return text
        other = self._also_known.get(id_key(text), "")
        return self._roll.student(text) or self._roll.student(other) or other

    def _author(self, script: ScriptSummary, sitting: str) -> str:
        """Whose a script is that the key has no owner for. Someone who is not known yet is added."""
        id = self._known(script.student) or self._known(script.contact) or script.student
        if id not in self._everyone:
            email = next((text for text in (script.student, script.contact) if "@" in text), "")
            self._everyone[id] = Student(id, script.name, {"email": email} if email else {})
            self._also_known |= {id_key(text): id for text in (script.student, script.contact) if text}
            if self._has_roster:
                self.outside[id] = "not on the roster"
                self.strangers.add(id)
        name = self._everyone[id].name
        if script.name != name and id not in self._renamed and is_another_name(script.name, name):
            self.doubts[id] = f"in {sitting}, the script of {id} ({name}) has the name {script.name}"
        return id
