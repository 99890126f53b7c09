"""What `quizprop grade` says in the terminal about a run."""

from collections import Counter, defaultdict

import click

from quizprop.cli.script_results import advise_student, show_script
from quizprop.errors import counted, one_line
from quizprop.grading.class_marks import Change
from quizprop.grading.entries import Decision, Drop, Override, ScriptId
from quizprop.jobs.grade import Graded
from quizprop.papers.index import printed_parts

MOST_NEW_LISTED = 5  # parts of one script that had no mark before


def show_results(graded: Graded, decisions: list[Decision]) -> None:
    for summary in graded.summaries:
        click.echo(summary)
    scripts = graded.scripts
    alone = [script for script in scripts if len(scripts) == 1 or graded.read == [script.id]]
    for script in alone:
        show_script(script)
    for problem in graded.problems:
        click.secho(one_line(problem), fg="yellow", err=True)
    for decision in decisions:
        because = f" ({decision.remark})" if decision.remark else ""
        click.echo(
            one_line(f"Decision {decision.id}, {decision.time[:10]}, {_described(decision, graded)}{because}")
        )
    _show_changes(graded.changes)
    if len(scripts) != 1 or graded.marks.absent or graded.marks.awaited:
        excused = sum(paper.student in graded.marks.excused for paper in graded.marks.absent)
        counts = {
            "provisional": sum(script.provisional for script in scripts),
            "absent": len(graded.marks.absent) - excused,
            "excused": excused,
            "waiting": len(graded.marks.awaited),
        }
        extras = "".join(f", {count} {what}" for what, count in counts.items() if count)
        click.secho(f"Graded {counted(len(scripts), 'script')}{extras}.", bold=True)
    if graded.marks.papers.shuffled:
        click.echo("Questions were shuffled: the results number them as the exam file does, not as printed.")
    papers = graded.marks.papers.key.papers
    own_work = len(scripts) == len(papers) == 1 and not papers[0].student
    if own_work:
        advise_student(scripts[0], graded.folder)
    elif graded.reviews:
        review = graded.folder / "review.csv"
        click.echo(
            f"{counted(graded.reviews, 'answer')} to review: type points into {review} and grade again."
        )
    paths = [path for path in graded.written if not own_work or path.parent != graded.folder]
    if names := dict.fromkeys(p.name if p.parent == graded.folder else f"{p.parent.name}/" for p in paths):
        click.echo(f"In {graded.folder}: {', '.join(names)}")


def _described(decision: Decision, graded: Graded) -> str:
    """With shuffled questions, an override or a drop is easily made for the wrong part."""
    papers = graded.marks.papers
    if isinstance(decision, Drop) and papers.shuffled:
        for id, question, _ in printed_parts(papers.key.papers[0]):
            if id in decision.dropped:
                return f"{decision}. That is {question.template}, wherever it is printed"
    if isinstance(decision, Override):
        for score in next((script.parts for script in graded.scripts if script.id == decision.script), ()):
            if score.id == decision.part != score.label:
                return str(decision).replace(score.id, f"{score.id} (printed as {score.label})", 1)
    return str(decision)


def _show_changes(changes: list[Change]) -> None:
    by_script: dict[ScriptId, list[str]] = defaultdict(list)
    newly_marked = Counter(change.script for change in changes if change.part and not change.before)
    for script, part, before, after in changes:
        if part and not before and newly_marked[script] > MOST_NEW_LISTED:
            continue  # or they would hide a mark that has really changed
        by_script[script].append(
            f"{part} {before or 'no mark'} → {after or 'no mark'}" if part else "withdrawn"
        )
    for script, count in newly_marked.items():
        if count > MOST_NEW_LISTED:
            by_script[script].append(f"{count} parts newly marked")
    if changes:
        click.echo("Marks changed:")
    for script, listed in by_script.items():
        click.echo(f"  {one_line(str(script))}: {', '.join(listed)}")
