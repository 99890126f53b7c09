"""`quizprop check`"""

import click

from quizprop.cli.options import framework_option
from quizprop.errors import counted


@click.command("check")
@click.argument("names", nargs=-1, metavar="[TOPIC or TEMPLATE]...")
@click.option("--draws", default=200, show_default=True, help="How many questions to draw from each.")
@framework_option
def command(names: tuple[str, ...], draws: int, framework: str | None) -> None:
    """Test templates: those named, or else the course's own."""
    from quizprop.jobs.check import check

    checked = check(names, draws=draws, framework=framework)
    for fault in checked.faults:
        click.echo(fault.message, err=True)
        if fault.seed:
            variant = f" --variant {fault.variant}" if fault.variant else ""
            side = " --exam" if fault.exam else ""
            chosen = f" --framework {framework}" if framework else ""
            click.echo(
                f"  see it with: quizprop show {fault.template} --seed {fault.seed}{variant}{side}{chosen}",
                err=True,
            )
    summary = f"{counted(len(checked.templates), 'template')}, {counted(draws, 'draw')} each"
    if checked.faults:
        raise click.ClickException(f"{counted(len(checked.faults), 'fault')} in {summary}.")
    click.echo(f"No faults in {summary}.")
