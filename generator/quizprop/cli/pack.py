"""`quizprop pack`"""

from pathlib import Path

import click

from quizprop.errors import counted, one_line

_NEXT_STEPS = {
    # Uploading the zip counts as a change of each grade, after which Moodle would pass over the worksheet's.
    "worksheet.csv": "first, Submissions > Actions > Upload grading worksheet.\n"
    "    Moodle passes over any grade that has changed since the download, so pack a fresh worksheet each time",
    "files.zip": "Submissions > Actions > Upload feedback files in a zip",
    "drafts": "a mail for each student, to open and send",
    "mail-merge.csv": "or the same mails as a table, for a mail merge",
    "left-out.csv": "who gets nothing, and why",
}


@click.command("pack")
@click.argument("name")
@click.argument("what", type=click.Choice(["papers", "feedback"], case_sensitive=False))
@click.option(
    "--moodle",
    metavar="WORKSHEET",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Make a zip for the Moodle assignment that this grading worksheet is from.",
)
@click.option("--mail", is_flag=True, help="Make a draft for each student, and a mail-merge table.")
@click.option("--early", is_flag=True, help="Pack feedback although some students have yet to sit.")
def command(name: str, what: str, moodle: Path | None, mail: bool, early: bool) -> None:
    """Prepare each student's paper or feedback for delivery. Nothing is sent."""
    from quizprop.jobs.pack import pack
    from quizprop.platforms.packing.parcel import left_out_lines

    packed = pack(name, what, moodle=moodle, mail=mail, early=early)
    for line in [*left_out_lines(packed.left_out), *packed.notes]:
        click.secho(one_line(line), fg="yellow", err=True)
    click.secho(
        f"Packed the {what} of {counted(len(packed.students), 'student')}. Nothing was sent.", bold=True
    )
    for file, step in _NEXT_STEPS.items():
        if (path := packed.folder / file).exists():
            click.echo(f"  {path}: {step}")
