"""A roster against the papers that exist: who is still the same person, and where that is in doubt."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from quizprop.course.course import Course
from quizprop.course.identity import CONTACTS, Names, are_comparable, id_key, may_be_one_name, name_key
from quizprop.course.roster import Student
from quizprop.errors import QuizpropError, some
from quizprop.papers.key import Paper
from quizprop.papers.seating import update_owner
from quizprop.tables.table import folded

_LISTED = 5  # doubts or notes, before the rest are counted
RENAME_HINT = (
    'If it is the same person, say so once in course.toml: renamed = ["ID"] for a new name, '
    'or renamed = ["OLD=NEW"] for a new id.'
)
_Lookup = Callable[[Student], Iterable[str]]


def follow_roster(papers: Sequence[Paper], course: Course) -> list[str]:
    """Give these papers, in memory, the ids, names and leavers of the course's roster. Returns why it cannot."""
    try:
        if not any(paper.student for paper in papers) or not course.settings.roster:
            return []
        students = course.roster().students
    except QuizpropError as error:
        return [f"{error.message} Students are named as in the key."]
    changes = RosterChanges(students, papers, (), marked=True, standing=course.settings.renamed)
    if changes.problem:
        return [f"{changes.problem} Students are named as in the key. {RENAME_HINT}"]
    if changes.pairs:  # or else the papers are another class's
        listed = {student.id: student for student in changes.students}
        changes.give_new_ids()
        for paper in papers:
            if paper.student in listed:
                update_owner(paper, listed[paper.student])
            elif paper.student:
                paper.withdrawn = True
    return []


class RosterChanges:
    """`renamed` holds the teacher's word for the rest: `ID` has a new name, and `OLD=NEW` a new id.

    Once anything is `marked`, a new name that cannot be compared with the old one needs that word too.
    The `standing` words are the whole course's, so each is taken only where it fits these papers.
    A standing `ID` also says that its student is not a namesake who has left.
    """

    def __init__(
        self,
        students: Sequence[Student],
        saved: Sequence[Paper],
        renamed: Sequence[str],
        marked: bool,
        standing: Sequence[str] = (),
    ) -> None:
        self._papers = {paper.student: paper for paper in saved if paper.student}
        self._before = {id: Student(id, paper.name, paper.aliases) for id, paper in self._papers.items()}
        self._now = {student.id: student for student in students}
        self.pairs = {id: id for id in self._now if id in self._before}  # from the roster's id to the key's
        self._vouched_for = {self._take_word(word) for word in renamed}
        for word in standing:
            with suppress(QuizpropError):
                self._vouched_for.add(self._take_word(word))
        self._pair_by(lambda old: map(id_key, [old.id, *self._papers[old.id].former_ids]), _plain_id)
        self._pair_by(_contacts, _contacts)
        doubts = self._pair_by_name() | self._doubt_pairs(marked)
        self.doubts = {id: doubt for id, doubt in doubts.items() if id not in standing}  # by the roster's id

    @property
    def students(self) -> list[Student]:
        """The roster, with the ids that the key is to have."""
        return [replace(student, id=self._lasting_id(student)) for student in self._now.values()]

    @property
    def problem(self) -> str:
        """Why marks could end up on another person; empty if they cannot."""
        if not self.doubts:
            return ""
        return f"The roster would put marks on other people: {some([*self.doubts.values()], _LISTED, '; ')}."

    @property
    def notes(self) -> list[str]:
        """The corrections that are taken."""
        pairs = [(self._before[old], self._now[new]) for new, old in self.pairs.items()]
        names = [
            f"{old.id} was {old.name} and is {new.name}"
            for old, new in pairs
            if old.name and new.name and old.name != new.name
        ]
        ids = [f"{old.id} is {id}" for old, new in pairs if (id := self._lasting_id(new)) != old.id]
        changes = {"Names corrected": names, "Ids changed, with their papers and marks": ids}
        return [f"{what}: {some(listed, _LISTED, '; ')}." for what, listed in changes.items() if listed]

    def give_new_ids(self) -> None:
        """Change the saved papers of those who have one."""
        for new, old in self.pairs.items():
            if (id := self._lasting_id(self._now[new])) != old:
                paper = self._papers[old]
                paper.student, paper.former_ids = id, sorted({*paper.former_ids, old} - {id})

    def _take_word(self, word: str) -> str:
        """Pair the two that a `--renamed` names, and return the roster's id."""
        before, _, after = (text.strip() for text in word.partition("="))
        new = _find(after or before, self._now)
        old = _find(before, self._before) or next(
            (id for id, paper in self._papers.items() if before in paper.former_ids), ""
        )
        if not old or not new:
            lacking = f"no paper is for {before}" if not old else f"the roster has no {after or before}"
            raise QuizpropError(f"--renamed {word}: {lacking}.")
        taken = {id for paper in self._papers.values() if paper.student != old for id in paper.former_ids}
        if new != old and (new in self._before or new in taken or old in self._now):
            raise QuizpropError(
                f"--renamed {word}: one id would stand for two people in this exam's records.",
                "Keep the ids that the papers were made with, and give newcomers ids of their own.",
            )
        self.pairs[new] = old
        return new

    def _unpaired(self) -> tuple[list[Student], list[Student]]:
        """Those of the key, and those of the roster."""
        paired = set(self.pairs.values())
        return (
            [old for old in self._before.values() if old.id not in paired],
            [new for new in self._now.values() if new.id not in self.pairs],
        )

    def _pair_by(self, of_old: _Lookup, of_new: _Lookup) -> None:
        """Pair those who share a sign that nobody else in the key has."""
        gone, arrived = self._unpaired()
        owners: dict[str, set[str]] = {}
        for old in gone:
            for sign in of_old(old):
                owners.setdefault(sign, set()).add(old.id)
        self._pair_unique({new.id: {id for s in of_new(new) for id in owners.get(s, ())} for new in arrived})

    def _pair_unique(self, candidates: dict[str, set[str]]) -> None:
        claims: dict[str, list[str]] = {}
        for new, olds in candidates.items():
            for old in olds:
                claims.setdefault(old, []).append(new)
        self.pairs |= {
            news[0]: old for old, news in claims.items() if len(news) == len(candidates[news[0]]) == 1
        }

    def _pair_by_name(self) -> dict[str, str]:
        """A name decides where one side has no real id. Between two ids it only raises a doubt."""
        gone, arrived = self._unpaired()
        names = Names({old.id: old.name for old in gone})
        candidates, doubts = {}, {}
        for new in arrived:
            alike = [self._before[id] for id in names.like(new.name)]
            alike = [old for old in alike if not _contacts_differ(old, new)]
            candidates[new.id] = {old.id for old in alike if min(_strength(old), _strength(new)) < 2}
            for old in alike:
                is_namesake = old.id not in candidates[new.id] and name_key(old.name) == name_key(new.name)
                if is_namesake and not self._papers[old.id].withdrawn:
                    doubts[new.id] = f"{new.name} had the id {old.id} and would have {new.id}"
        self._pair_unique(candidates)
        return doubts

    def _doubt_pairs(self, marked: bool) -> dict[str, str]:
        pairs = [(self._before[old], self._now[new]) for new, old in self.pairs.items()]
        if all(old == new for old, new in pairs):
            return {}
        names_before = Names({id: old.name for id, old in self._before.items()})
        names_now = Names({id: new.name for id, new in self._now.items()})
        owners = Counter(contact for old in self._before.values() for contact in _contacts(old))

        def is_same_person(old: Student, new: Student) -> bool:
            if known := {contact for contact in _contacts(new) if owners[contact] == 1}:
                return known <= _contacts(old)
            if not old.name or not new.name or name_key(old.name) == name_key(new.name):
                return True
            if names_before.called(new.name) or names_now.called(old.name):  # as when a list is renumbered
                return False
            return may_be_one_name(old.name, new.name) or not (marked or are_comparable(old.name, new.name))

        return {
            new.id: f"{old.id} was {_described(old)} and would be {_described(new)}"
            for old, new in pairs
            if new.id not in self._vouched_for and not is_same_person(old, new)
        }

    def _lasting_id(self, new: Student) -> str:
        """The key's id stays where the roster's is a poorer form of it."""
        if (old := self._before.get(self.pairs.get(new.id, ""))) is None or old.id == new.id:
            return new.id
        if id_key(old.id) == id_key(new.id):
            return max(old.id, new.id, key=len)  # with its zeros
        is_outdated = new.id in self._papers[old.id].former_ids and new.id not in self._vouched_for
        return old.id if is_outdated or _strength(old) > _strength(new) else new.id


def _find(id: str, students: dict[str, Student]) -> str:
    return id if id in students else next((known for known in students if id_key(known) == id_key(id)), "")


def _plain_id(student: Student) -> list[str]:
    return [id_key(student.id)]


def _contacts(student: Student) -> set[str]:
    return {f"{role} {folded(text)}" for role in CONTACTS if (text := student.aliases.get(role))}


def _contacts_differ(one: Student, other: Student) -> bool:
    return any(role in one.aliases and role in other.aliases for role in CONTACTS)


def _strength(student: Student) -> int:
    """0 for someone known by name alone, 1 by an address or login, and 2 by an id."""
    return 0 if student.id == student.name else 1 if student.id in student.aliases.values() else 2


def _described(student: Student) -> str:
    email = student.aliases.get("email") or student.aliases.get("login", "")
    return f"{student.name} ({email})" if student.name and email else student.name or email
