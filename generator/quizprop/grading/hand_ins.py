"""Which of a student's submissions counts: the latest that is on time and their own, or that was accepted.

Every submission is in the log. The choice is made afresh each time, so it follows a deadline that is extended.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from quizprop.course.identity import is_another_name
from quizprop.grading.entries import Admission, Answers, Ground, ScriptId
from quizprop.grading.people import People
from quizprop.grading.records import Records
from quizprop.papers.deadline import is_after
from quizprop.papers.settings import Settings
from quizprop.tables.table import folded


@dataclass(eq=False)
class HandIn:
    """One submission: the entry that logged it, and those that logged it again or corrected it."""

    entries: list[Answers]
    obstacles: list[Ground] = field(default_factory=list)  # why it does not count
    is_refused: bool = False

    @property
    def last(self) -> Answers:
        return self.entries[-1]

    @cached_property
    def answers(self) -> dict[str, str]:
        return {part: text for entry in self.entries for part, text in entry.answers.items()}

    @property
    def time(self) -> datetime | None:
        """When it was handed in, by the surest clock."""
        return next((one.submitted for one in reversed(self.entries) if one.submitted), self.last.handed_in)

    def follows(self, other: "HandIn") -> bool:
        """Whether the same person handed this in later, for all the same parts."""
        new, old = self.last, other.last
        return (
            new.is_later_than(old) and _is_same_hand(new, old) and self.answers.keys() >= other.answers.keys()
        )


@dataclass
class Choice:
    """What was made of the submissions on record."""

    set_aside: set[str] = field(default_factory=set)  # the ids of the entries that do not count
    held: list[HandIn] = field(default_factory=list)  # those that would count if they were accepted
    # Each earlier submission, with the one that counts instead.
    replaced: list[tuple[HandIn, HandIn]] = field(default_factory=list)

    @property
    def replaced_on_trust(self) -> set[ScriptId]:
        """The scripts that were handed in again under a typed id alone, which may be a classmate's slip."""
        return {new.last.script for _, new in self.replaced if not (new.last.sender or new.last.contact)}


def choose_hand_ins(records: Records, people: People, settings: Settings) -> Choice:
    """Work out which entries count, by the deadline and the teacher's decisions."""
    choice = Choice()
    if not any(isinstance(entry, Answers) and entry.is_receipted for entry in records.entries.values()):
        return choice
    rulings = _rulings(records, people)
    for student, own in _by_student(records, people).items():
        for one in own:
            said = {
                ground: rulings[student, one.last.receipt, ground]
                for ground in _grounds(one, settings.deadline)
            }
            one.obstacles = [ground for ground, accepted in said.items() if accepted != {True}]
            one.is_refused = {False} in said.values()
        standing = [one for one in own if not one.obstacles]
        may_replace = settings.takes_hand_ins and bool(student)
        counted = [old for old in standing if not (may_replace and any(new.follows(old) for new in standing))]
        for one in own:
            if one in counted:
                continue
            choice.set_aside.update(entry.id for entry in one.entries)
            if later := next((new for new in counted if may_replace and new.follows(one)), None):
                choice.replaced.append((one, later))
            elif not any(_adds_nothing(one, other) for other in counted):
                choice.held.append(one)
    return choice


def _by_student(records: Records, people: People) -> dict[str, list[HandIn]]:
    rows: dict[tuple[object, ...], list[Answers]] = defaultdict(list)
    for id, entry in records.entries.items():
        if isinstance(entry, Answers) and id not in records.undone:
            is_upload = entry.sender and (entry.handed_in or entry.upload)  # the same in every download
            row = () if is_upload else (entry.via, entry.source, entry.repeat)
            rows[entry.script, entry.receipt, *row].append(entry)
    found = defaultdict(list)
    for entries in rows.values():
        found[people.anyone(entries[0].student)].append(HandIn(entries))
    return found


def _rulings(records: Records, people: People) -> dict[tuple[str, str, Ground], set[bool]]:
    """Whether each submission is accepted. Two markers' copies may say both, which settles nothing."""
    rulings = defaultdict(set)
    for decision in records.decisions():
        if isinstance(decision, Admission):
            for receipt in decision.receipts:
                rulings[people.anyone(decision.student), receipt, decision.ground].add(decision.accepted)
    return rulings


def _grounds(one: HandIn, deadline: datetime | None) -> Iterator[Ground]:
    """Why a submission needs the teacher's word."""
    if one.last.query:
        yield "paper" if one.answers else "unreadable"
    if deadline and one.answers and (is_after(one.time, deadline) if one.time else one.last.late):
        yield "late"


def _adds_nothing(held: HandIn, counted: HandIn) -> bool:
    """Whether it is the very submission that counts, as another download has it, or is empty and no later."""
    if not held.answers:
        return not held.last.is_later_than(counted.last)
    return held.last.sender == counted.last.sender and held.answers == counted.answers


def _is_same_hand(one: Answers, other: Answers) -> bool:
    """False if a platform, an address or a name shows two people. Anybody can type another's id into a form."""
    signs = (one.sender, other.sender), (folded(one.contact), folded(other.contact))
    return not (any(a and b and a != b for a, b in signs) or is_another_name(one.name, other.name))
