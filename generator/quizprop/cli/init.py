"""`quizprop init`"""

from pathlib import Path

import click

from quizprop.cli.options import framework_option


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@framework_option
def command(folder: Path, framework: str | None) -> None:
    """Start a course folder with an example exam."""
    from quizprop.jobs.init import init

    for path in init(folder, framework):
        click.echo(f"  {path}")
    click.echo("In that folder, try: quizprop exam midterm.toml --draft")
