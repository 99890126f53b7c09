"""`quizprop init`"""

from pathlib import Path

import click


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Start a course folder with an example exam."""
    from quizprop.jobs.init import init

    for path in init(folder):
        click.echo(f"  {path}")
    click.echo("In that folder, try: quizprop exam midterm.toml --draft")
