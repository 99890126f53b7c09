"""Turns a PDF's page into a grey image."""

import io
import math
from contextlib import closing

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from quizprop.responses.scans.decoding import (
    MAX_JPEG_PIXELS,
    MAX_PIXELS,
    MAX_SIDE,
    ONE_BIT,
    RESCAN,
    SCAN_SIDE,
    SMALLER,
    Refused,
    check_size,
    decoded,
    in_grey,
    opened,
    working_side,
)


def pdf_page(page: pypdfium2.PdfPage) -> Image.Image:
    """Draw a PDF's page with its annotations, at the working size of the largest picture on it."""
    width, height = page.get_size()
    if max(width, height) > MAX_SIDE:
        raise Refused(f"is too large, at {width / 2835:.1f} by {height / 2835:.1f} metres", SMALLER)
    shown = [item for item in page.get_objects() if not _is_hidden_text(item)]
    pictures = [item for item in shown if item.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    for picture in pictures:
        check_size(picture.get_px_size(), MAX_JPEG_PIXELS if _is_jpeg(picture) else MAX_PIXELS)
    annotated = pdfium.FPDFPage_GetAnnotCount(page) > 0
    if len(shown) == len(pictures) == 1 and not annotated and (image := _plain_jpeg(page, pictures[0])):
        return image

    for picture in filter(_is_jpeg, pictures):
        _check_jpeg(bytes(picture.get_data(decode_simple=True)))
    sizes = [picture.get_px_size() for picture in pictures]
    largest = max((size for size in sizes if max(size) >= SCAN_SIDE), key=math.prod, default=(width, height))
    scale = 1.1 * working_side(largest) / max(width, height)
    # Drawing in grey is quicker, but only safe where nothing has a colour.
    grey = len(shown) == len(pictures) and not annotated and all(map(_is_one_bit, pictures))
    with closing(page.render(scale, grayscale=grey, rev_byteorder=not grey)) as bitmap:
        image = in_grey(bitmap.to_pil())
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
    stored = opened(io.BytesIO(picture.get_data(decode_simple=True)), "JPEG")
    stored.info.pop("exif", None)  # the PDF says which way is up
    if stored.mode == "CMYK":
        return None
    image = decoded(stored)
    if np.asarray(image.reduce(16)).mean() < 100:  # it may be stored as a negative
        return None
    turn = 90 * round(math.degrees(math.atan2(b, a)) / 90) - page.get_rotation()
    return image.rotate(turn, expand=True)


def _check_jpeg(data: bytes) -> None:
    """Raise an error if a JPEG is too large or cut short, which PDFium would not say."""
    opened(io.BytesIO(data), "JPEG")
    if data.rfind(b"\xff\xd9") < data.rfind(b"\xff\xda"):
        raise Refused("is damaged or cut short", RESCAN)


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
