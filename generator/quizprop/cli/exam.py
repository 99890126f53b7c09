"""`quizprop exam`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from quizprop.cli.columns import column_option
from quizprop.errors import counted

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("exam")
@click.argument("file", type=_FILE, metavar="NAME.toml")
@click.option("--variants", type=click.IntRange(min=1), help="Make this many unnamed papers.")
@click.option("--roster", type=_FILE, help="Make a named paper for each student in this table.")
@column_option
@click.option("--spares", type=click.IntRange(min=0), help="Unnamed papers beside the roster's.")
@click.option(
    "--renamed", multiple=True, metavar="ID or OLD=NEW", help="The same student, with a new name or a new id."
)
@click.option(
    "--format", "formats", default="pdf", show_default=True, help="pdf, md, html, or several: pdf,html."
)
@click.option("--draft", is_flag=True, help="One watermarked paper to look at. Saves no key.")
@click.option("--replace", is_flag=True, help="Allow printed papers to change. Keeps the old key and marks.")
@click.option(
    "--make-up",
    type=click.IntRange(min=0),
    is_flag=False,
    flag_value=1,
    default=0,
    metavar="[N]",
    help="The same structure with fresh numbers, as NAME-makeup (or the Nth).",
)
@click.option("--large-print", "who", metavar="CODE or STUDENT", help="Reprint one paper in large type.")
@click.option("--cores", type=click.IntRange(min=1), help="Use at most this many.  [default: all]")
def command(file: Path, who: str | None, **options: Any) -> None:
    """Make a different but equally hard paper for every student."""
    from quizprop.jobs.exam import exam, large_print
    from quizprop.papers.deadline import show_time
    from quizprop.papers.variety import public_notes
    from quizprop.questions.bank import Bank

    made = large_print(file.stem, who, options["make_up"]) if who else exam(file, **options)
    for summary in made.summaries:
        click.echo(summary)
    papers = [paper for paper in made.key.papers if not paper.withdrawn]
    questions = papers[0].by_slot
    width = max(len(question.template) for question in questions)
    for question in questions if not who else ():
        points = counted(question.points, "point")
        click.echo(
            f"{question.slot + 1:>3}  {question.template:{width}}  {points:>11}  {question.minutes:>3g} min"
        )
    minutes, allowed = round(sum(question.minutes for question in questions)), made.key.settings.duration
    time = f"about {counted(minutes, 'minute')}" + (f" of the {allowed} allowed" if allowed else "")
    click.echo(f"{counted(len(papers), 'paper')} · {counted(papers[0].points, 'point')} · {time}")
    if deadline := made.key.settings.deadline:
        click.echo(f"Deadline: {show_time(deadline)}")
    if made.pages:
        click.echo(_paper_used(made.pages))
    for place in made.places:
        click.echo(f"  {place}")
    for note in made.notes:
        click.echo(note)
    for note in (
        public_notes(papers, Bank(framework=made.key.settings.framework))
        if not (who or made.key.settings.homework)
        else ()
    ):
        click.echo(note)


def _paper_used(pages: Sequence[int]) -> str:
    """The pages of a paper, and the sheets that all of them take."""
    fewest, most = min(pages), max(pages)
    each = counted(most, "page") if fewest == most else f"{fewest} to {most} pages"
    sheets = sum((count + 1) // 2 for count in pages)
    return f"{each} a paper · {counted(sheets, 'sheet')} in all, printed on both sides"
