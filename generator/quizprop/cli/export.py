"""`quizprop export`"""

import click

from quizprop.errors import counted

_NEXT_STEPS = {
    "moodle": "Import it into the question bank as Moodle XML. Then add one random question from each "
    "category to a quiz,\nand give it the points in the category's name: Moodle starts each at 1.",
    "canvas": "Import it under Settings > Import Course Content, as a QTI .zip file.",
}


@click.command("export")
@click.argument("name")
@click.option(
    "--to", required=True, type=click.Choice(list(_NEXT_STEPS), case_sensitive=False), help="The platform."
)
def command(name: str, to: str) -> None:
    """Export a quiz or exam to Moodle or Canvas, with each paper as a variant."""
    from quizprop.jobs.export import export

    exported = export(name, to)
    click.echo(f"{counted(exported.variants, 'variant')} of each question, with the keys: {exported.path}")
    parts: dict[str, list[str]] = {}
    for change in exported.changes:
        parts.setdefault(change.what, []).append(change.part)
    click.echo("Changed in form:" if parts else "No part changed in form.")
    for what, labels in parts.items():
        click.echo(f"  {', '.join(labels)}: {what}")
    for note in [*exported.notes, _NEXT_STEPS[to]]:
        click.echo(note)
