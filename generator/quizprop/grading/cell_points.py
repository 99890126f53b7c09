"""Points that a marker typed into a sheet in place of a written answer, as `#4 Too vague`."""

from collections.abc import Iterable

from quizprop.grading.entries import BLANK_SIGN, NOT_ENTERED, Answers
from quizprop.grading.points import split_points
from quizprop.grading.register import Register
from quizprop.grading.review import override_of
from quizprop.grading.scores import score_script


def take_points_from_cells(rows: Iterable[Answers], register: Register) -> None:
    """Add an override for each such cell. It overrules nobody, so another marker's points are a conflict."""
    papers, records = register.papers, register.records
    for row in rows:
        if given := {part: sign for part, sign in row.signs.items() if sign not in (BLANK_SIGN, NOT_ENTERED)}:
            script = records.script(row.script)
            answers = {part: text for part, text in script.answers.items() if part in given}
            for score in score_script(papers, script._replace(answers=answers), records).parts:
                if score.id in given:
                    override = override_of(row.script, score, split_points(given[score.id]))
                    override.source, override.read_from = row.source, row.id
                    records.add(override)
