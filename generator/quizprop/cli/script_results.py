"""One script's marks in the terminal, which a student who grades their own worksheet reads too."""

from pathlib import Path

import click

from quizprop.answers.mark import WRONG
from quizprop.errors import one_line
from quizprop.grading.points import show_points
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.locale import gettext, translated
from quizprop.marking.marks import mark_question

_COLOURS = {"right": "green", "partial": "yellow", "wrong": "red", "review": "cyan"}


def show_script(script: ScriptScore) -> None:
    """Print a line for each part, with the reason for any lost mark, and the total."""
    for score in script.parts:
        points = f"{show_points(score.points) or '-'}/{show_points(score.out_of)}"
        verdict = click.style(f"{_verdict(score):<11}", fg=_COLOURS.get(score.verdict), bold=True)
        click.echo(f"{score.label:>4}  {verdict} {points:>9}  {one_line(score.answer or '')[:200]}")
        for detail in _details(score):
            click.echo(f"{'':29}{one_line(detail)}")
    click.secho(one_line(_total(script)), bold=True)


def advise_student(script: ScriptScore, folder: Path) -> None:
    """Say what to do about the parts left for review, since nobody else will look at them."""
    waiting = [score for score in script.parts if score.verdict == "review"]
    if unread := [score.label for score in waiting if score.conflict or _is_unreadable(score)]:
        parts = ", ".join(unread)
        click.echo(
            gettext("Could not be read: {parts}. Retype just the answer, and grade again.", parts=parts)
        )
    if others := [score.label for score in waiting if score.label not in unread]:
        click.echo(gettext("Compare with the solutions yourself: {parts}.", parts=", ".join(others)))
    if solutions := sorted(folder.glob("solutions.*")):
        click.echo(gettext("Solutions: {files}", files=", ".join(map(str, solutions))))


def _verdict(score: PartScore) -> str:
    return {
        "right": gettext("right"),
        "partial": gettext("partial"),
        "wrong": gettext("wrong"),
        "blank": gettext("blank"),
        "review": gettext("review"),
        "not entered": gettext("not entered"),
        "dropped": gettext("dropped"),
    }[score.verdict]


def _total(script: ScriptScore) -> str:
    code, student = script.id
    if student:
        who = gettext("{student} (paper {code})", student=student, code=code)
    else:
        who = gettext("paper {code}", code=code)
    points = f"{show_points(script.total)} / {show_points(script.out_of)}"
    if script.provisional:
        return gettext("Total for {script}: {points} (provisional)", script=who, points=points)
    return gettext("Total for {script}: {points}", script=who, points=points)


def _details(score: PartScore) -> list[str]:
    if score.verdict in ("not entered", "dropped") or (score.verdict == "right" and not score.carried):
        return []
    details = [gettext("Key: {key}", key=score.part.answer)]
    if score.carried:
        details.append(gettext("Carried: judged on your own earlier answers."))
    if score.mistake:
        explanation = score.explanation or translated(score.reason)
        details.append(gettext("Mistake ({id}): {explanation}", id=score.mistake, explanation=explanation))
    elif score.verdict != "blank" and score.reason is not WRONG.reason:
        details.append(translated(score.reason))
    return details


def _is_unreadable(score: PartScore) -> bool:
    label = score.part.label
    return mark_question(score.question, {label: score.answer or ""})[label].unreadable
