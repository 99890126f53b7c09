"""The attempts at an exported exam, as either platform's report lists them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from quizprop.errors import QuizpropError
from quizprop.papers.index import Papers
from quizprop.papers.key import Paper
from quizprop.platforms.answers_back import Typed
from quizprop.platforms.fields import Form
from quizprop.platforms.forms import form_to_read
from quizprop.platforms.pools import check_of, essay_content, variant_seed
from quizprop.questions.question import Question
from quizprop.responses.submission import Submission
from quizprop.tables.table import Row, Table, folded


class Asked(NamedTuple):
    """What a platform's question asked, as its tag tells."""

    paper: Paper
    question: Question
    forms: list[Form]  # in the order of their letters


class Tags:
    """Finds what each tag of a report asked."""

    def __init__(self, papers: Papers) -> None:
        self._papers = papers
        self._known: dict[str, Asked] = {}

    def asked(self, tag: re.Match[str]) -> Asked:
        """Raises QuizpropError if the tag is not of this key."""
        if tag[0] not in self._known:
            paper = self._papers.by_code.get(tag["paper"])
            question = _question(paper, int(tag["number"]) - 1) if paper else None
            seed = variant_seed(self._papers.key, tag["paper"], question) if question else ""
            if not paper or not question or check_of(seed) != tag["check"]:
                raise QuizpropError(
                    f"{tag[0]} is from another exam, or from papers that were replaced since."
                )
            parts = [part for part in question.parts if part.letter in tag["letters"]]
            forms = [form_to_read(part, seed, part.letter in (tag["joined"] or "")) for part in parts]
            self._known[tag[0]] = Asked(paper, question, forms)
        return self._known[tag[0]]


@dataclass
class Attempt:
    """One row of a report: who made the attempt, and its answers."""

    row: Row
    student: str
    contact: str
    name: str
    answers: dict[str, Typed] = field(default_factory=dict)  # by part, numbered as in the exam file
    variants: dict[int, Asked] = field(default_factory=dict)  # the one on record, by each question's slot

    @property
    def who(self) -> str:
        return self.student or self.contact or self.name

    def add(self, asked: Asked, answers: dict[str, Typed]) -> None:
        """Add the answers to one question, by part letter. Add its marked parts before its essays."""
        slot = asked.question.slot
        on_record = self.variants.setdefault(slot, asked).question
        for letter, typed in answers.items():
            if (id := f"{slot + 1}{letter}") in self.answers:
                raise QuizpropError(f"the quiz drew question {slot + 1} twice.")
            is_elsewhere = typed.text and on_record is not asked.question
            if is_elsewhere and _essay(on_record, letter) != _essay(asked.question, letter):
                typed = Typed(typed.text, f"This answers the question as it is on paper {asked.paper.id}.")
            self.answers[id] = typed


def submissions_of(
    table: Table, attempts: Iterable[Attempt], add_answers: Callable[[Attempt], None], if_several: str
) -> list[Submission]:
    """Read each student's one attempt, and report the rest. `add_answers` refuses one by raising QuizpropError."""
    problems = table.summary.problems
    finished: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in {tuple(attempt.row.cells): attempt for attempt in attempts}.values():
        try:
            if not attempt.who:
                raise QuizpropError("it has no ID number, email address or name.")
            add_answers(attempt)
            if not attempt.variants:
                raise QuizpropError("none of its questions has a quizprop tag.")
        except QuizpropError as error:
            problems.append(f"{table.place(attempt.row)} ({attempt.who}) is not graded: {error.message}")
            table.summary.leave_out(attempt.row.number, [attempt.who])
        else:
            finished[folded(attempt.who)].append(attempt)
    for own in (own for own in finished.values() if len(own) > 1):
        rows = ", ".join(str(attempt.row.number) for attempt in own)
        problems.append(
            f"{table.name}: {own[0].who} finished {len(own)} attempts (rows {rows}), and none is graded. {if_several}"
        )
        for attempt in own:
            table.summary.leave_out(attempt.row.number, [attempt.who])
    return [_submission(table, own[0]) for own in finished.values() if len(own) == 1]


def _submission(table: Table, attempt: Attempt) -> Submission:
    return Submission(
        table.place(attempt.row),
        attempt.row.number,
        student=attempt.student,
        name=attempt.name,
        contact=attempt.contact,
        answers={part: typed.text for part, typed in attempt.answers.items()},
        doubts={part: typed.doubt for part, typed in attempt.answers.items() if typed.doubt},
        variants={slot: asked.paper.id for slot, asked in attempt.variants.items()},
    )


def _question(paper: Paper, slot: int) -> Question | None:
    return next((question for question in paper.questions if question.slot == slot), None)


def _essay(question: Question, letter: str) -> list[bytes]:
    return [essay_content(question, part) for part in question.parts if part.letter == letter]
