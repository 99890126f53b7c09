"""The picture that is kept of each page, as a JPEG named by its digest."""

import io
import os
from functools import lru_cache
from pathlib import Path

from PIL import Image

JPEG_QUALITY = 70


def picture_file(folder: Path, digest: str) -> Path:
    return folder / f"{digest}.jpg"


def keep(image: Image.Image, folder: Path, digest: str) -> None:
    """Save a page's picture, whole or not at all."""
    if not (path := picture_file(folder, digest)).exists():
        data, partial = io.BytesIO(), path.with_name(f".{digest}-{os.getpid()}")
        image.save(data, "JPEG", quality=JPEG_QUALITY)
        partial.write_bytes(data.getbuffer())
        partial.replace(path)


def kept_image(folder: Path, digest: str) -> Image.Image | None:
    """Open a page's picture. None if it is gone or damaged."""
    try:
        return _decoded(picture_file(folder, digest))
    except OSError:
        return None


@lru_cache(maxsize=4)  # feedback cuts all of one page's answers in a row
def _decoded(path: Path) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("L")
