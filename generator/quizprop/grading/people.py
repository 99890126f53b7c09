"""Whose script a submission is. Nobody is guessed: what does not match exactly is reported."""

import re
from collections import defaultdict
from collections.abc import Iterable

from quizprop.errors import QuizpropError, did_you_mean
from quizprop.grading.entries import ScriptId, excerpt
from quizprop.grading.papers import Papers
from quizprop.grading.records import Script
from quizprop.grading.submission import Submission
from quizprop.papers.key import Paper
from quizprop.tables.table import folded


class People:
    """The roster as the key has it, and the students whom only responses have named."""

    def __init__(self, papers: Papers, scripts: Iterable[ScriptId] = ()) -> None:
        self._papers = papers
        self._codes = {_code(paper.id): paper for paper in papers.key.papers}
        self._others: dict[str, str] = {}
        self._numbered: dict[str, set[str]] = defaultdict(set)  # their ids, by what is left without zeros
        for script in scripts:
            self._remember(script.student)
        self.roster: dict[str, Paper] = {}
        for paper in sorted(papers.key.papers, key=lambda paper: paper.withdrawn):
            if paper.student:
                self.roster.setdefault(paper.student, paper)
        self._ids = {folded(student): student for student in self.roster}
        self._aliases: dict[str, set[str]] = defaultdict(set)
        for student, paper in self.roster.items():
            contacts = (paper.aliases.get(role, "") for role in ("email", "login", "canvas_id"))
            for alias in filter(None, (student, paper.name, f"{paper.name} {student}", *contacts)):
                self._aliases[_alias(alias)].add(student)

    def paper(self, text: str) -> Paper | None:
        return self._codes.get(_code(text))

    def student(self, text: str) -> str:
        """The one student of the roster with this id, name, email or login, if there is just one."""
        if student := self._ids.get(folded(text)):
            return student
        found = self._aliases.get(_alias(text), ())
        return next(iter(found)) if len(found) == 1 else ""

    def named(self, script: Script) -> Script:
        """With the name that the roster has."""
        own = self.roster.get(script.id.student)
        return script._replace(name=own.name) if own and own.name else script

    def other(self, text: str) -> str:
        """A student who is not on the roster, as first written. A spreadsheet makes 9001 of 009001."""
        if known := self._others.get(folded(text)):
            return known
        bare = text.lstrip("0")
        alike = [id for id in self._numbered.get(bare, ()) if bare in (id, text)]
        return alike[0] if len(alike) == 1 else text

    def identify(self, submission: Submission, problems: list[str]) -> ScriptId:
        """Raises QuizpropError if it cannot be told which paper was answered."""
        paper = self.paper(submission.paper) if submission.paper else None
        if submission.paper and not paper:
            code = excerpt(submission.paper)
            raise QuizpropError(f"no paper has the code {code}", did_you_mean(submission.paper, self._codes))
        written = submission.student or submission.contact or submission.name
        known = (
            self.student(submission.student)
            if submission.student
            else self.student(submission.contact) or self.student(submission.name)
        )
        if submission.variants:  # the platform dealt the questions, so no paper says whose they are
            known = known or self.student(submission.contact)
            paper = self.roster[known] if known else self._papers.by_code[min(submission.variants.items())[1]]
        elif not paper:
            paper = self.roster[known] if known else self._only_paper(written)
        if not known and not submission.student and paper.student and not submission.variants:
            known = paper.student  # a name may be written in many ways, and the code cannot
        student = known or self._remember(self.other(written))
        if written and self.roster and not known:
            problems.append(
                f"{submission.place}: {excerpt(written)} is not on the roster, and is graded as written."
            )
        elif paper.student not in ("", student) and not submission.variants:
            problems.append(
                f"{submission.place}: {student} is graded on paper {paper.id}, which was printed for {paper.student}."
            )
        if known and self.student(submission.contact) not in ("", known):
            problems.append(
                f"{submission.place}: {submission.contact} is not the address of {known}. Check the id."
            )
        return ScriptId(paper.id, student)

    def _remember(self, student: str) -> str:
        self._others[folded(student)] = student
        if student.isdigit():
            self._numbered[student.lstrip("0")].add(student)
        return student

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
    """Spreadsheets strip an id's leading zeros, and `Last, First` is `First Last`."""
    words = re.sub(r"[,()·]", " ", folded(text)).split()
    return " ".join(sorted(word.lstrip("0") if word.isdigit() else word for word in words))
