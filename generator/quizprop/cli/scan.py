"""`quizprop scan`."""

from pathlib import Path

import click


@click.command("scan")
@click.argument("name")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
def command(name: str, files: tuple[Path, ...]) -> None:
    """Read scanned answer sheets.

    FILES are PDF, JPEG, PNG and TIFF files, or folders of these, with the pages in any order.
    A later scan adds to the earlier ones. With none, it says what waits and what is missing.
    """
    from quizprop.cli.scan_results import show_results
    from quizprop.jobs.scan import scan

    scanned = scan(name, files)
    show_results(scanned, name)
    if scanned.broken:
        raise click.ClickException("\n".join(scanned.broken))
