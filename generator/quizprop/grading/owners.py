"""Whose script a scanned page is. Nobody is guessed: a page that leaves any doubt waits for a person.

A named paper says whose it is. An unnamed one has an id on its first page, and may have been photocopied for
several students.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import cached_property

from quizprop.course.course import Course
from quizprop.course.identity import id_key
from quizprop.grading.absences import recorded_absences
from quizprop.grading.entries import Answers, ScriptId
from quizprop.grading.neighbours import within_one
from quizprop.grading.register import Register
from quizprop.responses.scans.page import Page

_EMPTY = "No answer shows on it. The student may have been absent, or the scan may have lost faint pencil."


class Owners:
    """The script of each page that has one, and for the others why not. Both are by digest.

    An unused spare is in neither. `filed` is the entry on record for each page that has one.
    """

    def __init__(self, pages: Sequence[Page], filed: Mapping[str, Answers], register: Register) -> None:
        self.scripts: dict[str, ScriptId] = {}
        self.waiting: dict[str, str] = {}
        self.id_doubts: dict[str, str] = {}  # for each first page whose id was not taken
        self.claimed: set[str] = set()  # the students whom those ids name
        self._register, self._filed = register, filed
        self._papers, self._records = register.papers.by_code, register.records
        by_paper = self._written_on(pages)
        self._students = {page.digest: said for page in pages if (said := self._said_by_person(page))}
        self._take_ids([page for sheets in by_paper.values() for page in sheets])
        for code, sheets in by_paper.items():
            if self._papers[code].student:
                self._own_named(code, sheets)
            else:
                self._own_unnamed(code, sheets)
        self._note_unused(pages)

    def _written_on(self, pages: Sequence[Page]) -> dict[str, list[Page]]:
        """Sort the pages by paper, leaving out empty ones that belong to no script."""
        by_paper = defaultdict(list)
        written = {(page.paper, page.page) for page in pages if not page.is_empty}
        used = {paper for paper, _ in written}
        for page in pages:
            if page.paper not in self._papers:
                self.waiting[page.digest] = f"The key has no paper {page.paper}."
                continue
            is_left_empty = page.paper in used and (page.paper, page.page) not in written
            entry = self._filed.get(page.digest)
            if not page.is_empty or is_left_empty or page.is_assigned or (entry and not entry.inferred):
                by_paper[page.paper].append(page)
            elif self._papers[page.paper].student or not page.is_untouched:
                self.waiting[page.digest] = _EMPTY
        return by_paper

    def _note_unused(self, pages: Sequence[Page]) -> None:
        """Say of an empty named sheet if its student sat a spare."""
        sat = {script.student: script.paper for script in self.scripts.values() if script.student}
        for page in (page for page in pages if self.waiting.get(page.digest) == _EMPTY):
            student = self._papers[page.paper].student
            if (other := sat.get(student, page.paper)) != page.paper:
                self.waiting[page.digest] = (
                    f"No answer shows on it, and {student} has a script on paper {other}. "
                    "If this sheet was not used, dismiss it."
                )

    def _said_by_person(self, page: Page) -> str:
        entry = self._filed.get(page.digest)
        if entry and not entry.inferred:
            return entry.student
        return self._register.people.anyone(page.student)

    def _own_named(self, code: str, pages: list[Page]) -> None:
        """Give the pages to the paper's student, unless a person has said that another sat it."""
        said = {id.student for id in self._scripts_by_people if id.paper == code}
        student = said.pop() if len(said) == 1 else self._papers[code].student
        for page in pages:
            self.scripts[page.digest] = ScriptId(code, self._students.get(page.digest, student))

    def _own_unnamed(self, code: str, pages: list[Page]) -> None:
        """Keep the pages together if they are one student's. Else each needs a student of its own."""
        known = {page.digest: self._students[page.digest] for page in pages if page.digest in self._students}
        for page in pages:  # another scan of a first page whose student is known
            twins = (one for one in pages if one.digest in known and _look_alike(one, page))
            if page.page == 1 and page.digest not in known and (twin := next(twins, None)):
                known[page.digest] = known[twin.digest]
        copies = defaultdict(set)
        for page in pages:
            if page.is_placed or page.digest in known:
                copies[page.page].add(known.get(page.digest) or repr((page.student_id.text, page.texts)))
        students = set(known.values())
        is_shared = len(students) > 1 or any(len(different) > 1 for different in copies.values())
        for page in pages:
            if page.digest in known or not is_shared:
                student = known.get(page.digest) or min(students, default="")
                self.scripts[page.digest] = ScriptId(code, student)
            elif self._is_kept_nameless(page):
                self.scripts[page.digest] = ScriptId(code, "")
            else:
                why = self.id_doubts.get(page.digest, "This page has no id that can be read.")
                self.waiting[page.digest] = f"Several students may have sat paper {code}. {why}"

    def _is_kept_nameless(self, page: Page) -> bool:
        """Whether it is on a script with no student that a person has worked on. They name it themselves."""
        entry = self._filed.get(page.digest)
        return bool(entry and not entry.student and entry.script in self._scripts_by_people)

    def _take_ids(self, pages: list[Page]) -> None:
        """Take each written id that can be nobody else's.

        Ids often run in sequence, so one misread digit may give a classmate's. That shows, since then either
        the classmate has two scripts, or a student whose id is one character away has none.
        """
        firsts = [p for p in pages if p.page == 1 and not self._papers[p.paper].student]
        firsts = [page for page in firsts if page.digest not in self._students]
        if not firsts:
            return
        sat = defaultdict(set)  # the papers that each student seems to have sat
        for id in self._scripts_by_people:
            sat[id.student].add(id.paper)
        for page in pages:
            sat[self._students.get(page.digest) or self._papers[page.paper].student].add(page.paper)
        students = class_list(self._register)
        read = {page.digest: students.get(id_key(page.student_id.text), "") for page in firsts}
        for page in firsts:
            sat[read[page.digest]].add(page.paper)
        absent = recorded_absences(self._records, self._register.people)
        unseen = [student for student in students.values() if student not in sat and student not in absent]
        for page in firsts:
            student = read[page.digest]
            if doubt := self._id_doubt(page, student, sat.get(student, set()), unseen, absent):
                self.id_doubts[page.digest] = doubt
                self.claimed |= {student} - {""}
            elif not self._is_kept_nameless(page):
                self._students[page.digest] = student

    def _id_doubt(
        self, page: Page, student: str, papers: set[str], unseen: list[str], absent: Container[str]
    ) -> str:
        text = page.student_id.text
        if not text:
            return "No student id was read on it."
        if page.student_id.doubt:
            return f"The student id may be {text}, but that is not sure."
        if not student:
            return f"The student id reads {text}, which is on no class list."
        if student in absent:
            return f"The student id reads {text}, but {student} was recorded as absent."
        if others := papers - {page.paper}:
            return f"The student id reads {text}, but {student} also has paper {min(others)}."
        if near := [other for other in unseen if within_one(text, other) or within_one(student, other)]:
            return f"The student id reads {text}, which is one character from that of {near[0]}, who has no script."
        return ""

    @cached_property
    def _scripts_by_people(self) -> set[ScriptId]:
        """The scripts on which a person has entered something, or which a person has named."""
        records = self._records
        return {
            id
            for id in records.script_ids()
            if records.overrides_of(id) or not all(entry.inferred for entry in records.answers_of(id))
        }


def class_list(register: Register) -> dict[str, str]:
    """Each student by the key of their id: those of the papers, or else those of the course's roster."""
    students, course = list(register.people.roster), Course(register.folders.root)
    if not students and course.settings.roster:
        students = [student.id for student in course.roster().students]
    by_key = defaultdict(list)
    for student in students:
        by_key[id_key(student)].append(student)
    return {key: found[0] for key, found in by_key.items() if len(found) == 1}


def _look_alike(one: Page, other: Page) -> bool:
    same_id = one.student_id.text == other.student_id.text != ""
    return same_id and one.page == other.page and one.texts == other.texts
