"""review.csv: the list of answers that need a person, and the inbox for what they are given."""

import csv
from collections import defaultdict
from typing import NamedTuple

from quizprop.errors import QuizpropError, some
from quizprop.grading.entries import BLANK_SIGN, Answers, Decision, Subject
from quizprop.grading.readings import reconciled
from quizprop.grading.records import Records
from quizprop.grading.review import Group, answer_id, group_id, points_for
from quizprop.grading.scores import PartScore, score_script, show_points
from quizprop.papers.index import Papers
from quizprop.tables.people import heading
from quizprop.tables.table import Row, Table

_TYPED = ("points", "reason", "note", "reading")
COLUMNS = ("id", "part", "students", "question", "key", "answer", "why", "max", *_TYPED)
_UP_TO_POINTS = ",".join(COLUMNS[: COLUMNS.index("points") + 1])
_SETTLED = "That answer no longer waits for review. Clear the row, or use --override."
_CELL_LIMIT = 30_000  # a little under Excel's


class Filled(NamedTuple):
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


def read_review(table: Table) -> list[Filled] | None:
    """None if the table is no review list."""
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
    filled = (Filled(table.place(row), _by_name(row, names)) for row in rows)
    return [row for row in filled if any(row.cells[name] for name in _TYPED)]


def _by_name(row: Row, names: list[str]) -> dict[str, str]:
    """What is typed under other headings is kept as a note."""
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
    """Excel in a locale of semicolons shows each line in one cell, and points are typed in the next."""
    cells = [cell.strip() for cell in next(csv.reader([";".join(row.cells).rstrip(";")]), [])]
    column = COLUMNS.index("points")
    if (beside := ",".join(cells[column:]).lstrip(",")).startswith(";"):
        points, _, reason = beside.lstrip(";").partition(";")
        cells[column:] = points, reason
    return Row(row.number, cells)


def take_in(filled: list[Filled], papers: Papers, records: Records, problems: list[str]) -> list[Filled]:
    """Log what can be understood, and return the rows that must stay in the file."""
    groups = _groups_named(filled, papers, records) if filled else {}
    shown = set(records.entries) if filled else set()
    left = []
    for row in filled:
        try:
            _check(row)
            if not (group := groups.get(row.answer_id)):
                raise QuizpropError(_SETTLED)
            if row.cells["points"]:
                _take_points(row, group, records)
            else:
                _take_reading(row, group, shown, records)
        except QuizpropError as error:
            problems.append(f"{row.place} is left open: {error.message}")
            left.append(row)
    return left


def _check(row: Filled) -> None:
    points, reason, _, reading = (row.cells[name] for name in _TYPED)
    if not points and not reading:
        raise QuizpropError("It has a reason but no points.")
    if points and reading:
        raise QuizpropError(
            "It has both points and a reading. Keep one: a reading is marked like any answer."
        )
    if points.isdigit() and reason.isdigit():
        raise QuizpropError(f"The reason is a number. For {points}.{reason} points, type a decimal point.")


def _take_points(row: Filled, group: Group, records: Records) -> None:
    """A row overrules only the rival decisions that it showed. To any other it is one more rival."""
    script, score = group[0]
    alone = row.answer_id == answer_id(score.id, score.part, script)
    if score.verdict != "review" and not score.decisions:
        raise QuizpropError(_SETTLED)
    settled = [member for member in group if "-" in row.id and group_id(*member) == row.id]
    decision = points_for(
        settled or group, row.cells["points"], row.cells["reason"], row.cells["note"], alone
    )
    decision.source, decision.read_from = row.source, row.id
    if settled:
        records.decide(decision)
    elif not all(_is_logged(decision, subject, records) for subject in decision.subjects):
        records.add(decision)


def _is_logged(new: Decision, subject: Subject, records: Records) -> bool:
    """Whether the row was taken in before, or adds nothing to a decision in force."""
    same_row = [old for old in records.history(*subject) if old.read_from == new.read_from]
    return any(
        old.value == new.value and new.reason in ("", old.reason) and new.note in ("", old.note)
        for old in (*same_row, *records.rulings(*subject))
    )


def _take_reading(row: Filled, group: Group, shown: set[str], records: Records) -> None:
    """It overrules the entries that were `shown` as open. To a reading that has settled them it is a rival."""
    text = "" if row.cells["reading"] == BLANK_SIGN else row.cells["reading"]
    for script, score in group:
        earlier = [old for old in records.answers_of(script) if score.id in old.answers]
        if row.source and any((old.source, old.answers[score.id]) == (row.source, text) for old in earlier):
            continue
        entry = Answers(
            paper=script.paper, student=script.student, source=row.source, answers={score.id: text}
        )
        entry.signs = {} if text else {score.id: BLANK_SIGN}
        entry.replaces = [old.id for old in earlier if old.id in shown and score.verdict == "review"]
        records.add(entry)


def _groups_named(filled: list[Filled], papers: Papers, records: Records) -> dict[str, Group]:
    """Those decided meanwhile count too. The rows' `part` cells say where to look first."""
    names = {row.answer_id for row in filled}
    groups = _groups_in({row.cells["part"] for row in filled}, names, papers, records)
    return groups if groups.keys() == names else _groups_in(set(papers.part_ids), names, papers, records)


def _groups_in(parts: set[str], names: set[str], papers: Papers, records: Records) -> dict[str, Group]:
    """Only the questions that hold such an answer are marked."""
    groups: dict[str, Group] = defaultdict(list)
    for as_read in map(records.script, records.script_ids()):
        if not papers.has(as_read.codes):
            continue
        script = reconciled(as_read, papers)
        own, shared, needed = {}, {}, set[str]()
        for code, question in papers.questions(script.id.paper, script.variants):
            ids = papers.ids(code)
            for part in (part for part in question.parts if ids[part.label] in parts):
                id = ids[part.label]
                if (name := answer_id(id, part, script.id)) in names:
                    own[id] = name
                if (answer := script.answers.get(id)) and (name := answer_id(id, part, answer)) in names:
                    shared[id] = name
                if id in own or id in shared:
                    needed.update(ids[other.label] for other in question.parts)
        if needed:
            answers = {id: text for id, text in script.answers.items() if id in needed}
            for score in score_script(papers, script._replace(answers=answers), records).parts:
                if score.id in own:
                    groups[own[score.id]].append((script.id, score))
                if score.id in shared and (score.verdict == "review" or score.decisions):
                    groups[shared[score.id]].append((script.id, score))
    return groups


def review_rows(groups: dict[str, Group], left: list[Filled], papers: Papers) -> list[list[str]]:
    """By part, with the commonest answers first."""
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
        rows[id] = [id, *one_line, show_points(score.out_of), *[""] * len(_TYPED)]
    strays = []
    for _, cells, _ in left:
        if (row := rows.get(cells["id"])) and not any(row[-len(_TYPED) :]):
            row[-len(_TYPED) :] = [cells[name] for name in _TYPED]
        else:
            strays.append([cells[name] for name in COLUMNS])
    return [list(COLUMNS), *rows.values(), *strays]


def _key(score: PartScore) -> str:
    rubric = getattr(score.part.rule, "rubric", ())
    return "\n".join([score.part.answer, *(f"• {criterion}" for criterion in rubric)])
