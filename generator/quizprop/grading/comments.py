"""What a student may read of a marker's words. Feedback and the appeal page both ask here.

A note is for markers alone, and so is a comment that names another student.
"""

from collections.abc import Iterable
from functools import cached_property

from quizprop.course.identity import CONTACTS
from quizprop.errors import excerpt
from quizprop.grading.entries import Decision, Override, Points, ScriptId
from quizprop.grading.mentions import Mentions
from quizprop.grading.records import Records
from quizprop.grading.rubric import criteria, findings_and_comment
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.locale import sentences
from quizprop.papers.index import Papers
from quizprop.questions.question import Question


class Comments:
    """Finds the comments that name another student."""

    def __init__(self, papers: Papers, records: Records) -> None:
        self._papers, self._records = papers, records

    def shown(self, decision: Decision, script: ScriptId, score: PartScore) -> str:
        """As much of the decision's reason as this script's student may read."""
        findings, comment = findings_and_comment(decision, score.part)
        if self.other_named(decision, script, score):
            comment = ""
        return sentences(*(finding.sentence for finding in findings), comment)

    def other_named(self, decision: Decision, script: ScriptId, score: PartScore) -> str:
        """The words by which the decision's comment names another student, or nothing."""
        if not (comment := findings_and_comment(decision, score.part)[1]):
            return ""
        own = {script.student, _paper(script.paper), _paper(score.paper)}
        return self._mentions.other_than(own, comment, _wording(score.question))

    def for_feedback(self, script: ScriptScore) -> dict[str, list[str]]:
        """By part, the comments that came with its points. A reason for the whole class is not one."""
        return {
            score.id: [
                text
                for decision in score.decisions
                if isinstance(decision, Override | Points)
                and (text := self.shown(decision, script.id, score))
            ]
            for score in script.parts
            if score.decisions and not score.is_open
        }

    def kept_back(self, scripts: Iterable[ScriptScore]) -> dict[str, str]:
        """By the decision's id, what to tell the marker about each comment that counts as a note."""
        named: dict[str, str] = {}
        for script in scripts:
            for score in script.parts:
                for one in score.decisions:
                    if not isinstance(one, Override | Points):  # for the class, whoever it names is another
                        if one.id not in named:
                            named[one.id] = self.other_named(one, ScriptId("", ""), score)
                    elif not named.get(one.id):
                        named[one.id] = self.other_named(one, script.id, score)
        return {id: warning(words) for id, words in named.items() if words}

    @cached_property
    def _mentions(self) -> Mentions:
        mentions, named = Mentions(), set()
        for paper in self._papers.key.papers:
            mentions.add_code(_paper(paper.id), paper.id)
            contacts = [paper.aliases.get(role, "") for role in CONTACTS]
            _learn(mentions, paper.student, [*paper.former_ids, *contacts], [paper.name, *paper.former_names])
            if paper.name:
                named.add(paper.student)
        for script in self._records.script_ids():
            rows = self._records.signatures(script)
            # A name that differs from the roster's may be a classmate's, so it is not taken as this student's.
            names = [] if script.student in named else [row.name for row in rows]
            _learn(mentions, script.student, [row.contact for row in rows], names)
        return mentions


def warning(named: str) -> str:
    return f"The comment names another student ({excerpt(named)}), so it is kept as a note for markers alone."


def _learn(mentions: Mentions, student: str, codes: list[str], names: list[str]) -> None:
    if not student:
        return
    is_name = "@" not in student and not any(map(str.isdigit, student))  # where there are no ids
    for code in filter(None, codes if is_name else [student, *codes]):
        mentions.add_code(student, code)
    for name in filter(None, [student, *names] if is_name else names):
        mentions.add_name(student, name)


def _paper(code: str) -> str:
    return f"paper {code}"


def _wording(question: Question) -> str:
    keys = (text for part in question.parts for text in (part.answer, *part.options, *criteria(part)))
    return " ".join([*question.wording, question.whole_solution, *keys])
