"""Tables of responses: a row per student (as online forms have it too), or a row per answer."""

import re
from collections import defaultdict

from quizprop.answers.inputs import Input, Line
from quizprop.errors import excerpt
from quizprop.papers.index import Papers, read_label
from quizprop.responses.online_forms import hand_in_times, is_form
from quizprop.responses.part_columns import labels_of, part_columns
from quizprop.responses.respondents import find_respondents
from quizprop.responses.submission import Submission
from quizprop.tables.columns import NONE, Columns, headers, named_columns, named_headings
from quizprop.tables.people import heading, is_total, known_heading, person_columns, person_id, person_name
from quizprop.tables.table import HEADER_ROWS, DateCell, Row, Table

LONG_ROLES = ("part", "answer")  # the columns of a table with a row per answer
_MONTH = r"(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|[ก-๎]{1,3}\.[ก-๎])[a-z]{0,6}\.?"
_YEAR = r"(19|20|25)\d\d"
# A CSV no longer knows which cells were dates, so they are told by their look.
_MANGLED = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}([-./ ]+\d{{2,4}})?|{_MONTH}[-./ ]+\d{{1,4}}|\d\d?月\d\d?日"
    rf"|(\d\d?[-./]\d\d?[-./]{_YEAR}|{_YEAR}[-./]\d\d?[-./]\d\d?|0\d/\d\d/\d\d|\d\d/0\d/\d\d)([ T][\d:]+)?"
    r"|#(name\?|value!|ref!|div/0!|num!|n/a|error!)",
    re.IGNORECASE,
)


def read_wide(table: Table, papers: Papers) -> list[Submission] | None:
    """Read a table with a column for each part. None if the table has no such header."""
    candidates = headers(table, lambda title: known_heading(title) or read_label(title, papers.labels))
    header = max(candidates, key=lambda row: _header_strength(table, row, papers))
    has_people, spelt_out, _ = _header_strength(table, header, papers)
    if not (has_people or spelt_out):
        return None
    rows = table.below(header)
    columns = Columns(table, header, rows)
    labels = {
        x: label for x, label in _labels(table, header, papers).items() if x not in columns.roles.values()
    }
    others = [x for x in range(len(header.cells)) if x not in labels]
    find_respondents(columns, papers.key, others, range(min(labels, default=0)))
    if not has_people and (_is_answers(columns, papers) or (not columns.roles and spelt_out < header.filled)):
        return None
    if not (parts := part_columns(columns, labels)):
        return None
    people = columns.settled()
    table.summary.parts = list(parts)
    submissions = []
    mangled, by_marker = _mangled(table), not is_form(table, header)
    times = {} if by_marker else hand_in_times(columns, others, papers.key.settings.deadline)
    for row in rows:
        submission = _submission(table, row, people, by_marker)
        submission.handed_in = times.get(row.number)
        if _is_extra(row, submission):
            table.summary.leave_out(row.number, row.cells)
            continue
        if any(row.cells[len(header.cells) :]):
            table.summary.problems.append(
                f"{table.place(row)} has more cells than the header, so it is not graded. "
                "Put quotes around an answer that holds the separator."
            )
            table.summary.leave_out(row.number, row.cells)
            continue
        cells = row.cells + [""] * (len(header.cells) - len(row.cells))
        _put(submission, {label: cells[column] for label, column in parts.items()}, mangled)
        submissions.append(submission)
    return _doubt_the_encoding(table, papers, submissions)


def read_long(table: Table, papers: Papers) -> list[Submission] | None:
    """Read a table with a `part` and an `answer` column. None if the table has no such header."""
    for header in table.rows[:HEADER_ROWS]:
        names, named = [heading(cell) for cell in header.cells], named_columns(table, header)
        label_columns = [names.index(name) for name in ("question", "part", "label", "item") if name in names]
        answer_column = next((names.index(name) for name in ("answer", "response") if name in names), None)
        label_columns = [named["part"]] if "part" in named else label_columns
        if label_columns and (answer_column := named.get("answer", answer_column)) is not None:
            break
    else:
        return None
    rows = table.below(header)
    columns = Columns(table, header, rows)
    others = [x for x in range(len(header.cells)) if x not in (*label_columns, answer_column)]
    find_respondents(columns, papers.key, others, ())
    people = columns.settled()
    table.summary.columns |= {
        "part": columns.title(label_columns[-1]),
        "answer": columns.title(answer_column),
    }
    scripts: dict[tuple[str, ...], list[Submission]] = defaultdict(list)
    mangled, by_marker = _mangled(table), not is_form(table, header)
    for row in rows:
        pieces = [row.cell(column) for column in label_columns]
        label = next(
            filter(None, (read_label(t, papers.labels) for t in ("".join(pieces), *pieces[::-1]))), ""
        )
        if not label:
            table.summary.problems.append(
                f"{table.place(row)}: no paper has a part {excerpt(' '.join(pieces))}."
            )
            table.summary.leave_out(row.number, row.cells)
        elif any(row.cells[len(header.cells) :]):
            table.summary.problems.append(
                f"{table.place(row)} has more cells than the header, so it is not graded."
            )
            table.summary.leave_out(row.number, row.cells)
        else:
            repeats = scripts[tuple(row.cell(column).casefold() for column in people.values())]
            if not repeats or label in repeats[-1].answers:
                repeats.append(_submission(table, row, people, by_marker))
            _put(
                next(s for s in repeats if label not in s.answers), {label: row.cell(answer_column)}, mangled
            )
    return _doubt_the_encoding(table, papers, [one for repeats in scripts.values() for one in repeats])


def _labels(table: Table, header: Row, papers: Papers) -> dict[int, str]:
    """Each column's part, by its heading or as the teacher named it."""
    named = named_columns(table, header)
    labels = {
        x: label
        for x, label in labels_of(header, papers.labels).items()
        if label not in named and x not in named.values()
    }
    return labels | {x: label for label, x in named.items() if label in papers.labels and x != NONE}


def _header_strength(table: Table, row: Row, papers: Papers) -> tuple[bool, int, int]:
    """Rate a row as the header. Answers can look like labels, but only a header also says whose they are."""
    labels = _labels(table, row, papers)
    spelt_out = {label for x, label in labels.items() if any(map(str.isalpha, row.cell(x)))}
    numbers = sum(cell.isdigit() for x, cell in enumerate(row.cells) if x not in labels)
    has_people = len(labels) > numbers and bool(person_columns(row.cells) or named_headings(table, row))
    return has_people, len(spelt_out), len(set(labels.values()))


def _is_answers(columns: Columns, papers: Papers) -> bool:
    """Whether the supposed header is itself a student's row, in a table that has lost its header."""
    titles = {columns.header.cell(x) for x in columns.roles.values()} - {""}
    return any(
        not titles.isdisjoint((p.id, p.student, p.name, *p.aliases.values())) for p in papers.key.papers
    )


def _is_extra(row: Row, submission: Submission) -> bool:
    """Whether the row is a line of totals, or of dashes."""
    if submission.paper or submission.contact:
        return False
    who = submission.student or submission.name
    return is_total(who) or not any(sign.isalnum() for cell in row.cells for sign in cell)


def _submission(table: Table, row: Row, people: dict[str, int], by_marker: bool) -> Submission:
    paper, email, login = (str(row.cell(people.get(role))) for role in ("paper", "email", "login"))
    contact = ("" if email == "anonymous" else email) or login
    student, name = str(person_id(row, people)), person_name(row, people)
    return Submission(
        table.place(row), row.number, paper, student, name, contact, sheet=table.name, by_marker=by_marker
    )


def _doubt_the_encoding(table: Table, papers: Papers, submissions: list[Submission]) -> list[Submission]:
    """If the encoding was guessed, doubt code and formulas, where a misread sign would pass for a name."""
    if table.encoding:
        parts = (part for paper in papers.key.papers for part in paper.parts)
        labels = {part.label for part in parts if _takes_symbols(part.rule.input)}
        cause = f"The file's encoding was guessed as {table.encoding}, so a sign may be misread."
        for one in submissions:
            one.doubts |= {label: cause for label in labels if not one.answers.get(label, "").isascii()}
    return submissions


def _takes_symbols(input: Input) -> bool:
    return isinstance(input, Line) and input.characters in ("code", "maths")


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
