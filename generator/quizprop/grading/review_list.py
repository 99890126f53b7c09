"""review.csv: the list of answers that need a person, and the inbox for what they are given."""

import csv
from pathlib import Path
from typing import NamedTuple

from quizprop.answers import Written
from quizprop.course.output import saved_at
from quizprop.errors import QuizpropError, some
from quizprop.grading.points import show_points
from quizprop.grading.review import Group
from quizprop.grading.scores import PartScore
from quizprop.papers.index import Papers
from quizprop.tables.people import heading
from quizprop.tables.read import read_tables
from quizprop.tables.table import Row, Table

TYPED_COLUMNS = ("points", "reason", "note", "reading")
COLUMNS = ("id", "part", "students", "question", "key", "answer", "why", "max", *TYPED_COLUMNS)
_UP_TO_POINTS = ",".join(COLUMNS[: COLUMNS.index("points") + 1])
_CELL_LIMIT = 30_000  # a little under Excel's


class FilledRow(NamedTuple):
    """A row in which the teacher has typed something."""

    place: str
    cells: dict[str, str]
    source: str = ""  # the file, unless it is the list beside the key

    @property
    def id(self) -> str:
        return self.cells["id"].lower()

    @property
    def answer_id(self) -> str:
        return self.id.partition("-")[0]


class OwnList(NamedTuple):
    """The review list beside the key, as a run found it."""

    path: Path
    saved_at: int
    rows: list[FilledRow]
    problems: list[str]
    is_understood: bool = True

    def is_taken_in(self) -> bool:
        """Whether it may be overwritten: it was understood, and nobody has saved it since."""
        return self.is_understood and saved_at(self.path) == self.saved_at


def read_own_list(path: Path) -> OwnList:
    """Read the review list beside the key. A fault in it is a problem to report, and no error."""
    stamp = saved_at(path)
    if not path.exists():
        return OwnList(path, stamp, [], [])
    problems = [
        f"{copy} is read only when it is given after the name, like responses."
        for copy in map(path.with_suffix, (".xlsx", ".ods", ".xls"))
        if saved_at(copy) > stamp
    ]
    try:
        lists = [read_review(table) for table in read_tables(path)]
        if None in lists:
            raise QuizpropError(f"{path} has lost its header: it needs 'id', 'answer', 'max' and 'points'.")
    except QuizpropError as error:
        problems.append(f"{error.message} No points were taken from it.")
        return OwnList(path, stamp, [], problems, is_understood=False)
    return OwnList(path, stamp, [row for filled in lists for row in filled or ()], problems)


def read_review(table: Table) -> list[FilledRow] | None:
    """The rows in which something is typed. None if the table is no review list."""
    rows = table.rows
    if any(_UP_TO_POINTS in row.cell(0) for row in rows[:20]):
        rows = [_resplit(row) for row in rows]
    header = next(
        (r for r in rows[:20] if {"id", "answer", "points", "max"} <= set(map(heading, r.cells))), None
    )
    if header is None:
        return None
    names = [heading(cell) for cell in header.cells]
    rows = [row for row in rows[rows.index(header) + 1 :] if row.cells != header.cells]
    filled = (FilledRow(table.place(row), _by_name(row, names)) for row in rows)
    return [row for row in filled if any(row.cells[name] for name in TYPED_COLUMNS)]


def _by_name(row: Row, names: list[str]) -> dict[str, str]:
    """The row's cells by column name. What is typed under other headings is kept as a note."""
    cells = list(row.cells)
    if (extra := len(cells) - len(names)) > 0 and "reason" in names:  # commas, typed in a text editor
        column = names.index("reason")
        if cells[column].isdigit():
            cells[column - 1 : column + 1] = [",".join(cells[column - 1 : column + 1])]
            extra -= 1
        cells[column : column + extra + 1] = [", ".join(filter(None, cells[column : column + extra + 1]))]
    named = dict.fromkeys(COLUMNS, "") | {
        name: cell for name, cell in zip(names, cells, strict=False) if name in COLUMNS
    }
    others = [cell for x, cell in enumerate(cells) if x >= len(names) or names[x] not in COLUMNS]
    return named | {"note": "; ".join(filter(None, [named["note"], *others]))}


def _resplit(row: Row) -> Row:
    """Split a row that Excel, in a locale of semicolons, showed in one cell, with points typed in the next."""
    cells = [cell.strip() for cell in next(csv.reader([";".join(row.cells).rstrip(";")]), [])]
    column = COLUMNS.index("points")
    if (beside := ",".join(cells[column:]).lstrip(",")).startswith(";"):
        points, _, reason = beside.lstrip(";").partition(";")
        cells[column:] = points, reason
    return Row(row.number, cells)


def review_rows(groups: dict[str, Group], left: list[FilledRow], papers: Papers) -> list[list[str]]:
    """The list to write: by part, commonest answers first, keeping what is typed in the rows that are `left`."""
    place = {id: number for number, id in enumerate(papers.part_ids)}
    rows = {}
    for id, group in sorted(groups.items(), key=lambda item: (place[item[1][0][1].id], -len(item[1]))):
        score = group[0][1]
        students = [
            (script.student or script.paper) + (f" ({member.label})" if member.label != member.id else "")
            for script, member in group
        ]
        texts = [
            score.id,
            some(students, 30),
            score.part.prompt,
            _key(score),
            score.answer or "",
            score.reason,
        ]
        one_line = [" ⏎ ".join(text[:_CELL_LIMIT].splitlines()) for text in texts]
        rows[id] = [id, *one_line, show_points(score.out_of), *[""] * len(TYPED_COLUMNS)]
    strays = []
    for _, cells, _ in left:
        if (row := rows.get(cells["id"])) and not any(row[-len(TYPED_COLUMNS) :]):
            row[-len(TYPED_COLUMNS) :] = [cells[name] for name in TYPED_COLUMNS]
        else:
            strays.append([cells[name] for name in COLUMNS])
    return [list(COLUMNS), *rows.values(), *strays]


def _key(score: PartScore) -> str:
    rubric = score.part.rule.rubric if isinstance(score.part.rule, Written) else ()
    return "\n".join([score.part.answer, *(f"• {criterion}" for criterion in rubric)])
