"""Turns PDFs, JPEGs, PNGs, TIFFs and folders of them into grey page images, one at a time."""

import hashlib
import io
import math
import os
import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageChops, ImageOps, JpegImagePlugin, PngImagePlugin, TiffImagePlugin

from quizprop.errors import QuizpropError, one_line

# The longer side that a page is worked on at, if it has as many pixels: about 150 dpi for a scan, and more
# for a photo, of which the page is only a part.
SCAN_SIDE, PHOTO_SIDE = 1600, 2400
# Height over width, with some room for a scanner's edge: Letter, A4 and Legal.
PAPER_SHAPES = ((1.27, 1.315), (1.38, 1.45), (1.62, 1.67))
# A3 at 600 dpi has 70 million pixels. A JPEG can be decoded at a fraction of its size, so it may have more.
MAX_PIXELS, MAX_JPEG_PIXELS = 80_000_000, 170_000_000
MAX_SIDE = 20_000  # in pixels, and in points for a PDF's page
ONE_BIT = "one bit"  # in the `info` of a loaded page that was scanned in black and white
SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "icon\r"}

RESCAN = "Scan or copy it again."
SMALLER = "Scan at 200 or 300 dpi, or save a smaller copy."
CONVERT = "Save it as a PDF, JPEG, PNG or TIFF file."
HEIC = "Export it as a JPEG. On an iPhone, Settings > Camera > Formats > Most Compatible takes JPEGs."
ADVICE = {".heic": HEIC, ".heif": HEIC, ".zip": "Unpack it, and give the folder."}

Kind = Literal["PDF", "JPEG", "PNG", "TIFF"]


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
                return _pdf_page(document[source.page - 1])
        with _FromPage(source) as file:
            return _decoded(_opened(file, kind))


def digest(image: Image.Image) -> str:
    """Return a name for a loaded page that depends on its pixels alone, and so on no file's name or date."""
    return hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:20]


class _Refused(Exception):
    """What is wrong with a file, to follow its name, and what to do."""


@contextmanager
def _explained(source: PageSource) -> Iterator[None]:
    """Turn whatever goes wrong with a file into an error that names it."""
    name = one_line(str(source.path))
    if source.page > 1:
        name = f"Page {source.page} of {name}"
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's, about odd metadata
            yield
    except _Refused as problem:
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
                return [PageSource(path, *page) for page in enumerate(_tiff_offsets(path), 1)]
    except QuizpropError:
        pass  # `load` raises it again
    return [PageSource(path)]


def _kind(path: Path) -> Kind:
    """Tell a file's kind from how it starts, since names mislead."""
    if path.exists() and not path.is_file():
        raise _Refused("is not an ordinary file", CONVERT)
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
            raise _Refused("is damaged or cut short", RESCAN)
        return "PDF"
    if not start:
        raise _Refused("is empty", RESCAN)
    if start[4:11] in (b"ftyphei", b"ftypmif"):
        raise _Refused("is a HEIC photo, which cannot be read", HEIC)
    raise _Refused("is not a PDF, JPEG, PNG or TIFF file", ADVICE.get(path.suffix.lower(), CONVERT))


def _tiff_offsets(path: Path) -> list[int]:
    """Follow the chain of a TIFF's pages. Where it is broken, the last offset is one that will not load."""
    offsets: dict[int, None] = {}
    with path.open("rb") as file:
        header = file.read(16)
        order = "<" if header.startswith(b"II") else ">"
        count, entry, pointer = ("Q", 20, "Q") if b"+" in header[2:4] else ("H", 12, "I")

        def number(code: str) -> int:
            size = struct.calcsize(order + code)
            data = file.read(size)
            return int(struct.unpack(order + code, data)[0]) if len(data) == size else 0

        file.seek(struct.calcsize(order + pointer))
        while (offset := number(pointer)) and offset not in offsets:
            offsets[offset] = None
            file.seek(offset)
            file.seek(number(count) * entry, os.SEEK_CUR)
    return list(offsets) or [0]


class _FromPage(io.FileIO):
    """A file whose header, if it is a TIFF, names the wanted page as its first."""

    def __init__(self, source: PageSource) -> None:
        super().__init__(source.path)
        self._header = super().read(16) if source.offset else b""
        if source.offset:
            size = 8 if b"+" in self._header[2:4] else 4
            pointer = source.offset.to_bytes(size, "little" if self._header.startswith(b"II") else "big")
            self._header = self._header[:size] + pointer
            self.seek(0)

    def read(self, size: int | None = -1, /) -> bytes:
        start, data = self.tell(), super().read(size)
        replaced = self._header[start : start + len(data)]
        return replaced + data[len(replaced) :]


def _opened(file: Any, kind: Kind) -> Image.Image:
    """Read an image's header, and refuse it if it is too large."""
    image: Image.Image
    if kind == "JPEG":
        image = JpegImagePlugin.JpegImageFile(file)
        # A progressive JPEG is held whole while it is decoded.
        _check_size(image.size, MAX_PIXELS if image.info.get("progressive") else MAX_JPEG_PIXELS)
    else:
        image = PngImagePlugin.PngImageFile(file) if kind == "PNG" else TiffImagePlugin.TiffImageFile(file)
        _check_size(image.size, MAX_PIXELS)
    return image


def _check_size(size: tuple[int, int], most: int) -> None:
    if size[0] * size[1] > most or max(size) > MAX_SIDE:
        raise _Refused(f"is too large, at {size[0]:,} by {size[1]:,} pixels", SMALLER)


def _working_side(size: tuple[float, float]) -> int:
    shape = max(size) / max(min(size), 1)
    return SCAN_SIDE if any(low <= shape <= high for low, high in PAPER_SHAPES) else PHOTO_SIDE


def _decoded(image: Image.Image) -> Image.Image:
    """Decode an opened image, no larger than it is needed, grey and the way up that its camera meant."""
    side = _working_side(image.size)
    factor = max(max(image.size) // side, 1)
    image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
    across, down = image.info.get("dpi", (1, 1))
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    grey = _grey(_on_white(image), max(max(image.size) // side, 1))
    if image.mode in ("1", "L", "P") and image.getcolors(2):
        grey.info[ONE_BIT] = True
    if image.format == "TIFF" and down > 0 and 1.5 < across / down < 2.5:  # a fax's pixels are twice as tall
        return grey.resize((grey.width, round(grey.height * across / down)), Image.Resampling.BILINEAR)
    return grey


def _on_white(image: Image.Image) -> Image.Image:
    """Return an image as 8-bit grey or RGB, with white paper behind whatever is transparent."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip these, not scale them
        values = np.asarray(image)
        top = next((top for top in (1, 255, 4095, 65535) if values.max() <= top), values.max())
        scaled = Image.fromarray((values * np.float32(255 / top)).clip(0, 255).astype(np.uint8))
        white_is_zero = isinstance(image, TiffImagePlugin.TiffImageFile) and image.tag_v2.get(262) == 0
        return ImageChops.invert(scaled) if white_is_zero and image.mode != "F" else scaled
    if image.has_transparency_data:
        layer, paper = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")


def _grey(image: Image.Image, reduction: int = 1) -> Image.Image:
    """Make an image grey. Brightness alone would all but lose yellow, orange and pale blue ink."""
    image = image.reduce(reduction)
    if image.mode == "L":
        return image
    red, green, blue = (np.asarray(band) for band in image.split()[:3])
    darkest = np.minimum(np.minimum(red, green), blue)
    return Image.fromarray(darkest + (np.maximum(np.asarray(image.convert("L")), darkest) - darkest) // 2)


def _pdf_page(page: pypdfium2.PdfPage) -> Image.Image:
    """Draw a PDF's page with its annotations, at the working size of the largest picture on it."""
    width, height = page.get_size()
    if max(width, height) > MAX_SIDE:
        raise _Refused(f"is too large, at {width / 2835:.1f} by {height / 2835:.1f} metres", SMALLER)
    shown = [item for item in page.get_objects() if not _is_hidden_text(item)]
    pictures = [item for item in shown if item.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    for picture in pictures:
        _check_size(picture.get_px_size(), MAX_JPEG_PIXELS if _is_jpeg(picture) else MAX_PIXELS)
    annotated = pdfium.FPDFPage_GetAnnotCount(page) > 0
    if len(shown) == len(pictures) == 1 and not annotated and (image := _plain_jpeg(page, pictures[0])):
        return image

    for picture in filter(_is_jpeg, pictures):
        _check_jpeg(bytes(picture.get_data(decode_simple=True)))
    sizes = [picture.get_px_size() for picture in pictures]
    largest = max((size for size in sizes if max(size) >= SCAN_SIDE), key=math.prod, default=(width, height))
    scale = 1.1 * _working_side(largest) / max(width, height)
    # Drawing in grey is quicker, but only safe where nothing has a colour.
    grey = len(shown) == len(pictures) and not annotated and all(map(_is_one_bit, pictures))
    with closing(page.render(scale, grayscale=grey, rev_byteorder=not grey)) as bitmap:
        image = _grey(bitmap.to_pil())
    # PDFium leaves out a picture that it cannot decode, which would pass for a blank page.
    if pictures and image.getextrema() == (255, 255):
        pictures[0].get_bitmap()
    if pictures and all(map(_is_one_bit, pictures)):
        image.info[ONE_BIT] = True
    return image


def _plain_jpeg(page: pypdfium2.PdfPage, picture: pypdfium2.PdfImage) -> Image.Image | None:
    """Decode the one JPEG on a copier's page, which is quicker and sharper than drawing the page.

    Returns None if the page might not show it just as it is stored.
    """
    (a, b, c, d, _, _), (width, height) = picture.get_matrix().get(), picture.get_px_size()
    if not _is_jpeg(picture) or a * d <= b * c or pdfium.FPDFPageObj_HasTransparency(picture):
        return None
    stretch = math.hypot(a, b) / math.hypot(c, d) * height / width
    overhang = (np.subtract(picture.get_bounds(), page.get_bbox()) * (-1, -1, 1, 1)).max()
    if abs(stretch - 1) > 0.1 or overhang > 10:
        return None
    stored = _opened(io.BytesIO(picture.get_data(decode_simple=True)), "JPEG")
    stored.info.pop("exif", None)  # the PDF says which way is up
    if stored.mode == "CMYK":
        return None
    image = _decoded(stored)
    if np.asarray(image.reduce(16)).mean() < 100:  # it may be stored as a negative
        return None
    turn = 90 * round(math.degrees(math.atan2(b, a)) / 90) - page.get_rotation()
    return image.rotate(turn, expand=True)


def _check_jpeg(data: bytes) -> None:
    """Raise an error if a JPEG is too large or cut short, which PDFium would not say."""
    _opened(io.BytesIO(data), "JPEG")
    if data.rfind(b"\xff\xd9") < data.rfind(b"\xff\xda"):
        raise _Refused("is damaged or cut short", RESCAN)


def _is_jpeg(picture: pypdfium2.PdfImage) -> bool:
    return bool(picture.get_filters(skip_simple=True) == ["DCTDecode"])


def _is_one_bit(picture: pypdfium2.PdfImage) -> bool:
    if filters := picture.get_filters(skip_simple=True):
        return filters in (["CCITTFaxDecode"], ["JBIG2Decode"])
    return bool(picture.get_metadata().bits_per_pixel == 1)


def _is_hidden_text(item: pypdfium2.PdfObject) -> bool:
    """Say whether this is text that a copier recognised and laid unseen over its picture."""
    return bool(
        item.type == pdfium.FPDF_PAGEOBJ_TEXT
        and pdfium.FPDFTextObj_GetTextRenderMode(item) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
    )
