"""Options that several commands share."""

import click

framework_option = click.option(
    "--framework",
    metavar="[keras|pytorch]",
    help="Whose code and conventions.  [default: the course's, or keras]",
)
