"""Telling Moodle's reports from other tables, without the slow imports that reading one needs."""

import re

from quizprop.errors import QuizpropError
from quizprop.platforms.pools import TAG
from quizprop.tables.people import heading
from quizprop.tables.table import HEADER_ROWS, Row, Table

_CLOZE_RESPONSE = re.compile(r"(\w{1,20}) 1 ?:.*; \1 2 ?:", re.S)
DOWNLOAD = (
    "In the quiz, open Results > Responses, tick 'question text' under Show, "
    "press Show report and download again."
)


def first_attempt(table: Table) -> Row | None:
    """The row at which a Responses report's attempts begin. None if the table is not from Moodle."""
    first = next((row for row in table.rows[:HEADER_ROWS] if tagged_columns(row)), None)
    if first is None:
        _refuse_other_reports(table)
    return first


def tagged_columns(row: Row) -> list[int]:
    """The columns in which this row has a question of ours."""
    return [column for column, cell in enumerate(row.cells) if TAG.match(cell)]


def _refuse_other_reports(table: Table) -> None:
    """Raise QuizpropError for a Moodle download that cannot be graded, lest it be read as a table of ours."""
    top = table.rows[:HEADER_ROWS]
    headings = {heading(cell) for row in top for cell in row.cells}
    if "response1" in map(heading, table.rows[-1].cells):
        raise QuizpropError(
            f"{table.name} lists no attempts.", "Check the report's filters, and download again."
        )
    if {"question1", "response1"} <= headings:
        raise QuizpropError(
            f"No question in {table.name} starts with a tag such as [ref K7QX-1ab-3f9c].",
            "Only questions imported from `quizprop export` can be graded, and their tags must stay.",
        )
    if "response1" in headings or any(_CLOZE_RESPONSE.match(cell) for row in top for cell in row.cells):
        raise QuizpropError(
            f"{table.name} lacks the question text, which says what variant each student got.", DOWNLOAD
        )
    if all(any(re.fullmatch(pattern, name) for name in headings) for pattern in (r"grade/.+", r"q1/.+")):
        raise QuizpropError(f"{table.name} is Moodle's Grades report, which holds no answers.", DOWNLOAD)
