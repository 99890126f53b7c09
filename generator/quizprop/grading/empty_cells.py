"""What an empty cell in a sheet means: left blank, or not entered yet. And the signs that markers type."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from quizprop.errors import QuizpropError
from quizprop.grading.entries import BLANK_SIGN, NOT_ENTERED, Answers
from quizprop.grading.points import read_points, split_points, worth
from quizprop.papers.index import Papers, printed_parts
from quizprop.questions.question import Part
from quizprop.responses.submission import Submission

_SIGNS = (BLANK_SIGN, "#", "＃")
_POINTS = re.compile(r"[#＃]\s*[.,]?\d")


class Cell(NamedTuple):
    row: Answers
    part: str
    is_passed: bool  # the marker has typed something further along its row

    @property
    def is_empty(self) -> bool:
        return not self.row.answers[self.part] and self.row.signs.get(self.part, NOT_ENTERED) == NOT_ENTERED


def read_signs(rows: Sequence[tuple[Submission, Answers]], papers: Papers) -> None:
    """Fill in the `signs` of one file's entries."""
    sheets = defaultdict(list)
    for submission, entry in rows:
        if papers.key.settings.takes_hand_ins and not (submission.by_marker or submission.variants):
            # A submission counts whole, so another cannot quietly fill in what it left blank.
            entry.signs |= {part: BLANK_SIGN for part, text in entry.answers.items() if not text}
        if submission.sheet:
            sheets[submission.sheet, submission.by_marker].append(entry)
    written = {id: part for id, _, part in printed_parts(papers.key.papers[0]) if part.rule.needs_marker}
    for (_, by_marker), entries in sheets.items():
        for entry in entries:
            for part in [part for part, text in entry.answers.items() if text.startswith(_SIGNS)]:
                _read_sign(entry, part, written.get(part), by_marker)
        for column in _columns(entries, papers):
            for cell in _not_entered(column, written, by_marker):
                cell.row.signs[cell.part] = NOT_ENTERED


def _read_sign(entry: Answers, id: str, written: Part | None, by_marker: bool) -> None:
    text = entry.answers[id]
    if by_marker and _POINTS.match(text):
        try:
            if not written:
                raise QuizpropError("Points in a cell count for written answers only.")
            read_points(split_points(text).points, worth(written.points))
        except QuizpropError as error:
            entry.doubts[id] = error.message
            return
    elif text != BLANK_SIGN:
        return
    entry.answers[id], entry.signs[id] = "", text


def _columns(entries: list[Answers], papers: Papers) -> list[list[Cell]]:
    """The columns that have an empty cell. With shuffling, a marker may go by label or by question."""
    gaps = {part for entry in entries for part, text in entry.answers.items() if not text}
    by_part, by_label = defaultdict(list), defaultdict(list)
    for entry in entries if gaps else ():
        is_passed = False
        for label, part in reversed(papers.ids(entry.paper).items()):
            if part in entry.answers and (part in gaps or papers.shuffled):
                by_part[part].append(cell := Cell(entry, part, is_passed))
                by_label[label].append(cell)
            is_passed = is_passed or bool(entry.answers.get(part)) or part in entry.signs
    return [*by_part.values(), *(by_label.values() if papers.shuffled else ())]


def _not_entered(column: list[Cell], written: Container[str], by_marker: bool) -> list[Cell]:
    filled = [place for place, cell in enumerate(column) if not cell.is_empty]
    if not filled:
        return column
    if not by_marker:
        return []
    if all(cell.part in written for cell in column) and _stay_on_paper(column):
        return [cell for cell in column if cell.is_empty]
    above, below = column[: filled[0]], column[filled[-1] + 1 :]
    is_other_half = len(above) >= max(2, len(column) // 2)  # another marker has those rows
    has_stopped = len(below) > 1 or any(not cell.is_passed for cell in below)
    return (above if is_other_half else []) + (below if has_stopped else [])


def _stay_on_paper(essays: list[Cell]) -> bool:
    """Whether any has points in place of its text, or most have no text."""
    has_points = any(_POINTS.match(cell.row.signs.get(cell.part, "")) for cell in essays)
    return has_points or 2 * sum(bool(cell.row.answers[cell.part]) for cell in essays) < len(essays)
