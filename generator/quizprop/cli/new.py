"""`quizprop new`"""

import click


@click.command("new")
@click.argument("template", metavar="TOPIC/NAME")
@click.option(
    "--kind",
    type=click.Choice(["computed", "plain", "pool"]),
    default="computed",
    show_default=True,
    help="With Python, a fixed question in Markdown alone, or a pool of statements.",
)
def command(template: str, kind: str) -> None:
    """Start a template, or copy a bundled one's text to reword it."""
    from quizprop.jobs.new import new
    from quizprop.questions.bank import template_id

    paths = new(template, kind)
    for path in paths:
        click.echo(f"  {path}")
    id = template_id(f"{paths[0].parent.name}/{paths[0].stem}")
    click.echo(f"Edit, then: quizprop show {id}, and quizprop check {id}")
