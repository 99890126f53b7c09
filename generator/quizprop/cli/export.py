"""`quizprop export`"""

import click

from quizprop.errors import counted

_NEXT_STEPS = {
    "moodle": "In the course, open More > Course reuse > Restore, and restore moodle.mbz. The quiz arrives hidden: "
    "set its dates,\npreview it, and show it. moodle.xml holds the questions alone, for a question bank.",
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
    files = " and ".join(str(path) for path in (exported.backup, exported.path) if path)
    click.echo(f"{counted(exported.variants, 'variant')} of each question, with the keys: {files}")
    parts: dict[str, list[str]] = {}
    for change in exported.changes:
        parts.setdefault(change.what, []).append(change.part)
    click.echo("Changed in form:" if parts else "No part changed in form.")
    for what, labels in parts.items():
        click.echo(f"  {', '.join(labels)}: {what}")
    for note in [*exported.notes, _NEXT_STEPS[to]]:
        click.echo(note)
