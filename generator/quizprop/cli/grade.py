"""`quizprop grade`."""

from pathlib import Path
from typing import Any

import click


@click.command("grade")
@click.argument("name")
@click.argument("responses", nargs=-1, type=click.Path(path_type=Path))
@click.option("--feedback", is_flag=True, help="Write a PDF for each student.")
@click.option("--override", nargs=3, multiple=True, metavar="WHO PART POINTS", help="Set one student's mark.")
@click.option(
    "--accept", nargs=2, multiple=True, metavar="PART ANSWER", help="Count another answer as right."
)
@click.option(
    "--like",
    default="",
    metavar="WHO",
    help="With --accept: only on papers with this student's question, or 'all'.",
)
@click.option(
    "--credit",
    nargs=2,
    multiple=True,
    metavar="MISTAKE SHARE",
    help="Give a share, such as 50%, for a named mistake.",
)
@click.option("--drop", multiple=True, metavar="PART", help="Take a part out of every total and maximum.")
@click.option("--undo", multiple=True, metavar="ID", help="Take back a decision.")
@click.option("--forget", multiple=True, metavar="FILE", help="Take back the answers read from a file.")
@click.option("--reason", default="", help="Why; it is logged with this run's decisions.")
@click.option("--decisions", is_flag=True, help="List the decisions in force, with their ids.")
def command(name: str, responses: tuple[Path, ...], feedback: bool, decisions: bool, **options: Any) -> None:
    """Mark responses against a saved key.

    RESPONSES are spreadsheets, downloads from online forms, answered Markdown worksheets, an
    assistant's logs, or folders of these. With none, what was read before is graded again, with
    the points typed into review.csv. Parts are named as in marks.csv.
    """
    from quizprop.cli.grade_results import show_results
    from quizprop.grading.requests import Requests
    from quizprop.jobs.grade import grade

    graded = grade(name, responses, feedback=feedback, requests=Requests(**options))
    show_results(graded, graded.decisions if decisions else graded.decided)
    if graded.unreadable:
        raise click.ClickException("\n".join(map(str, graded.unreadable)))
