"""`quizprop practice`"""

import click

from quizprop.cli.options import framework_option


@click.command("practice")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8642, show_default=True, help="0 takes any free one."
)
@click.option("--no-browser", is_flag=True, help="Print the link without opening it.")
@framework_option
def command(port: int, no_browser: bool, framework: str | None) -> None:
    """Practise in the browser, with marks and solutions at once."""
    from quizprop.questions.bank import Bank
    from quizprop.web.practice.app import practice_site
    from quizprop.web.practice.bank import PracticeBank
    from quizprop.web.practice.progress import Progress, progress_file
    from quizprop.web.server import serve

    practice_bank = PracticeBank(Bank(framework=framework))
    for problem in practice_bank.problems:
        click.echo(f"Left out: {problem}", err=True)
    for note in practice_bank.notes:
        click.echo(note, err=True)
    site = practice_site(practice_bank, Progress(progress_file()))
    serve(
        site, port, lambda link: click.echo(f"Practise at {link} (Ctrl+C stops it)"), browser=not no_browser
    )
