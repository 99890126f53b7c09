"""Telling Canvas's reports from other tables, without the slow imports that reading one needs."""

import re

from quizprop.errors import QuizpropError
from quizprop.platforms.pools import TAG
from quizprop.tables.people import heading
from quizprop.tables.table import HEADER_ROWS, Row, Table

QUESTION = re.compile(r"\d+:\s*")  # a question's heading is Canvas's id for it, and then its text
DOWNLOAD = "In the quiz, open Quiz Statistics and press Student Analysis."


def analysis_header(table: Table) -> Row | None:
    """The header of a Student Analysis from Classic Quizzes. None if the table is not from Canvas."""
    top = table.rows[:HEADER_ROWS]
    header = next((row for row in top if tags_in(row)), None)
    if header is None:
        _refuse_other_reports(table, {heading(cell) for row in top for cell in row.cells})
    return header


def tags_in(header: Row) -> dict[int, re.Match[str]]:
    """The tag of each column that has a question of ours."""
    starts = ((column, QUESTION.match(cell)) for column, cell in enumerate(header.cells))
    return {x: tag for x, start in starts if start and (tag := TAG.match(start.string, start.end()))}


def _refuse_other_reports(table: Table, headings: set[str]) -> None:
    """Raise QuizpropError for a Canvas download that cannot be graded, lest it be read as a table of ours."""
    if {"itemid", "itemtype", "earnedpoints"} <= headings:
        raise QuizpropError(
            f"{table.name} is from Canvas's New Quizzes, whose report quizprop cannot read.",
            "Only a Classic quiz's Student Analysis can be graded.",
        )
    if {"ncorrect", "nincorrect", "submitted"} <= headings:
        raise QuizpropError(
            f"No question in {table.name} starts with a tag such as [ref K7QX-1ab-3f9c].",
            "Only questions imported from `quizprop export` can be graded, and their tags must stay.",
        )
    if {"questionid", "answeredstudentcount"} <= headings:
        raise QuizpropError(f"{table.name} is Canvas's Item Analysis, which holds no answers.", DOWNLOAD)
