"""`quizprop grade`."""

import shlex
from pathlib import Path
from typing import Any

import click

from quizprop.cli.columns import column_option
from quizprop.errors import QuizpropError


@click.command("grade")
@click.argument("name")
@click.argument("responses", nargs=-1, type=click.Path(path_type=Path))
@column_option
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
@click.option(
    "--drop",
    multiple=True,
    metavar="PART",
    help="Take a part (3a) or a whole question (3) out of every total and maximum.",
)
@click.option("--accept-late", multiple=True, metavar="WHO", help="Count a late submission, or 'all'.")
@click.option(
    "--accept-paper", multiple=True, metavar="WHO", help="Count a file that was held for its paper, or 'all'."
)
@click.option("--refuse", multiple=True, metavar="WHO", help="Leave a held submission uncounted, or 'all'.")
@click.option(
    "--absent", multiple=True, metavar="WHO", help="Record an absence, which the gradebook counts as 0."
)
@click.option("--excuse", multiple=True, metavar="WHO", help="Leave this out of a student's term total.")
@click.option("--undo", multiple=True, metavar="ID", help="Take back a decision.")
@click.option("--forget", multiple=True, metavar="FILE", help="Take back the answers read from a file.")
@click.option("--reason", default="", help="Why; it is logged with this run's decisions.")
@click.option("--note", default="", help="With --override: a remark that the student does not see.")
@click.option("--decisions", is_flag=True, help="List the decisions in force, with their ids.")
def command(
    name: str,
    responses: tuple[Path, ...],
    columns: dict[str, str],
    feedback: bool,
    decisions: bool,
    **options: Any,
) -> None:
    """Mark responses against a saved key.

    RESPONSES are spreadsheets, downloads from online forms, answers files, answered Markdown
    worksheets, Moodle's or Canvas's zip of submissions, an assistant's logs, or folders of these.
    With none, what was read before is graded again, with
    the points typed into review.csv. Parts are named as in marks.csv.
    """
    from quizprop.cli.grade_results import show_results
    from quizprop.grading.requests import Requests
    from quizprop.jobs.grade import grade

    _check_name(name, responses)
    graded = grade(name, responses, columns=columns, feedback=feedback, requests=Requests(**options))
    show_results(graded, graded.decisions if decisions else graded.decided)
    if graded.unreadable:
        raise click.ClickException("\n".join(map(str, graded.unreadable)))


def _check_name(name: str, responses: tuple[Path, ...]) -> None:
    """Where a path stands in place of the name, show the command that was meant."""
    from quizprop.course.course import Course

    known = [sitting.name for sitting in Course().sittings()]
    path = Path(name)
    if not known or not path.exists() or name.casefold() in map(str.casefold, known):
        return
    clues = [*map(str, responses), *path.parent.parts[::-1], path.name, path.stem]
    only = known[0] if len(known) == 1 and path.suffix != ".toml" else "NAME"
    meant = next((clue for clue in clues if clue in known), only)
    holds_answers = path.suffix != ".toml" and path.name != "key.json" and path.parent.name != "answer_keys"
    files = ([name] if holds_answers else []) + [str(file) for file in responses if str(file) != meant]
    raise QuizpropError(
        f"The name of the quiz or exam comes first, and {name} is a file or folder.",
        f"Run: {shlex.join(['quizprop', 'grade', meant, *files])}",
    )
