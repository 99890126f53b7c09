"""Putting on record the points and readings that were typed into a review list."""

from collections import defaultdict
from typing import NamedTuple

from quizprop.errors import QuizpropError
from quizprop.grading.entries import BLANK_SIGN, Answers, Decision, Subject
from quizprop.grading.points import Award
from quizprop.grading.readings import reconciled
from quizprop.grading.records import Records
from quizprop.grading.register import Register
from quizprop.grading.review import Group, answer_id, group_id, points_for
from quizprop.grading.review_list import TYPED_COLUMNS, FilledRow
from quizprop.grading.scores import score_script
from quizprop.papers.index import Papers

_SETTLED = "That answer no longer waits for review. Clear the row, or use --override."


class Refused(NamedTuple):
    """A row that could not be taken in, and why."""

    row: FilledRow
    cause: str

    def __str__(self) -> str:
        return f"{self.row.place} is left open: {self.cause}"


def take_review_rows(rows: list[FilledRow], register: Register) -> list[Refused]:
    """Add an entry for each row that can be understood, and return the others."""
    if not rows:
        return []
    records = register.records
    groups, shown = _groups_named(rows, register.papers, records), set(records.entries)
    refused = []
    for row in rows:
        try:
            _check(row)
            if not (group := groups.get(row.answer_id)):
                raise QuizpropError(_SETTLED)
            if row.cells["points"]:
                _take_points(row, group, records)
            else:
                _take_reading(row, group, shown, records)
        except QuizpropError as error:
            refused.append(Refused(row, error.message))
    return refused


def _check(row: FilledRow) -> None:
    points, reason, _, reading = (row.cells[name] for name in TYPED_COLUMNS)
    if not points and not reading:
        raise QuizpropError("It has a reason but no points.")
    if points and reading:
        raise QuizpropError(
            "It has both points and a reading. Keep one: a reading is marked like any answer."
        )
    if points.isdigit() and reason.isdigit():
        raise QuizpropError(f"The reason is a number. For {points}.{reason} points, type a decimal point.")


def _take_points(row: FilledRow, group: Group, records: Records) -> None:
    """Add the row's decision. It overrules only the rivals that the row showed; to others it is one more."""
    script, score = group[0]
    alone = row.answer_id == answer_id(score.id, score.part, script)
    if score.verdict != "review" and not score.decisions:
        raise QuizpropError(_SETTLED)
    settled = [member for member in group if "-" in row.id and group_id(*member) == row.id]
    award = Award(row.cells["points"], row.cells["reason"], row.cells["note"])
    decision = points_for(settled or group, award, alone)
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


def _take_reading(row: FilledRow, group: Group, shown: set[str], records: Records) -> None:
    """Add the row's reading. It overrules the entries `shown` as open, and rivals one that settled them."""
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


def _groups_named(filled: list[FilledRow], papers: Papers, records: Records) -> dict[str, Group]:
    """Find the rows' answers, even if decided meanwhile. Their `part` cells say where to look first."""
    names = {row.answer_id for row in filled}
    groups = _groups_in({row.cells["part"] for row in filled}, names, papers, records)
    return groups if groups.keys() == names else _groups_in(set(papers.part_ids), names, papers, records)


def _groups_in(parts: set[str], names: set[str], papers: Papers, records: Records) -> dict[str, Group]:
    """Find the answers with these ids in these parts, marking only the questions that hold one."""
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
