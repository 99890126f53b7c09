"""Whose script a submission is. Nobody is guessed: what does not match exactly is reported."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations

from quizprop.course.identity import CONTACTS, Names, id_key, is_another_name, may_be_one_name, name_key
from quizprop.course.roster import Student
from quizprop.errors import QuizpropError, did_you_mean, excerpt
from quizprop.grading.entries import Answers, ScriptId
from quizprop.grading.newcomers import Newcomers
from quizprop.grading.records import Records, Script
from quizprop.papers.index import Papers
from quizprop.papers.key import Paper
from quizprop.responses.submission import Submission
from quizprop.tables.table import folded

_COMPARED = 20  # rows about one script


class Roll:
    """The students of some papers, found by any of their ids, names and contacts."""

    def __init__(self, papers: Iterable[Paper]) -> None:
        self.roster: dict[str, Paper] = {}
        for paper in sorted(papers, key=lambda paper: paper.withdrawn):
            if paper.student:
                self.roster.setdefault(paper.student, paper)
        self._ids = {folded(student): student for student in self.roster}

    @staticmethod
    def of(students: Iterable[Student]) -> "Roll":
        """The students of a roster, who need not have papers."""
        return Roll(
            Paper(id="", student=s.id, name=s.name, aliases=s.aliases, questions=[]) for s in students
        )

    @cached_property
    def _aliases(self) -> dict[str, set[str]]:
        aliases = defaultdict(set)
        for student, paper in self.roster.items():
            ids, names = [student, *paper.former_ids], [paper.name, *paper.former_names]
            contacts = (paper.aliases.get(role, "") for role in CONTACTS)
            signed = (f"{name} {id}" for name in names for id in ids)  # as a worksheet prints it
            for alias in filter(None, (*ids, *names, *signed, *contacts)):
                aliases[_alias(alias)].add(student)
        return aliases

    def student(self, text: str) -> str:
        """The one student of the roster with this id, name, email or login, if there is just one."""
        if not text or text in self.roster:
            return text
        if student := self._ids.get(folded(text)):
            return student
        found = self._aliases.get(_alias(text), ())
        return next(iter(found)) if len(found) == 1 else ""


class People(Roll):
    """The roster as the key has it, and the students whom only responses have named."""

    def __init__(self, papers: Papers) -> None:
        super().__init__(papers.key.papers)
        self._papers = papers
        self._codes = {_code(paper.id): paper for paper in papers.key.papers}
        self.newcomers = Newcomers()

    @cached_property
    def _names(self) -> Names:
        return Names({student: paper.name for student, paper in self.roster.items()})

    def paper(self, text: str) -> Paper | None:
        return self._codes.get(_code(text))

    def anyone(self, text: str) -> str:
        """The student who is known by this text, on the roster or off it; else the text itself."""
        return self.student(text) or self.newcomers.student(text)

    def unify_ids(self, records: Records, arriving: Iterable[Submission] = ()) -> None:
        """Count each person's scripts under one id, whichever of their ids, contacts and names a file gave."""
        scripts = records.script_ids()
        rows: list[Answers | Submission] = [row for id in scripts for row in records.signatures(id)]
        rows += [row for row in arriving if not row.is_empty]
        for script in scripts:
            if script.student not in self.roster:
                self.newcomers.remember(script.student)
        for row in rows:
            known = self.student(row.student)
            student = known or self.newcomers.spelling(row.student or row.contact)
            self.newcomers.link(student, row.contact, "" if known else row.name)
        new_ids = {}
        for script in scripts:
            if (student := self.anyone(script.student)) != script.student:
                is_dealt = student in self.roster and records.script(script).variants
                new_ids[script] = ScriptId(self.roster[student].id if is_dealt else script.paper, student)
        records.rename(new_ids)

    def named(self, script: Script, signatures: list[Answers]) -> Script:
        """Give a script the roster's name, and any doubt that its rows raise about whose it is."""
        own = self.roster.get(script.id.student)
        doubts = [doubt for row in signatures if (doubt := self._doubt(own, row))] if own else []
        if not (own and own.name):
            doubts += [
                f"{one.place} has the name {excerpt(one.name)} and {other.place} has {excerpt(other.name)}"
                for one, other in combinations(signatures[:_COMPARED], 2)
                if one.name != other.name and is_another_name(one.name, other.name)
            ]
        return script._replace(name=(own and own.name) or script.name, dispute="; ".join(doubts[:3]))

    def identify(self, submission: Submission) -> ScriptId:
        """Find the submission's paper and student. Raises QuizpropError if the paper cannot be told."""
        paper = self.paper(submission.paper) if submission.paper else None
        if submission.paper and not paper:
            code = excerpt(submission.paper)
            raise QuizpropError(f"no paper has the code {code}", did_you_mean(submission.paper, self._codes))
        written = submission.student or submission.contact or submission.name
        signs = submission.student, submission.contact, "" if submission.student else submission.name
        student = next(filter(None, map(self.student, signs)), "") or self.newcomers.student(written)
        own = self.roster.get(student)
        if submission.variants:  # the platform dealt the questions, so no paper says whose they are
            paper = own or self._papers.by_code[min(submission.variants.items())[1]]
        elif not paper:
            paper = own or self._only_paper(written)
        # A name may be written in many ways, and the code cannot. Together they outweigh an unknown id.
        is_printed_for = not submission.student or self.student(submission.name) == paper.student
        if not own and paper.student and is_printed_for and not submission.variants:
            student, own = paper.student, paper
        if not own:
            self.newcomers.remember(student)
        return ScriptId(paper.id, student)

    def surprises(self, submission: Submission, script: ScriptId) -> Iterator[str]:
        """What the teacher should know of how `identify` filed the submission."""
        place, student, owner = submission.place, script.student, self._papers.by_code[script.paper].student
        written = submission.student or submission.contact or submission.name
        if written and self.roster and student not in self.roster:
            yield f"{place}: {excerpt(written)} is not on the roster, and is graded as written."
        elif owner not in ("", student) and not submission.variants:
            yield f"{place}: {student} is graded on paper {script.paper}, which was printed for {owner}."
        if student in self.roster and submission.student and not self.student(submission.student):
            yield (
                f"{place}: the id {excerpt(submission.student)} is not on the roster. "
                f"By {excerpt(submission.contact or submission.name)}, the row is graded as {student}'s."
            )

    def _doubt(self, own: Paper, row: Answers) -> str:
        """Why a row that was filed under this student may be another's."""
        is_own_contact = row.contact in own.aliases.values()
        by_contact = own.student if is_own_contact else self.student(row.contact)
        if by_contact not in ("", own.student):
            return f"{row.place} has {excerpt(row.contact)}, which is the address of {by_contact}"
        names = [name for name in (own.name, *own.former_names) if name]
        if not row.name or row.name in names or name_key(row.name) in map(name_key, names):
            return ""
        others = self._names.called(row.name) or [*filter(None, [self.student(row.name)])]
        if own.student in others or (not others and any(may_be_one_name(row.name, name) for name in names)):
            return ""
        if others := others or self._names.like(row.name):
            return f"{row.place} has the name {excerpt(row.name)}, which is that of {' or '.join(others[:3])}"
        if names and not by_contact and all(is_another_name(row.name, name) for name in names):
            return f"{row.place} has the name {excerpt(row.name)}, and the roster has {excerpt(own.name)}"
        return ""

    def _only_paper(self, written: str) -> Paper:
        if len(self._papers.key.papers) == 1:
            return self._papers.key.papers[0]
        if written and len(self._aliases.get(_alias(written), ())) > 1:
            raise QuizpropError(
                f"several students are called {excerpt(written)}", "Give the id or the paper code."
            )
        if written and self.roster:
            raise QuizpropError(
                f"the student {excerpt(written)} is unknown", "Correct it, or give the paper code."
            )
        raise QuizpropError("it has no paper code", "Give one in a 'paper' column.")


def _code(text: str) -> str:
    return re.sub(r"[\s`-]", "", folded(text)).upper()


def _alias(text: str) -> str:
    """A name in any order and without its accents, or an id without its zeros. An address stays whole."""
    if "@" in text:
        return folded(text)
    return name_key(text) if " " in text.strip() or "," in text else id_key(text)
