"""The files of an exam, of its draft, and of a reprint in large type."""

from collections.abc import Container, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec import structs

from quizprop.course.folders import Folders
from quizprop.course.output import Output
from quizprop.course.roster import Student
from quizprop.errors import QuizpropError, some
from quizprop.locale import gettext
from quizprop.papers.key import Key, Paper
from quizprop.papers.settings import Settings
from quizprop.papers.sheet_layout import write_layout
from quizprop.papers.work_record import Files, WorkRecord
from quizprop.render.answer_sheet import Sheet, overlong_notes, sheet_of
from quizprop.render.answer_table import answer_table_markdown, answer_table_source
from quizprop.render.browser.files import answer_table_html
from quizprop.render.document import LARGE_SIZE
from quizprop.render.pages import key_sheet_source, paper_source
from quizprop.render.paper_files import FORMATS, paper_files, with_earlier_formats, write_key
from quizprop.render.pdf import compile_pdf, join_pdfs
from quizprop.render.responses_sheet import responses_sheet
from quizprop.tables.write import csv_bytes
from quizprop.workers import Workers

PAPERS_PER_TABLE = 50  # one huge document would be slow to typeset, and on one core


def exam_formats(formats: Sequence[str], folders: Folders) -> list[str]:
    """These formats, and those in which the exam was written before."""
    return with_earlier_formats(formats, folders.keys / "answers")


def write_exam(
    output: Output, key: Key, roster: Sequence[Student], formats: Sequence[str], workers: Workers
) -> list[int]:
    """Stage the key, every paper with its solutions, and the files for the whole class.

    Returns the number of pages of each paper that is a PDF.
    """
    folders = output.folders
    write_key(output, key)
    place = {student.id: index for index, student in enumerate(roster)}
    printed = [paper for paper in key.papers if not paper.withdrawn]
    printed.sort(key=lambda paper: (not paper.student, place.get(paper.student, 0)))

    sheet = _stage_sheet(output, key) if "pdf" in formats else None
    if sheet:
        output.notes += overlong_notes(printed, sheet)
    has_large_print = any(_large_print(folders, paper).exists() for paper in printed)
    large_sheet = _stage_sheet(output, key, large=True) if has_large_print else None

    staged: dict[Path, Path] = {}
    pages: dict[str, list[int]] = {}
    for paper, files in _files_of_all(output, printed, key.settings, formats, (sheet, large_sheet), workers):
        staged |= {path: output.write(path, content) for path, content in files.items()}
        pages[paper.id] = _pages_in(files, folders.out / "papers")
    by_code = sorted(printed, key=lambda paper: paper.id)
    if "pdf" in formats:
        joins = {
            folders.out / "print.pdf": [staged[_stems(folders, p)[0].with_suffix(".pdf")] for p in printed]
        }
        if key.settings.answer_sheet:
            joins[folders.keys / "key-sheets.pdf"] = [staged[_key_sheet(folders, paper)] for paper in printed]
        _write_class_pdfs(output, joins, by_code, key.settings, workers)
    if "md" in formats:
        output.write(folders.keys / "answers.md", answer_table_markdown(by_code, key.settings))
    if "html" in formats:
        output.write(folders.keys / "answers.html", answer_table_html(by_code, key.settings))
    output.write(folders.keys / "responses.xlsx", responses_sheet(printed))
    owners = [[paper.id, paper.student, paper.name] for paper in printed]
    output.write(folders.keys / "papers.csv", csv_bytes([["paper", "student", "name"], *owners]))

    withdrawn = [paper for paper in key.papers if paper.withdrawn]
    for stem in [*_draft_stems(folders), *(stem for paper in withdrawn for stem in _stems(folders, paper))]:
        for ending in FORMATS:
            output.remove(stem.with_suffix(f".{ending}"))
    _remove_draft_figures(output)
    for paper in withdrawn:
        output.remove(_key_sheet(folders, paper))
        output.remove(_large_print(folders, paper))
    if withdrawn:
        output.notes.append(
            f"Not printed, but still in the key: {some([p.student or p.id for p in withdrawn])}."
        )
    return [count for paper in printed for count in pages[paper.id]]


def _files_of_all(
    output: Output,
    papers: Sequence[Paper],
    settings: Settings,
    formats: Sequence[str],
    sheets: tuple[Sheet | None, Sheet | None],
    workers: Workers,
) -> Iterator[tuple[Paper, Files]]:
    """Each paper with its files. Only those that an earlier run has not left as they should be are typeset."""
    folders, (sheet, large_sheet) = output.folders, sheets
    record = WorkRecord(output, "typeset", [settings, formats, sheet])

    def inputs(paper: Paper) -> object:
        return paper, [large_sheet] if _large_print(folders, paper).exists() else []

    due = []
    for paper in papers:
        if files := record.recall(paper.id, inputs(paper)):
            record.add(paper.id, inputs(paper), files)
            yield paper, files
        else:
            due.append(paper)
    typeset = partial(_files_of, folders, settings, formats, sheet, large_sheet)
    for paper, files in zip(due, workers.map(typeset, due, "Typesetting papers" if due else ""), strict=True):
        record.add(paper.id, inputs(paper), files)
        yield paper, files
    record.save()


def _write_class_pdfs(
    output: Output,
    joins: dict[Path, list[Path]],
    by_code: Sequence[Paper],
    settings: Settings,
    workers: Workers,
) -> None:
    """Stage the joined PDFs and the table of answers. Workers join, which needs as much memory as the key."""
    joined = workers.map(_join, [(parts, output.scratch / path.name) for path, parts in joins.items()])
    batches = [
        by_code[start : start + PAPERS_PER_TABLE] for start in range(0, len(by_code), PAPERS_PER_TABLE)
    ]
    table = output.scratch / "answers.pdf"
    join_pdfs(workers.map(partial(_answer_table, settings), batches), table)
    output.write(output.folders.keys / table.name, table.read_bytes())
    for path, made in zip(joins, joined, strict=True):
        output.write(path, made.read_bytes())


def _join(work: tuple[list[Path], Path]) -> Path:
    parts, target = work
    join_pdfs(map(Path.read_bytes, parts), target, double_sided=target.name == "print.pdf")
    return target


def write_draft(output: Output, paper: Paper, settings: Settings, formats: Sequence[str]) -> list[int]:
    """Stage a watermarked paper and its solutions. Returns its number of pages, if it is a PDF."""
    settings = structs.replace(settings, title=gettext("{title} (draft)", title=settings.title))
    files = paper_files(paper, settings, formats, _draft_stems(output.folders), watermark=gettext("DRAFT"))
    for path, content in files.items():
        output.write(path, content)
    _remove_draft_figures(output, keep=files)
    return _pages_in(files, output.folders.out)


def write_large_print(output: Output, paper: Paper, key: Key) -> list[int]:
    """Stage a paper in large type. Returns its number of pages."""
    sheet = sheet_of(key, large=True) if key.settings.answer_sheet else None
    pdf = compile_pdf(paper_source(paper, key.settings, size=LARGE_SIZE, sheet=sheet))
    output.write(_large_print(output.folders, paper), pdf)
    if sheet:
        write_layout(output, sheet.plan.layout, large=True)
    return [_page_count(pdf)]


def _remove_draft_figures(output: Output, keep: Container[Path] = ()) -> None:
    """Remove the figures of an earlier Markdown draft. One of them may since have become part of a solution."""
    for stem in _draft_stems(output.folders):
        for path in sorted(stem.parent.glob("figures/*")):
            if path not in keep:
                output.remove(path)


def _pages_in(files: dict[Path, bytes], folder: Path) -> list[int]:
    """The number of pages of each of these files that is a PDF in the folder."""
    return [
        _page_count(pdf) for path, pdf in files.items() if path.parent == folder and path.suffix == ".pdf"
    ]


def _page_count(pdf: bytes) -> int:
    import pypdfium2

    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return len(document)


def _stage_sheet(output: Output, key: Key, *, large: bool = False) -> Sheet | None:
    """Plan the answer sheet and stage its layout, if the exam has one."""
    if not key.settings.answer_sheet:
        return None
    sheet = sheet_of(key, large=large)
    write_layout(output, sheet.plan.layout, large=large)
    return sheet


def _files_of(
    folders: Folders,
    settings: Settings,
    formats: Sequence[str],
    sheet: Sheet | None,
    large_sheet: Sheet | None,
    paper: Paper,
) -> dict[Path, bytes]:
    try:
        files = paper_files(paper, settings, formats, _stems(folders, paper), sheet=sheet)
        if settings.answer_sheet and "pdf" in formats:
            files[_key_sheet(folders, paper)] = compile_pdf(key_sheet_source(paper, settings, sheet))
        if _large_print(folders, paper).exists():
            files[_large_print(folders, paper)] = compile_pdf(
                paper_source(paper, settings, size=LARGE_SIZE, sheet=large_sheet)
            )
        return files
    except QuizpropError as error:
        raise QuizpropError(f"Paper for {paper.name or paper.id}: {error.message}", error.hint) from None


def _answer_table(settings: Settings, papers: Sequence[Paper]) -> bytes:
    return compile_pdf(answer_table_source(papers, settings))


def _stems(folders: Folders, paper: Paper) -> tuple[Path, Path]:
    # Files are named by code alone, so that no student's name can steer a path.
    return folders.out / "papers" / paper.id, folders.keys / "solutions" / paper.id


def _key_sheet(folders: Folders, paper: Paper) -> Path:
    return folders.keys / "key-sheets" / f"{paper.id}.pdf"


def _large_print(folders: Folders, paper: Paper) -> Path:
    return folders.out / "large-print" / f"{paper.id}.pdf"


def _draft_stems(folders: Folders) -> tuple[Path, Path]:
    return folders.out / "draft", folders.keys / "draft-solutions"
