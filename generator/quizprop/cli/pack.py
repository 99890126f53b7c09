"""`quizprop pack`"""

import click


@click.command("pack")
def command() -> None:
    raise NotImplementedError
