"""`quizprop gradebook`"""

import click


@click.command("gradebook")
def command() -> None:
    raise NotImplementedError
