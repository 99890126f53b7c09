"""`quizprop mark`"""

import click


@click.command("mark")
@click.argument("name")
@click.option(
    "--question",
    "-q",
    "questions",
    type=int,
    multiple=True,
    help="Take only this question, numbered as in the exam file. Repeat it for several.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8643, show_default=True, help="0 takes any free one."
)
@click.option("--no-browser", is_flag=True, help="Print the link without opening it.")
def command(name: str, questions: tuple[int, ...], port: int, no_browser: bool) -> None:
    """Mark paper scripts from the keyboard, in the browser."""
    from quizprop.course.course import Course
    from quizprop.jobs.mark import Desk
    from quizprop.web.desk.app import desk_site, start_path
    from quizprop.web.server import serve

    def announce(link: str) -> None:
        click.echo(f"Mark at {link}")
        click.echo("The link opens every key, so keep it to yourself. Ctrl+C stops the desk.")
        click.echo(f"For marks.csv, at any time: quizprop grade {name}")

    site = desk_site(Desk(Course().sitting(name), set(questions)))
    serve(site, port, announce, browser=not no_browser, path=start_path(site))
