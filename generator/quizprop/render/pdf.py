"""Running Typst, and joining what it makes."""

import hashlib
import mmap
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal, cast

import typst

from quizprop.render.errors import TypesettingError
from quizprop.render.typst_math import string

LAYOUTS = Path(__file__).with_name("layouts")

# Typst's own fonts cover Latin, Greek, Cyrillic and maths. Looking through the system's takes long,
# and would make the bytes depend on the machine, so it is left to text that needs them.
_OTHER_SCRIPTS = re.compile("[\u0530-\u1cff\u2e80-\ud7ff\uf900-\ufaff\U0001f000-\U0001faff]")
_DATE = re.compile(rb"/CreationDate ?\(D:(\d{14})")
_ID = re.compile(rb"<([0-9A-F]{32})>")


def compile_pdf(source: str) -> bytes:
    """Typeset a source as PDF/A. The same source always gives the same bytes. Raises TypesettingError."""
    needs_system = bool(_OTHER_SCRIPTS.search(source))
    for system_fonts in [True] if needs_system else [False, True]:
        try:
            # PDF/A makes a missing glyph an error, where plain PDF would print an empty box.
            pdf = _compiler(system_fonts).compile(
                source.encode(), format="pdf", pdf_standards="a-2b", timestamp=0, pdf_tags=False
            )
            return cast(bytes, pdf)
        except typst.TypstError as error:
            missing = re.search(r'the text `"(.+?)"` could not be displayed', error.message)
            if not missing:
                raise TypesettingError(f"Cannot typeset the page: {error.message}.") from None
    raise _missing_glyph(missing[1] if missing else "")


def svg_to_png(svg: str, ppi: float) -> bytes:
    """Draw an SVG as a PNG, on white."""
    return _compile_alone(f"#box(fill: white, image(bytes({string(svg)})))", "png", ppi)


def compile_svg(source: str) -> str:
    """Typeset a piece of a figure as an SVG of its own size, with text as outlines."""
    return _compile_alone(source, "svg").decode()


def _compile_alone(source: str, format: Literal["png", "svg"], ppi: float | None = None) -> bytes:
    """Typeset a source that uses `layouts/prose.typ`, on a page that just holds it."""
    page = "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#set text(font: text-fonts)"
    whole = f'#import "/prose.typ": *\n{page}\n{source}'
    try:
        compiler = _compiler(bool(_OTHER_SCRIPTS.search(source)))
        return cast(bytes, compiler.compile(whole.encode(), format=format, ppi=ppi))
    except typst.TypstError as error:
        raise TypesettingError(f"Cannot draw a figure: {error.message}.") from None


def join_pdfs(pdfs: Iterable[bytes], target: Path, double_sided: bool = False) -> None:
    """Write PDFs as one file. If `double_sided`, blank pages make each start on a new sheet."""
    import pypdfium2

    joined = pypdfium2.PdfDocument.new()
    digest = hashlib.sha256()
    for content in pdfs:
        digest.update(content)
        paper = pypdfium2.PdfDocument(content)
        joined.import_pages(paper)
        if double_sided and len(paper) % 2:
            joined.new_page(*paper.get_page_size(0)).close()
        paper.close()
    joined.save(target)
    joined.close()
    # PDFium stamps the time and a random id. Overwriting both at equal length keeps every offset valid.
    with target.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        for start, end in [stamp.span(1) for stamp in _DATE.finditer(data)]:
            data[start:end] = b"19700101000000"
        for start, end in [stamp.span(1) for stamp in _ID.finditer(data, len(data) - 300)]:
            data[start:end] = digest.hexdigest()[:32].upper().encode()


@cache
def _compiler(system_fonts: bool) -> typst.Compiler:
    return typst.Compiler(root=LAYOUTS, ignore_system_fonts=not system_fonts)


def _missing_glyph(text: str) -> TypesettingError:
    """The error for text that no font can show, as Typst quoted it."""
    character = re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), text)[0]
    name = unicodedata.name(character, "unnamed")
    east_asian = unicodedata.east_asian_width(character) in "WF"
    emoji = east_asian and unicodedata.category(character) == "So"
    package = "fonts-noto-color-emoji" if emoji else "fonts-noto-cjk" if east_asian else "fonts-noto-core"
    return TypesettingError(
        f"No installed font has the character {character!r} (U+{ord(character):04X}, {name}).",
        f"Install a font that has it. On Debian or Ubuntu: apt install {package}",
        culprit=character,
    )
