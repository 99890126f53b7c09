"""Turns PDFs, JPEGs, PNGs, TIFFs and folders of them into grey page images, one at a time."""

import hashlib
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from quizprop.errors import QuizpropError, one_line
from quizprop.responses.scans.decoding import MAX_JPEG_PIXELS, RESCAN, SMALLER, Kind, Refused, decoded, opened
from quizprop.responses.scans.pdf_pages import pdf_page
from quizprop.responses.scans.tiff_pages import FromPage, page_offsets

SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "icon\r"}

CONVERT = "Save it as a PDF, JPEG, PNG or TIFF file."
HEIC = "Export it as a JPEG. On an iPhone, Settings > Camera > Formats > Most Compatible takes JPEGs."
ADVICE = {".heic": HEIC, ".heif": HEIC, ".zip": "Unpack it, and give the folder."}


class PageSource(NamedTuple):
    """Where a page is."""

    path: Path
    page: int = 1
    offset: int = 0  # where a TIFF's page starts, which saves going through all those before it


def page_sources(paths: Iterable[Path]) -> list[PageSource]:
    """List the pages of these files and folders, without decoding any.

    A file that cannot be opened, or is of another kind, counts as one page, and `load` says what is wrong with
    it. So it is accounted for, and does not hold up the rest.
    """
    files: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise QuizpropError(f"There is no file or folder {one_line(str(path))}.")
        found = list(_files(path, set()))
        if not found:
            raise QuizpropError(f"The folder {one_line(str(path))} has no files.")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return [source for file in files.values() for source in _pages(file)]


def load(source: PageSource) -> Image.Image:
    """Return a page in grey at a working resolution, or raise an error that names the file and the cause."""
    with _explained(source):
        kind = _kind(source.path)
        if kind == "PDF":
            with closing(pypdfium2.PdfDocument(source.path)) as document:
                document.init_forms()
                return pdf_page(document[source.page - 1])
        with FromPage(source.path, source.offset) as file:
            return decoded(opened(file, kind))


def digest(image: Image.Image) -> str:
    """Return a name for a loaded page that depends on its pixels alone, and so on no file's name or date."""
    return hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:20]


@contextmanager
def _explained(source: PageSource) -> Iterator[None]:
    """Turn whatever goes wrong with a file into an error that names it."""
    name = one_line(str(source.path))
    if source.page > 1:
        name = f"Page {source.page} of {name}"
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's, about odd metadata
            yield
    except Refused as problem:
        raise QuizpropError(f"{name} {problem.args[0]}.", problem.args[1]) from None
    except pypdfium2.PdfiumError as problem:
        if problem.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise QuizpropError(f"{name} is encrypted.", "Save a copy without the password.") from None
        raise QuizpropError(f"{name} is damaged.", RESCAN) from None
    except Image.DecompressionBombError:
        raise QuizpropError(f"{name} is too large, at over {MAX_JPEG_PIXELS:,} pixels.", SMALLER) from None
    except (PermissionError, FileNotFoundError) as problem:
        raise QuizpropError(f"{name} cannot be opened: {problem.strerror or 'it is gone'}.") from None
    except Exception as problem:  # decoders raise errors of every type at a broken file
        raise QuizpropError(f"{name} is damaged or cut short.", RESCAN) from problem


def _files(path: Path, visited: set[Path]) -> Iterator[Path]:
    """Go through a folder and those within it, leaving out hidden and system files."""
    if not path.is_dir():
        yield path
    elif path.resolve() not in visited:  # links may go round in a circle
        visited.add(path.resolve())
        with _explained(PageSource(path)):
            children = sorted(path.iterdir(), key=lambda child: (child.name.casefold(), child.name))
        for child in children:
            if not child.name.startswith((".", "~$")) and child.name.casefold() not in SYSTEM_FILES:
                yield from _files(child, visited)


def _pages(path: Path) -> list[PageSource]:
    try:
        with _explained(PageSource(path)):
            kind = _kind(path)
            if kind == "PDF":
                with closing(pypdfium2.PdfDocument(path)) as document:
                    return [PageSource(path, page + 1) for page in range(max(len(document), 1))]
            if kind == "TIFF":
                return [PageSource(path, *page) for page in enumerate(page_offsets(path), 1)]
    except QuizpropError:
        pass  # `load` raises it again
    return [PageSource(path)]


def _kind(path: Path) -> Kind:
    """Tell a file's kind from how it starts, since names mislead."""
    if path.exists() and not path.is_file():
        raise Refused("is not an ordinary file", CONVERT)
    with path.open("rb") as file:
        start = file.read(1024)
        file.seek(max(path.stat().st_size - 65536, 0))
        end = file.read()
    if start.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    if start.startswith(b"\x89PNG"):
        return "PNG"
    if start.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")):
        return "TIFF"
    if b"%PDF-" in start and not start.startswith(b"PK"):
        # PDFium would make do with what is left, and show pages without their pictures or annotations.
        if b"%%EOF" not in end.rstrip(b"\0")[-1024:]:
            raise Refused("is damaged or cut short", RESCAN)
        return "PDF"
    if not start:
        raise Refused("is empty", RESCAN)
    if start[4:11] in (b"ftyphei", b"ftypmif"):
        raise Refused("is a HEIC photo, which cannot be read", HEIC)
    raise Refused("is not a PDF, JPEG, PNG or TIFF file", ADVICE.get(path.suffix.lower(), CONVERT))
