"""`quizprop gradebook`"""

from collections import Counter
from typing import Any

import click

from quizprop.errors import counted, one_line


@click.command("gradebook")
@click.option("--worksheets", is_flag=True, help="Write each student a worksheet on their own weak spots.")
@click.option("--format", "formats", default="pdf,md", show_default=True, help="Of the worksheets.")
@click.option("--cores", type=click.IntRange(min=1), help="Use at most this many.  [default: all]")
def command(**options: Any) -> None:
    """Add up the term's marks, by the [[gradebook]] groups of course.toml."""
    from quizprop.jobs.gradebook import gradebook

    done = gradebook(**options)
    book = done.book
    for note in done.notes:
        click.secho(one_line(note), fg="yellow", err=True)
    statuses = Counter(standing.status for standing in book.standings)
    totals = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    graded = f"{len(book.graded)} of {counted(len(book.assessments), 'assessment')} graded"
    click.secho(f"{counted(len(book.standings), 'student')} · {graded} · totals: {totals}", bold=True)
    click.echo(f"In {done.written[0].parent}: {', '.join(path.name for path in done.written)}")
    if made := done.worksheets:
        click.echo(f"{counted(len(made.key.papers), 'worksheet')}, named {made.folders.name}:")
        for place in made.places:
            click.echo(f"  {place}")
        for note in made.notes:
            click.echo(note)
