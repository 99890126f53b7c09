"""review.csv: the answers that need a person, and the inbox for the points that they are given."""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from quizprop.errors import QuizpropError
from quizprop.grading.entries import Override, Points, ScriptId
from quizprop.grading.intake import some
from quizprop.grading.papers import Papers
from quizprop.grading.records import Records
from quizprop.grading.requests import read_points
from quizprop.grading.scores import PartScore, ScriptScore, earned, score_script, show_points
from quizprop.questions.question import Part
from quizprop.tables.people import heading
from quizprop.tables.table import Row, Table

COLUMNS = ("id", "part", "students", "question", "key", "answer", "why", "max", "points", "reason")
_CELL_LIMIT = 30_000  # a little under Excel's

Group = list[tuple[ScriptId, PartScore]]


class Filled(NamedTuple):
    """A row in which the teacher has typed something."""

    place: str
    cells: dict[str, str]


def group_id(id: str, part: Part, answer: str | None, script: ScriptId) -> str:
    """The same for identical answers to the same question. The letter keeps Excel from reading a number."""
    # Answers that exist only on paper are not known to be identical.
    what = msgspec.json.encode([id, part.prompt, part.rule, answer or script])
    return f"r{hashlib.sha256(what).hexdigest()[:12]}"


def open_groups(scripts: Iterable[ScriptScore]) -> dict[str, Group]:
    groups: dict[str, Group] = defaultdict(list)
    for script in scripts:
        for score in script.parts if script.provisional else ():
            if score.verdict == "review":
                groups[group_id(score.id, score.part, score.answer, script.id)].append((script.id, score))
    return groups


def decide_group(group: Group, typed_points: str, reason: str, records: Records) -> None:
    """Give the same points to a group of identical answers. Asking again for what stands logs nothing."""
    score = group[0][1]
    points = read_points(typed_points, earned(score.part.points, 1))
    answer = score.answer or ""
    codes = sorted({member.paper for _, member in group})
    wanted: list[Points | Override] = [
        Override(paper=script.paper, student=script.student, part=score.id, answer=answer, points=points)
        for script, member in group
        if member.verdict == "review" and any(isinstance(old, Override) for old in member.decisions)
    ]
    if answer:
        wanted.append(Points(part=score.id, papers=codes, answer=answer, points=points))
    for decision in wanted:
        decision.reason = reason
        if any({old.value for old in records.rulings(*subject)} != {points} for subject in decision.subjects):
            records.decide(decision)


def read_review(table: Table) -> list[Filled] | None:
    """None if the table is no review list."""
    rows = table.rows
    if any(",".join(COLUMNS) in row.cell(0) for row in rows[:20]):
        rows = [_resplit(row) for row in rows]
    header = next(
        (r for r in rows[:20] if {"id", "answer", "points", "max"} <= set(map(heading, r.cells))), None
    )
    if header is None:
        return None
    names = [heading(cell) for cell in header.cells]
    filled = []
    for row in rows[rows.index(header) + 1 :]:
        cells = dict.fromkeys(COLUMNS, "") | {
            name: row.cell(x) for x, name in enumerate(names) if name in COLUMNS
        }
        if (
            len(row.cells) > len(names) and cells["reason"].isdigit()
        ):  # a decimal comma, typed in a text editor
            cells["points"], cells["reason"] = f"{cells['points']},{cells['reason']}", ""
        extras = [cell for x, cell in enumerate(row.cells) if x >= len(names) or names[x] not in COLUMNS]
        cells["reason"] = "; ".join(filter(None, [cells["reason"], *extras]))
        if (cells["points"] or cells["reason"]) and row.cells != header.cells:
            filled.append(Filled(table.place(row), cells))
    return filled


def _resplit(row: Row) -> Row:
    """Excel in a locale of semicolons shows each line in one cell, and points are typed in the next."""
    cells = [cell.strip() for cell in next(csv.reader([";".join(row.cells).rstrip(";")]), [])]
    column = COLUMNS.index("points")
    if (beside := ",".join(cells[column:])).startswith(",;"):
        points, _, reason = beside.lstrip(",;").partition(";")
        cells[column:] = points, reason
    return Row(row.number, cells)


def take_in(filled: list[Filled], papers: Papers, records: Records, problems: list[str]) -> list[Filled]:
    """Log the points that can be understood, and return the rows that must stay in the file."""
    groups = _groups_named(filled, papers, records) if filled else {}
    left = []
    for row in filled:
        try:
            if not row.cells["points"]:
                raise QuizpropError("It has a reason but no points.")
            if not (group := groups.get(row.cells["id"].lower())):
                raise QuizpropError(
                    "That answer no longer waits for review. Clear the row, or use --override."
                )
            decide_group(group, row.cells["points"], row.cells["reason"], records)
        except QuizpropError as error:
            problems.append(f"{row.place} is left open: {error.message}")
            left.append(row)
    return left


def _groups_named(filled: list[Filled], papers: Papers, records: Records) -> dict[str, Group]:
    """Those decided meanwhile count too. The rows' `part` cells say where to look first."""
    names = {row.cells["id"].lower() for row in filled}
    groups = _groups_in({row.cells["part"] for row in filled}, names, papers, records)
    return groups if groups.keys() == names else _groups_in(set(papers.part_ids), names, papers, records)


def _groups_in(parts: set[str], names: set[str], papers: Papers, records: Records) -> dict[str, Group]:
    """Only the questions that hold such an answer are marked."""
    groups: dict[str, Group] = defaultdict(list)
    for script in map(records.script, records.script_ids()):
        if not papers.has(script.codes):
            continue
        named, needed = {}, set[str]()
        for code, question in papers.questions(script.id.paper, script.variants):
            ids = papers.ids(code)
            for part in question.parts:
                id = ids[part.label]
                if id in parts and (name := group_id(id, part, script.answers.get(id), script.id)) in names:
                    named[id] = name
                    needed.update(ids[other.label] for other in question.parts)
        if named:
            answers = {id: text for id, text in script.answers.items() if id in needed}
            for score in score_script(papers, script._replace(answers=answers), records).parts:
                if score.id in named and (score.verdict == "review" or score.decisions):
                    groups[named[score.id]].append((script.id, score))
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
        rows[id] = [id, *one_line, show_points(score.out_of), "", ""]
    strays = []
    for _, cells in left:
        if (row := rows.get(cells["id"])) and not any(row[-2:]):
            row[-2:] = cells["points"], cells["reason"]
        else:
            strays.append([cells[name] for name in COLUMNS])
    return [list(COLUMNS), *rows.values(), *strays]


def _key(score: PartScore) -> str:
    rubric = getattr(score.part.rule, "rubric", ())
    return "\n".join([score.part.answer, *(f"• {criterion}" for criterion in rubric)])
