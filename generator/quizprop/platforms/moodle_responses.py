"""Moodle's Responses report: a row for each attempt, with each question's text beside the response to it."""

import re

from quizprop.errors import QuizpropError
from quizprop.papers.index import Papers
from quizprop.platforms.attempts import Attempt, Tags, submissions_of
from quizprop.platforms.moodle_answers import FIRST_BOX, NO_RESPONSE, read_cell
from quizprop.platforms.moodle_reports import DOWNLOAD, tagged_columns
from quizprop.platforms.pools import TAG
from quizprop.responses.respondents import find_respondents
from quizprop.responses.submission import Submission
from quizprop.tables.columns import Columns
from quizprop.tables.people import heading, person_id, person_name
from quizprop.tables.table import Row, Table, folded

_UNFINISHED = ("in progress", "overdue", "never submitted", "not started")
_IF_SEVERAL = (
    "Delete the rows that do not count, "
    "or download again with 'Show at most one finished attempt per user' ticked."
)


def read_attempts(table: Table, first: Row, papers: Papers) -> list[Submission]:
    """Read each student's one finished attempt. `first` is the row at which the attempts begin."""
    above = [row for row in table.rows if row.number < first.number]
    header = max(above, key=lambda row: row.filled, default=None)
    if header is None:
        raise QuizpropError(f"{table.name} has lost its header row.", DOWNLOAD)
    rows = table.below(header)
    reader = _Reader(table, papers, header, rows)
    attempts = (reader.identified(row) for row in rows if row.filled > 1)
    return submissions_of(table, attempts, reader.add_answers, _IF_SEVERAL)


class _Reader:
    """Reads the rows of one report. It finds columns by what they hold, because Moodle translates the headings."""

    def __init__(self, table: Table, papers: Papers, header: Row, rows: list[Row]) -> None:
        self._tags = Tags(papers)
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
        find_respondents(columns, papers.key, leading, ())
        self._people = columns.settled()
        table.summary.problems += [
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
            asked = self._tags.asked(tag)
            attempt.add(asked, read_cell(cell, asked, self._is_html))
