"""The files that a paper and its key become."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import UNSET, Struct, structs

from quizprop.course.folders import EXPORT_FILES, Folders
from quizprop.course.output import Output
from quizprop.course.packed import remove_packed
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.papers.assembly import numbered
from quizprop.papers.key import Key, Paper, encode_key, load_key
from quizprop.papers.settings import Settings
from quizprop.questions.question import Question
from quizprop.render.markdown import figure_files, paper_markdown, solutions_markdown
from quizprop.tables.summary import TableSummary

if TYPE_CHECKING:
    from quizprop.render.answer_sheet import Sheet

FORMATS = ("pdf", "md", "html")


class Made(Struct):
    """What a run of `quiz` or `exam` made."""

    folders: Folders
    key: Key
    files: list[Path]
    notes: list[str]
    summaries: Sequence[TableSummary] = ()  # what each sheet of the roster gave
    pages: Sequence[int] = ()  # of each exam paper that was made as a PDF

    @property
    def places(self) -> list[str]:
        """The files for a person to read: the students' first, and a folder in place of all that it holds."""
        tops = (self.folders.out, self.folders.keys)
        shown = [
            path
            for top in tops
            for path in self.files
            if path.is_relative_to(top) and path.parent.name != "figures" and not path.name.startswith(".")
        ]
        crowded = [path.parent for path in shown if path.parent not in tops]
        return list(
            dict.fromkeys(
                f"{path.parent}{os.sep}" if len(crowded) > 2 and path.parent not in tops else str(path)
                for path in shown
            )
        )


def read_formats(formats: str | Iterable[str]) -> list[str]:
    names = formats.replace(",", " ").split() if isinstance(formats, str) else formats
    wanted = [name.casefold().replace("markdown", "md") for name in names]
    for name in wanted or [""]:
        if name not in FORMATS:
            raise QuizpropError(
                f"{name!r} is not a format.", did_you_mean(name, FORMATS) or "Use pdf, md, html, or several."
            )
    return wanted


def write_key(output: Output, key: Key) -> None:
    """Stage the key, and remove what was made from an earlier one. Call it first, so that no paper lacks its key."""
    folders, content = output.folders, encode_key(key)
    if not output.old and folders.key_file.exists() and folders.key_file.read_bytes() != content:
        remove_packed(output, "papers")
        exports = [path for name in EXPORT_FILES.values() if (path := folders.keys / name).exists()]
        if exports and _exported(load_key(folders)) != _exported(key):
            for path in exports:
                output.remove(path)
                output.notes.append(f"{path.name} is out of date: export again, and import the new file.")
    output.write(folders.key_file, content, overwrite=True)


def _exported(key: Key) -> bytes:
    """All that an export is made from, as today's code would save it."""
    return encode_key(structs.replace(key, terms=UNSET))


def with_earlier_formats(formats: Sequence[str], stem: Path) -> list[str]:
    """Add the formats that were written before, which would otherwise keep a key that has been corrected."""
    return [name for name in FORMATS if name in formats or stem.with_suffix(f".{name}").exists()]


def paper_files(
    paper: Paper,
    settings: Settings,
    formats: Sequence[str],
    stems: tuple[Path, Path],
    watermark: str = "",
    sheet: "Sheet | None" = None,
) -> dict[Path, bytes]:
    """Render a paper and its solutions. `stems` are the paths of those two, without their endings."""
    files = {}
    if "pdf" in formats:
        from quizprop.render.pages import paper_source, solutions_source
        from quizprop.render.pdf import compile_pdf

        sources = (
            paper_source(paper, settings, watermark=watermark, sheet=sheet),
            solutions_source(paper, settings, watermark=watermark),
        )
        for stem, source in zip(stems, sources, strict=True):
            files[stem.with_suffix(".pdf")] = compile_pdf(source)
    if "md" in formats:
        for stem, render in zip(stems, (paper_markdown, solutions_markdown), strict=True):
            markdown = render(paper, settings)
            files[stem.with_suffix(".md")] = markdown.encode()
            files |= {
                stem.parent / path: data for path, data in figure_files(paper, settings, markdown).items()
            }
    if "html" in formats:
        from quizprop.render.browser.files import paper_html, solutions_html

        for stem, render in zip(stems, (paper_html, solutions_html), strict=True):
            files[stem.with_suffix(".html")] = render(paper, settings).encode()
    return files


def try_to_print(question: Question, settings: Settings, formats: Sequence[str]) -> None:
    """Raise QuizpropError if the question or its solution cannot be rendered in these formats."""
    trial = Paper(id="TRIAL", questions=numbered([question]))
    paper_files(trial, settings, formats, (Path("paper"), Path("solutions")))
