"""The `--column` option of `exam` and `grade`."""

import click


def _pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for value in values:
        role, equals, title = value.partition("=")
        if not equals or (role := role.strip().lower()) in columns:
            raise click.BadParameter(f"{value!r}: write it as id=HEADING, and name each role once.")
        columns[role] = title.strip()
    return columns


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_pairs,
    metavar="ROLE=HEADING",
    help="Say which column holds the id, name, email and so on. May be repeated.",
)
