"""PNG and JPEG files made fit to hand out: upright, on white, no larger than print needs, and without metadata."""

import io
import warnings
from contextlib import suppress

from PIL import ExifTags, Image, ImageCms, ImageOps

from quizprop.errors import QuizpropError
from quizprop.questions.pictures.sizes import Size, printed_size

MAX_PIXELS = 80_000_000
DPI = {"png": 300, "jpeg": 200}  # of what is kept: lines need more than photographs
SCREEN_DPI = 96
LARGE_PNG = 200_000  # bytes; every paper holds a copy, so a larger one is tried as a JPEG


def clean_pixels(source: bytes, room: Size | None) -> tuple[str, bytes, Size]:
    """The format, bytes and printed size of a picture's cleaned copy."""
    try:
        image = _opened(source)
        size = printed_size(_natural_size(image), room)
        format = "png" if image.format == "PNG" else "jpeg"
        image.draft(None, (round(max(size) / 72 * DPI[format]),) * 2)  # a JPEG is then decoded at less cost
        plain = _on_white(ImageOps.exif_transpose(image))
    except (OSError, SyntaxError, ValueError):
        raise QuizpropError("is damaged", "Open it, and save it again as PNG or JPEG.") from None
    data = _encoded(plain, format, size)
    if (
        format == "png"
        and len(data) > LARGE_PNG
        and 2 * len(jpeg := _encoded(plain, "jpeg", size)) < len(data)
    ):
        return "jpeg", jpeg, size
    return format, data, size


def clean_embedded(source: bytes) -> tuple[str, bytes]:
    """The format and bytes of a picture inside a drawing, which sets its size. Raises OSError if it is damaged."""
    image, file = _opened(source), io.BytesIO()
    image.load()
    if image.format == "PNG":  # a PDF takes only its pixels, but a JPEG whole
        return "png", source
    _on_white(image).save(file, "jpeg", quality=85)
    return "jpeg", file.getvalue()


def _opened(source: bytes) -> Image.Image:
    """Read a picture's header, and refuse one with too many pixels to decode."""
    with warnings.catch_warnings(action="ignore"), suppress(Image.DecompressionBombError):
        image = Image.open(io.BytesIO(source), formats=["PNG", "JPEG"])
        if image.width * image.height <= MAX_PIXELS:
            return image
    raise QuizpropError(
        f"has more than the limit of {MAX_PIXELS // 10**6} megapixels", "Save a smaller copy."
    )


def _natural_size(image: Image.Image) -> Size:
    """The size that the file asks for, once it is upright. Cameras claim 72 dpi and mean nothing by it."""
    dpi = float(image.info.get("dpi", (0, 0))[0])
    scale = 72 / (dpi if SCREEN_DPI < dpi <= 1200 else SCREEN_DPI)
    is_on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    width, height = image.size[::-1] if is_on_its_side else image.size
    return Size(width * scale, height * scale)


def _on_white(image: Image.Image) -> Image.Image:
    """The picture as it looks on paper, in sRGB, with nothing but its pixels."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):  # a profile that does not suit the pixels is ignored
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    plain = image.convert("RGB")
    plain.info = {}
    return plain


def _encoded(image: Image.Image, format: str, size: Size) -> bytes:
    """Encode a copy with no more pixels than the format needs at this printed size."""
    small, file = image.copy(), io.BytesIO()
    width, height = (max(round(side / 72 * DPI[format]), 1) for side in size)
    small.thumbnail((width, height), Image.Resampling.LANCZOS)
    small.save(file, format, quality=85)
    return file.getvalue()
