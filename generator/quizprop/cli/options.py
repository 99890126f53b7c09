"""Options that several commands share."""

import click

framework_option = click.option(
    "--framework",
    metavar="[keras|pytorch]",
    help="Whose code and conventions.  [default: the course's, or keras]",
)
input_option = click.option(
    "--input", metavar="SHAPE", help="The shape of one example that the model takes, such as 3x32x32 or 784."
)
