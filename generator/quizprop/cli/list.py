"""`quizprop list`"""

import json
from itertools import groupby

import click

from quizprop.cli.options import framework_option


@click.command("list")
@click.argument("topics", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects.")
@framework_option
def command(topics: tuple[str, ...], as_json: bool, framework: str | None) -> None:
    """List the templates by topic, with their level from 1 to 3."""
    from quizprop.questions.bank import Bank

    bank = Bank(framework=framework)
    ids = dict.fromkeys(id for topic in topics for id in bank.named(topic)) if topics else bank.ids
    templates = [bank.template(id) for id in ids]
    if as_json:
        rows = [
            {
                "id": t.id,
                "topic": t.topic,
                "level": t.front.level,
                "minutes": t.front.minutes,
                "about": t.front.about,
            }
            for t in templates
        ]
        click.echo(json.dumps(rows, indent=2, ensure_ascii=False))
        return
    width = max(len(template.id) for template in templates)
    for topic, group in groupby(templates, lambda template: template.topic):
        click.secho(topic, bold=True)
        for template in group:
            click.echo(f"  {template.id:{width}}  level {template.front.level}  {template.front.about}")
