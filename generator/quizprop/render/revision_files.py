"""The files of a class's revision worksheets."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from quizprop.course.folders import Folders
from quizprop.course.output import Output
from quizprop.papers.key import Key, Paper
from quizprop.papers.settings import Settings
from quizprop.render.paper_files import paper_files, write_key
from quizprop.render.responses_sheet import responses_sheet
from quizprop.tables.write import csv_bytes
from quizprop.workers import Workers


def write_revision(output: Output, key: Key, formats: Sequence[str], workers: Workers) -> None:
    """Stage the key, each worksheet with its solutions, and the list of who has which."""
    folders = output.folders
    write_key(output, key)
    work = partial(_files_of, folders, key.settings, formats)
    for files in workers.map(work, key.papers, "Typesetting worksheets"):
        for path, content in files.items():
            output.write(path, content)
    output.write(folders.keys / "responses.xlsx", responses_sheet(key.papers))
    owners = [[p.id, p.student, p.name, " ".join(q.template for q in p.questions)] for p in key.papers]
    output.write(
        folders.keys / "worksheets.csv", csv_bytes([["paper", "student", "name", "templates"], *owners])
    )


def _files_of(
    folders: Folders, settings: Settings, formats: Sequence[str], paper: Paper
) -> dict[Path, bytes]:
    stems = folders.out / "papers" / paper.id, folders.keys / "solutions" / paper.id
    return paper_files(paper, settings, formats, stems)
