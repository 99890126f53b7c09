"""What `quizprop grade` says in the terminal."""

import re
from collections import defaultdict
from pathlib import Path

import click

from quizprop.answers.mark import WRONG
from quizprop.errors import counted
from quizprop.grading.class_marks import Change
from quizprop.grading.entries import Decision, Override, ScriptId
from quizprop.grading.points import show_points
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.jobs.grade import Graded
from quizprop.marking.marks import mark_question

_COLOURS = {"right": "green", "partial": "yellow", "wrong": "red", "review": "cyan"}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def show_results(graded: Graded, decisions: list[Decision]) -> None:
    for summary in graded.summaries:
        click.echo(summary)
    scripts = graded.scripts
    alone = [script for script in scripts if len(scripts) == 1 or graded.read == [script.id]]
    for script in alone:
        _show_script(script)
    for problem in graded.problems:
        click.secho(_line(problem), fg="yellow", err=True)
    for decision in decisions:
        because = f" ({decision.reason})" if decision.reason else ""
        click.echo(
            _line(f"Decision {decision.id}, {decision.time[:10]}, {_described(decision, scripts)}{because}")
        )
    _show_changes(graded.changes)
    if len(scripts) != 1 or graded.marks.absent:
        counts = {"provisional": sum(s.provisional for s in scripts), "absent": len(graded.marks.absent)}
        extras = "".join(f", {count} {what}" for what, count in counts.items() if count)
        click.secho(f"Graded {counted(len(scripts), 'script')}{extras}.", bold=True)
    if graded.marks.papers.shuffled:
        click.echo("Questions were shuffled: the results number them as the exam file does, not as printed.")
    papers = graded.marks.papers.key.papers
    own_work = len(scripts) == len(papers) == 1 and not papers[0].student
    if own_work:
        _advise_student(scripts[0], graded.folder)
    elif graded.reviews:
        review = graded.folder / "review.csv"
        click.echo(
            f"{counted(graded.reviews, 'answer')} to review: type points into {review} and grade again."
        )
    paths = [path for path in graded.written if not own_work or path.parent != graded.folder]
    if names := dict.fromkeys(p.name if p.parent == graded.folder else f"{p.parent.name}/" for p in paths):
        click.echo(f"In {graded.folder}: {', '.join(names)}")


def _advise_student(script: ScriptScore, folder: Path) -> None:
    """Nobody else will review a worksheet that has a single script."""
    waiting = [score for score in script.parts if score.verdict == "review"]
    unread = [s.label for s in waiting if s.conflict or _is_unreadable(s)]
    if unread:
        click.echo(f"Could not be read: {', '.join(unread)}. Retype just the answer, and grade again.")
    if others := [score.label for score in waiting if score.label not in unread]:
        click.echo(f"Compare with the solutions yourself: {', '.join(others)}.")
    if solutions := sorted(folder.glob("solutions.*")):
        click.echo(f"Solutions: {', '.join(map(str, solutions))}")


def _is_unreadable(score: PartScore) -> bool:
    label = score.part.label
    return mark_question(score.question, {label: score.answer or ""})[label].unreadable


def _described(decision: Decision, scripts: list[ScriptScore]) -> str:
    """With shuffled questions, an override is easily made for the wrong part."""
    if isinstance(decision, Override):
        for score in next((script.parts for script in scripts if script.id == decision.script), ()):
            if score.id == decision.part != score.label:
                return str(decision).replace(score.id, f"{score.id} (printed as {score.label})", 1)
    return str(decision)


def _show_script(script: ScriptScore) -> None:
    for score in script.parts:
        points = f"{show_points(score.points) or '-'}/{show_points(score.out_of)}"
        verdict = click.style(f"{score.verdict:<11}", fg=_COLOURS.get(score.verdict), bold=True)
        click.echo(f"{score.label:>4}  {verdict} {points:>9}  {_line(score.answer or '')[:200]}")
        for detail in _details(score):
            click.echo(f"{'':29}{_line(detail)}")
    provisional = " (provisional)" if script.provisional else ""
    total = f"{show_points(script.total)} / {show_points(script.out_of)}{provisional}"
    click.secho(_line(f"Total for {script.id}: {total}"), bold=True)


def _details(score: PartScore) -> list[str]:
    if score.verdict in ("not entered", "dropped") or (score.verdict == "right" and not score.carried):
        return []
    details = [f"Key: {score.part.answer}"]
    if score.carried:
        details.append("Carried: judged on your own earlier answers.")
    if score.mistake:
        details.append(f"Mistake ({score.mistake}): {score.explanation or score.reason}")
    elif score.verdict != "blank" and score.reason != WRONG.reason:
        details.append(score.reason)
    return details


def _show_changes(changes: list[Change]) -> None:
    by_script: dict[ScriptId, list[str]] = defaultdict(list)
    for script, part, before, after in changes:
        by_script[script].append(
            f"{part} {before or 'no mark'} → {after or 'no mark'}" if part else "withdrawn"
        )
    if changes:
        click.echo("Marks changed:")
    for script, listed in by_script.items():
        click.echo(f"  {_line(str(script))}: {', '.join(listed)}")


def _line(text: str) -> str:
    """Students' text must not steer the terminal."""
    return _CONTROLS.sub(" ", text)
