"""Tables of responses: a row per student (as online forms have it too), or a row per answer."""

import re
from collections import defaultdict

from quizprop.grading.empty_cells import is_form
from quizprop.grading.entries import excerpt
from quizprop.grading.papers import Papers, read_label
from quizprop.grading.submission import Submission
from quizprop.tables.people import heading, person_columns, person_name
from quizprop.tables.table import DateCell, Row, Table

_HEADER_ROWS = 20
_FORM_EXTRAS = re.compile(r"\[(score|feedback)\]$|^(points|feedback) - ", re.IGNORECASE)
_UNUSED = re.compile(
    r"|id|no|timestamp|ประทับเวลา|date|(total)?(score|points)|คะแนน|quizfeedback|comments?|notes?"
    r"|(start|completion|lastmodified|gradeposted)time"
)
_MONTH = r"(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|[ก-๎]{1,3}\.[ก-๎])[a-z]{0,6}\.?"
_YEAR = r"(19|20|25)\d\d"
# A CSV no longer knows which cells were dates, so they are told by their look.
_MANGLED = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}([-./ ]+\d{{2,4}})?|{_MONTH}[-./ ]+\d{{1,4}}|\d\d?月\d\d?日"
    rf"|(\d\d?[-./]\d\d?[-./]{_YEAR}|{_YEAR}[-./]\d\d?[-./]\d\d?|0\d/\d\d/\d\d|\d\d/0\d/\d\d)([ T][\d:]+)?"
    r"|#(name\?|value!|ref!|div/0!|num!|n/a|error!)",
    re.IGNORECASE,
)


def read_wide(table: Table, papers: Papers, problems: list[str]) -> list[Submission] | None:
    """A column per part. None if the table has no such header."""
    header = max(table.rows[:_HEADER_ROWS], key=lambda row: _header_strength(row, papers))
    if not any(_header_strength(header, papers)[:2]):
        return None
    people = person_columns(header.cells)
    columns = _part_columns(table, header, papers, problems)
    if not columns:
        return None
    submissions = []
    mangled, by_marker = _mangled(table), not is_form(table, header)
    for row in _body(table, header):
        submission = _submission(table, row, people, by_marker)
        if any(row.cells[len(header.cells) :]):
            problems.append(
                f"{table.place(row)} has more cells than the header, so it is not graded. "
                "Put quotes around an answer that holds the separator."
            )
            continue
        cells = row.cells + [""] * (len(header.cells) - len(row.cells))
        _put(submission, {label: cells[column] for label, column in columns.items()}, mangled)
        submissions.append(submission)
    return submissions


def read_long(table: Table, papers: Papers, problems: list[str]) -> list[Submission] | None:
    """A `part` and an `answer` column. None if the table has no such header."""
    for header in table.rows[:_HEADER_ROWS]:
        names = [heading(cell) for cell in header.cells]
        label_columns = [names.index(name) for name in ("question", "part", "label", "item") if name in names]
        answer_column = next((names.index(name) for name in ("answer", "response") if name in names), None)
        if label_columns and answer_column is not None:
            break
    else:
        return None
    people = person_columns(header.cells)
    scripts: dict[tuple[str, ...], list[Submission]] = defaultdict(list)
    mangled, by_marker = _mangled(table), not is_form(table, header)
    for row in _body(table, header):
        pieces = [row.cell(column) for column in label_columns]
        label = next(
            filter(None, (read_label(t, papers.labels) for t in ("".join(pieces), *pieces[::-1]))), ""
        )
        if not label:
            problems.append(f"{table.place(row)}: no paper has a part {excerpt(' '.join(pieces))}.")
        elif any(row.cells[len(header.cells) :]):
            problems.append(f"{table.place(row)} has more cells than the header, so it is not graded.")
        else:
            repeats = scripts[tuple(row.cell(column).casefold() for column in people.values())]
            if not repeats or label in repeats[-1].answers:
                repeats.append(_submission(table, row, people, by_marker))
            _put(
                next(s for s in repeats if label not in s.answers), {label: row.cell(answer_column)}, mangled
            )
    return [submission for repeats in scripts.values() for submission in repeats]


def _header_strength(row: Row, papers: Papers) -> tuple[bool, bool, int]:
    """Answers can look like labels, but only a header also says whose they are, or spells out letters."""
    labels = [cell for cell in row.cells if read_label(cell, papers.labels)]
    spelt_out = len(labels) == len(row.cells) and all(re.search("[a-zA-Z]", cell) for cell in labels)
    return bool(labels and person_columns(row.cells)), spelt_out, len(labels)


def _part_columns(table: Table, header: Row, papers: Papers, problems: list[str]) -> dict[str, int]:
    people = person_columns(header.cells).values()
    rivals = defaultdict(list)
    unmatched = []
    for column, title in enumerate(header.cells):
        if column in people or _FORM_EXTRAS.search(title):
            continue
        if label := read_label(title, papers.labels):
            rivals[label].append(column)
        elif not title and any(row.cell(column) for row in _body(table, header)):
            unmatched.append(f"number {column + 1}, which has no heading")
        elif not _UNUSED.fullmatch(heading(title)) and not person_columns([title]):
            unmatched.append(excerpt(title))
    problems += [
        f"{table.place(header)}: column {name} matches no part, and is not graded." for name in unmatched
    ]
    columns = {}
    for label, found in rivals.items():
        bare = [column for column in found if len(header.cells[column]) <= len(label) + 4]
        if len(best := bare or found) == 1:
            columns[label] = best[0]
        if len(found) > 1:
            used = f"column {best[0] + 1} is used" if label in columns else "none is used"
            numbers = " and ".join(str(column + 1) for column in found)
            problems.append(f"{table.place(header)}: columns {numbers} are all headed {label}; {used}.")
    return columns


def _body(table: Table, header: Row) -> list[Row]:
    return [row for row in table.rows if row.number > header.number and row.cells != header.cells]


def _submission(table: Table, row: Row, people: dict[str, int], by_marker: bool) -> Submission:
    paper, student, email, login = (row.cell(people.get(role)) for role in ("paper", "id", "email", "login"))
    contact = ("" if email == "anonymous" else email) or login
    return Submission(
        table.place(row),
        row.number,
        str(paper),
        str(student),
        person_name(row, people),
        str(contact),
        sheet=table.name,
        by_marker=by_marker,
    )


def _mangled(table: Table) -> set[str]:
    """The texts that look like a spreadsheet's date or error."""
    texts = set[str]().union(*(row.cells for row in table.rows))
    return {text for text in texts if 4 <= len(text) <= 24 and _MANGLED.fullmatch(text)}


def _put(submission: Submission, cells: dict[str, str], mangled: set[str]) -> None:
    submission.answers |= cells
    if DateCell in map(type, cells.values()) or not mangled.isdisjoint(cells.values()):
        for label, cell in cells.items():
            if type(cell) is DateCell or cell in mangled:
                submission.mangled.add(label)
                submission.answers[label] = str(cell)
