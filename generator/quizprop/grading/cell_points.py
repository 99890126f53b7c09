"""Points that a marker typed into a sheet in place of a written answer, as `#4 Too vague`."""

from collections.abc import Iterable

from quizprop.grading.entries import BLANK_SIGN, NOT_ENTERED, Answers
from quizprop.grading.records import Records
from quizprop.grading.requests import override_of, read_points, split_points
from quizprop.grading.scores import earned, score_script
from quizprop.papers.index import Papers


def take_points_from_cells(rows: Iterable[Answers], papers: Papers, records: Records) -> None:
    """Log an override for each. It overrules nobody, so another marker's points are a conflict."""
    for row in rows:
        if given := {part: sign for part, sign in row.signs.items() if sign not in (BLANK_SIGN, NOT_ENTERED)}:
            script = records.script(row.script)
            answers = {part: text for part, text in script.answers.items() if part in given}
            for score in score_script(papers, script._replace(answers=answers), records).parts:
                if score.id in given:
                    typed, comment, note = split_points(given[score.id])
                    points = read_points(typed, earned(score.part.points, 1))
                    override = override_of(row.script, score, points, comment, note)
                    override.source, override.read_from = row.source, row.id
                    records.add(override)
