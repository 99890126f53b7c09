"""`quizprop quiz`"""

from typing import Any

import click

from quizprop.cli.options import framework_option, input_option


@click.command("quiz")
@click.argument("names", nargs=-1, metavar="[TOPIC or TEMPLATE]...")
@click.option("-n", "count", type=int, help="How many questions.  [default: 10, or each named template once]")
@click.option("--seed", help="The same seed gives the same worksheet.  [default: a new one]")
@click.option("--name", help="The folder under out/ and answer_keys/.  [default: quiz, quiz-2, ...]")
@click.option("--format", "formats", default="pdf,md", show_default=True, help="Any of pdf, md and html.")
@click.option("--model", type=click.Path(exists=True, dir_okay=False), help="Ask about this model.")
@input_option
@click.option("--title", help="The heading of the worksheet.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4")
@click.option(
    "--layout",
    type=click.Choice(["roomy", "compact"], case_sensitive=False),
    default="roomy",
    help="Compact has no room to work, and takes about half the pages.",
)
@framework_option
def command(**options: Any) -> None:
    """Make a worksheet, with its key and worked solutions."""
    from quizprop.jobs.quiz import quiz
    from quizprop.locale import gettext
    from quizprop.render.wording import paper_summary

    made = quiz(**{name: value for name, value in options.items() if value is not None})
    summary = paper_summary(made.key.papers[0], made.key.settings)
    click.echo(f"{summary} · {gettext('seed {seed}', seed=made.key.seed)}")
    for place in made.places:
        click.echo(f"  {place}")
    for note in made.notes:
        click.echo(note)
    if (worksheet := made.folders.out / "worksheet.md") in made.files:
        grading = f"quizprop grade {made.folders.name} {worksheet}"
        click.echo(
            gettext("Type your answers into {file}, then: {command}", file=worksheet.name, command=grading)
        )
