"""Moodle's Responses report: a row for each attempt, with each question's text beside the response to it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from quizprop.errors import QuizpropError
from quizprop.papers.key import Key, Paper
from quizprop.platforms.moodle_answers import FIRST_BOX, NO_RESPONSE, Typed, read_cell
from quizprop.platforms.moodle_reports import DOWNLOAD, tagged_columns
from quizprop.platforms.pools import TAG, check_of, essay_content, variant_seed
from quizprop.questions.question import Question
from quizprop.responses.respondents import find_respondents
from quizprop.tables.columns import Columns
from quizprop.tables.people import heading, person_id, person_name
from quizprop.tables.table import Row, Table, folded

_UNFINISHED = ("in progress", "overdue", "never submitted", "not started")


@dataclass
class Attempt:
    """One row of the report: who made the attempt, and its answers."""

    row: Row
    student: str
    email: str
    name: str
    answers: dict[str, Typed] = field(default_factory=dict)  # by part, numbered as in the exam file
    variants: dict[int, str] = field(default_factory=dict)  # each question's slot, and its paper

    @property
    def who(self) -> str:
        return self.student or self.email or self.name


def read_attempts(table: Table, first: Row, key: Key, problems: list[str]) -> list[Attempt]:
    """Read each student's one finished attempt. `first` is the row at which the attempts begin."""
    above = [row for row in table.rows if row.number < first.number]
    header = max(above, key=lambda row: row.filled, default=None)
    if header is None:
        raise QuizpropError(f"{table.name} has lost its header row.", DOWNLOAD)
    rows = table.below(header)
    reader = _Reader(table, key, header, rows, problems)
    finished: dict[str, list[Attempt]] = defaultdict(list)
    for row in {tuple(row.cells): row for row in rows if row.filled > 1}.values():
        attempt = reader.identified(row)
        try:
            reader.add_answers(attempt)
        except QuizpropError as error:
            problems.append(f"{table.place(row)} ({attempt.who}) is not graded: {error.message}")
            table.summary.leave_out(row.number, [attempt.who])
        else:
            finished[folded(attempt.who)].append(attempt)
    problems += [
        f"{table.name}: {own[0].who} finished {len(own)} attempts (rows "
        f"{', '.join(str(attempt.row.number) for attempt in own)}), and none is graded. Delete the rows that "
        "do not count, or download again with 'Show at most one finished attempt per user' ticked."
        for own in finished.values()
        if len(own) > 1
    ]
    for attempt in (attempt for own in finished.values() if len(own) > 1 for attempt in own):
        table.summary.leave_out(attempt.row.number, [attempt.who])
    return [own[0] for own in finished.values() if len(own) == 1]


class _Reader:
    """Reads the rows of one report. It finds columns by what they hold, because Moodle translates the headings."""

    def __init__(self, table: Table, key: Key, header: Row, rows: list[Row], problems: list[str]) -> None:
        self._key, self._papers = key, {paper.id: paper for paper in key.papers}
        self._is_html = table.path.suffix.lower() in (".html", ".htm")
        tagged = sorted({column for row in rows for column in tagged_columns(row)})
        headings = [heading(cell) for cell in header.cells]
        # A student may copy a tag into a response, but that column comes straight after a question's.
        self._responses: dict[int, int] = {}
        for column in tagged:
            name = headings[column] if column < len(headings) else ""
            if column not in self._responses.values() and not name.startswith("response"):
                partner = name.replace("question", "response")
                self._responses[column] = (
                    headings.index(partner) if name != partner in headings else column + 1
                )
        numbers = [
            re.findall(r"\d+", header.cell(column)) for pair in self._responses.items() for column in pair
        ]
        beside = [headings[column] for column in self._responses.values() if column < len(headings)]
        if numbers[::2] != numbers[1::2] or any(name.startswith("rightanswer") for name in beside):
            raise QuizpropError(
                f"{table.name} has the questions but not the responses.",
                DOWNLOAD.replace("'question text'", "'question text' and 'response'"),
            )
        self._status = next((i for i, name in enumerate(headings) if name in ("status", "state")), None)
        columns, leading = (
            Columns(table, header, [row for row in rows if tagged_columns(row)]),
            range(min(tagged)),
        )
        columns.find_email(leading)
        find_respondents(columns, key, leading, ())
        self._people = columns.settled()
        problems += [
            f"{table.name}: {header.cells[column]} has no quizprop tag, and is not graded."
            for column, name in enumerate(headings)
            if re.fullmatch(r"question\d+", name) and column not in self._responses
        ]

    def identified(self, row: Row) -> Attempt:
        """Start an attempt with who made it."""
        email, login = (str(row.cell(self._people.get(role))) for role in ("email", "login"))
        student = str(person_id(row, self._people))
        return Attempt(row, "" if student == "-" else student, email or login, person_name(row, self._people))

    def add_answers(self, attempt: Attempt) -> None:
        """Fill in an attempt's answers. Raises QuizpropError if it cannot be graded."""
        row, status = attempt.row, attempt.row.cell(self._status)
        if not attempt.who:
            raise QuizpropError("it has no ID number, email address or name.")
        silent = all(row.cell(column) in NO_RESPONSE for column in self._responses.values())
        if folded(status) in _UNFINISHED or (silent and folded(status) != "finished"):
            raise QuizpropError(
                f"the attempt is not finished ({status})." if status else "the attempt is not finished."
            )
        tags = [(TAG.match(row.cell(q)), str(row.cell(r))) for q, r in self._responses.items()]
        # The marked parts of a question come before its essay, so that theirs is the paper on record.
        for tag, cell in sorted(
            ((t, c) for t, c in tags if t), key=lambda pair: not FIRST_BOX.match(pair[1])
        ):
            self._add(attempt, tag, cell)
        if not attempt.variants:
            raise QuizpropError("none of its questions has a quizprop tag.")

    def _add(self, attempt: Attempt, tag: re.Match[str], cell: str) -> None:
        slot, letters = int(tag["number"]) - 1, tag["letters"]
        question = _question(self._papers.get(tag["paper"]), slot)
        seed = variant_seed(self._key, tag["paper"], question) if question else ""
        if not question or check_of(seed) != tag["check"]:
            raise QuizpropError(f"{tag[0]} is from another exam, or from papers that were replaced since.")
        on_record = _question(self._papers[attempt.variants.setdefault(slot, tag["paper"])], slot) or question
        answers = read_cell(cell, question, letters, tag["joined"] or "", seed, self._is_html)
        for letter, typed in answers.items():
            if (id := f"{slot + 1}{letter}") in attempt.answers:
                raise QuizpropError(f"the quiz drew question {slot + 1} twice.")
            if (
                typed.text
                and on_record is not question
                and _essay(on_record, letter) != _essay(question, letter)
            ):
                typed = Typed(typed.text, f"This answers the question as it is on paper {tag['paper']}.")
            attempt.answers[id] = typed


def _question(paper: Paper | None, slot: int) -> Question | None:
    return next((question for question in paper.questions if question.slot == slot), None) if paper else None


def _essay(question: Question, letter: str) -> list[bytes]:
    return [essay_content(question, part) for part in question.parts if part.letter == letter]
