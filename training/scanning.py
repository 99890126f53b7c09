"""Simulates a copier and a phone: turns a clean page into what a teacher would give to `quizprop scan`.

    page = rendered(pdf, -1)
    save([scan(page, Copier.random(rng), rng), photograph(page, Camera.random(rng), rng)], Path("class.pdf"))

A page is a grey or RGB Pillow image of the whole paper, at any resolution. The same generator gives the same image.
"""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pypdfium2
from numpy.random import Generator
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps, TiffImagePlugin

A4, LETTER = (210.0, 297.0), (215.9, 279.4)
Size = tuple[float, float]
Mode = Literal["grey", "colour", "one-bit", "dithered"]


@dataclass(frozen=True)
class Copier:
    """How a page is printed and scanned. The defaults are a good grey scan. Lengths are in millimetres."""

    dpi: int = 200
    mode: Mode = "grey"
    glass: Size | None = None  # the size of the image, if not the page's
    scale: float = 1
    turn: float = 0  # in degrees
    offset: Size = (0, 0)
    feed: float = 0  # how far the rollers run ahead and fall behind
    blur: float = 0.06
    noise: float = 2
    paper: int = 245
    toner: int = 25
    threshold: int = 165
    lid: int = 250  # what shows round the page, and through holes and tears
    torn: tuple[int, ...] = ()  # corners, clockwise from the top left
    holes: bool = False
    dust: int = 0
    streak: bool = False

    @classmethod
    def random(cls, rng: Generator) -> Self:
        letter = rng.random() < 0.2
        return cls(
            dpi=int(rng.choice([150, 200, 300, 400, 600], p=[0.2, 0.3, 0.42, 0.04, 0.04])),
            mode=("grey", "colour", "one-bit", "dithered")[rng.choice(4, p=[0.4, 0.15, 0.3, 0.15])],
            glass=LETTER if letter else None,
            scale=rng.uniform(0.9, 0.96) if letter else rng.choice([1, rng.uniform(0.9, 1.05)]),
            turn=rng.choice([0, 180, 90, 270], p=[0.5, 0.3, 0.1, 0.1]) + rng.normal(0, 1),
            offset=(rng.normal(0, 1.2), rng.normal(0, 1.2)),
            feed=rng.uniform(0, 0.5),
            blur=rng.uniform(0.03, 0.1),
            noise=rng.uniform(1, 6),
            paper=int(rng.integers(220, 256)),
            toner=int(rng.integers(5, 60)),
            threshold=int(rng.integers(140, 190)),
            lid=int(rng.choice([250, 200, 30])),
            torn=(int(rng.integers(4)),) if rng.random() < 0.15 else (),
            holes=rng.random() < 0.2,
            dust=int(rng.integers(0, 40)),
            streak=rng.random() < 0.1,
        )


@dataclass(frozen=True)
class Camera:
    """How a page is photographed. The defaults are a good photo from straight above."""

    pixels: int = 2400  # on the longer side
    fill: float = 0.85  # how much of the frame the page takes up
    turn: float = 0  # in degrees, as is the tilt
    tilt: Size = (0, 0)
    curl: float = 0  # how many millimetres the paper lifts off the desk
    lens: float = 0  # barrel distortion at the frame's corners, as a share
    blur: float = 0.8  # in pixels
    noise: float = 3
    paper: int = 215
    toner: int = 40
    shadow: float = 0  # the share of the light that a hand or the phone takes away
    desk: int = 90
    warmth: float = 0
    torn: tuple[int, ...] = ()

    @classmethod
    def random(cls, rng: Generator) -> Self:
        pixels = int(rng.choice([2048, 2560, 3264, 4032], p=[0.3, 0.3, 0.2, 0.2]))
        return cls(
            pixels=pixels,
            fill=rng.uniform(0.72, 0.97),
            turn=rng.choice([0, 90, 180, 270]) + rng.normal(0, 5 if rng.random() < 0.9 else 20),
            tilt=(rng.normal(0, 9), rng.normal(0, 9)),
            curl=rng.uniform(0, 8),
            lens=rng.uniform(-0.01, 0.015),
            blur=rng.uniform(0.4, 1.0) * pixels / 2400,
            noise=rng.uniform(1, 6),
            paper=int(rng.integers(160, 245)),
            toner=int(rng.integers(15, 60)),
            shadow=rng.uniform(0.15, 0.6) if rng.random() < 0.6 else 0,
            desk=int(rng.integers(25, 220)),
            warmth=rng.uniform(-0.05, 0.2),
            torn=(int(rng.integers(4)),) if rng.random() < 0.1 else (),
        )


def rendered(pdf: bytes | Path, index: int, dpi: int = 300) -> Image.Image:
    """Draw a page of a PDF in grey. A negative index counts from the end."""
    document = pypdfium2.PdfDocument(pdf)
    page = document[index % len(document)].render(dpi / 72, grayscale=True).to_pil().copy()
    document.close()
    return page


def back_of(page: Image.Image, show_through: float = 0.08) -> Image.Image:
    """Return the blank back of a page, with its print showing through."""
    seen = ImageOps.mirror(page.convert("L")).filter(ImageFilter.BoxBlur(page.height / 1000))
    return _toned(seen, round(255 * (1 - show_through)), 255)


def scan(page: Image.Image, copier: Copier, rng: Generator, size: Size = A4) -> Image.Image:
    """Put a page of this size through a copier."""
    per_mm = copier.dpi / 25.4
    glass = np.array(copier.glass or size)
    if round(copier.turn / 90) % 2:
        glass = glass[::-1]
    wave, phase = rng.uniform(80, 200), rng.uniform(0, math.tau)

    def to_page(pixels: np.ndarray) -> np.ndarray:
        points = pixels / per_mm - glass / 2 - copier.offset
        points[..., 1] += copier.feed * np.sin(math.tau * points[..., 1] / wave + phase)
        return points @ _rotation(copier.turn) / copier.scale + np.array(size) / 2

    page = _toned(page if copier.mode == "colour" else page.convert("L"), copier.toner, copier.paper)
    page = _damaged(page, size, copier.torn, copier.holes, copier.lid, rng)
    width, height = (round(side * per_mm) for side in glass)
    image = _warped(page, size, to_page, (width, height), per_mm * copier.scale, copier.lid)
    draw = ImageDraw.Draw(image)
    for x, y, radius in rng.uniform((0, 0, 0.05), (width, height, 0.3), (copier.dust, 3)):
        draw.circle((x, y), radius * per_mm, _grey(int(rng.integers(40, 180))))
    if copier.streak:
        x = rng.uniform(0, width)
        draw.line((x, 0, x, height), _grey(int(rng.integers(100, 210))), max(round(0.15 * per_mm), 1))
    image = _noisy(image.filter(ImageFilter.GaussianBlur(copier.blur * per_mm)), copier.noise, rng)
    if copier.mode == "one-bit":
        image = image.point(lambda value: 255 * (value > copier.threshold), "1")
    elif copier.mode == "dithered":  # a copier lifts the paper to nearly white first
        image = image.point(lambda value: min(round(value * 252 / copier.paper), 255)).convert("1")
    elif copier.mode == "colour":
        image = image.convert("RGB")
    image.info["dpi"] = (copier.dpi, copier.dpi)
    return image


def photograph(page: Image.Image, camera: Camera, rng: Generator, size: Size = A4) -> Image.Image:
    """Photograph a page of this size on a desk."""
    frame = np.array([camera.pixels * 3 // 4, camera.pixels])
    if round(camera.turn / 90) % 2:
        frame = frame[::-1]
    half, distance = np.array(size) / 2, 330
    pitch, yaw = np.eye(3), np.eye(3)
    pitch[1:, 1:], yaw[::2, ::2] = _rotation(camera.tilt[0]), _rotation(camera.tilt[1])
    pose = np.eye(3)
    pose[:2, :2] = _rotation(camera.turn)
    pose = pitch @ yaw @ pose
    eye = pose.T @ (0, 0, -distance)
    # Whoever takes the photo gets the whole page in.
    corners = np.array([(x, y, 0) for x in (-half[0], half[0]) for y in (-half[1], half[1])])
    rays = (corners - eye) @ pose.T
    rays = rays[:, :2] / rays[:, 2:]
    focal = camera.fill * (frame / np.ptp(rays, axis=0)).min()
    aim = (rays.min(axis=0) + rays.max(axis=0)) / 2 + rng.uniform(-0.4, 0.4, 2) * (
        1 - camera.fill
    ) * frame / focal
    direction, wave, phase = (
        _rotation(rng.uniform(0, 360))[0],
        rng.uniform(250, 600),
        rng.uniform(0, math.tau),
    )

    def to_page(pixels: np.ndarray) -> np.ndarray:
        centred = pixels - frame / 2
        centred *= 1 + camera.lens * (centred**2).sum(axis=-1, keepdims=True) / (frame**2).sum() * 4
        ray = np.concatenate([centred / focal + aim, np.ones_like(centred[..., :1])], axis=-1) @ pose
        lift = np.zeros(pixels.shape[:-1])
        for _ in range(4):
            points = eye[:2] + ray[..., :2] * ((-lift - eye[2]) / ray[..., 2])[..., None]
            lift = camera.curl * (1 + np.sin(math.tau * (points @ direction) / wave + phase)) / 2
        return points + half

    width, height = frame.tolist()
    page = _damaged(_toned(page, camera.toner, camera.paper), size, camera.torn, False, camera.desk, rng)
    image = _warped(page, size, to_page, (width, height), focal / distance, camera.desk)
    small = (width // 8, height // 8)
    on_paper = _warped(Image.new("L", (50, 70), 255), size, lambda at: to_page(at * 8), small, 1, 0)
    grain = Image.fromarray(rng.integers(170, 256, (small[1] // 2, 12), np.uint8)).resize(small)
    light = ImageChops.multiply(ImageChops.lighter(on_paper, grain), _light(small, camera.shadow, rng))
    image = ImageChops.multiply(
        image, light.resize(image.size, Image.Resampling.BILINEAR).convert(image.mode)
    )
    image = _noisy(image.filter(ImageFilter.GaussianBlur(camera.blur)), camera.noise, rng).convert("RGB")
    gains = (1, 1 - camera.warmth / 3, 1 - camera.warmth)
    return image.point([min(round(value * gain), 255) for gain in gains for value in range(256)])


def save(pages: Sequence[Image.Image], path: Path, quality: int = 75) -> None:
    """Write pages as a copier would, in the format that the suffix names. A JPEG or a PNG holds one page."""
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        document = pypdfium2.PdfDocument.new()
        for page in pages:  # as JPEG, or as CCITT if it has one bit
            single = io.BytesIO()
            options = {} if page.mode == "1" else {"quality": quality}
            page.save(single, "PDF", resolution=page.info.get("dpi", (300,))[0], **options)
            document.import_pages(pypdfium2.PdfDocument(single.getvalue()))
        document.save(path)
        document.close()
    elif suffix in (".tif", ".tiff"):
        with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
            for page in pages:
                compression = "group4" if page.mode == "1" else "tiff_lzw"
                page.save(file, "TIFF", compression=compression, dpi=page.info.get("dpi", (300, 300)))
                file.newFrame()
    else:
        (page,) = pages
        (page.convert("L") if page.mode == "1" and suffix != ".png" else page).save(path, quality=quality)


def _rotation(degrees: float) -> np.ndarray:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def _grey(value: int) -> str:
    return f"rgb({value},{value},{value})"


def _toned(page: Image.Image, black: int, white: int) -> Image.Image:
    return page.point(lambda value: round(black + (white - black) * value / 255))


def _damaged(
    page: Image.Image, size: Size, torn: Sequence[int], holes: bool, behind: int, rng: Generator
) -> Image.Image:
    """Tear off corners and punch holes, in place."""
    draw, per_mm = ImageDraw.Draw(page), page.width / size[0]
    for corner in torn:
        shares = np.linspace(0, 1, 12)[:, None]
        edge = np.hstack([shares, 1 - shares]) * rng.uniform(32, 44, 2) + rng.normal(0, 0.8, (12, 2))
        tear = np.vstack([(-2, -2), (-2, edge[0, 1]), edge, (edge[-1, 0], -2)])
        flipped = np.array([corner in (1, 2), corner in (2, 3)])
        draw.polygon((np.where(flipped, size - tear, tear) * per_mm).ravel().tolist(), _grey(behind))
    if holes:
        for y in (-40, 40):
            draw.circle((8 * per_mm, (size[1] / 2 + y) * per_mm), 3 * per_mm, _grey(behind))
    return page


def _warped(
    page: Image.Image,
    size: Size,
    to_page: Callable[[np.ndarray], np.ndarray],
    frame: tuple[int, int],
    per_mm: float,
    behind: int,
) -> Image.Image:
    """Draw a page into a frame, given the point of the page that each pixel sees."""
    if page.width > 1.3 * size[0] * per_mm:  # a sensor's pixel gathers all the light that falls on it
        page = page.resize(
            (round(1.2 * size[0] * per_mm), round(1.2 * size[1] * per_mm)), Image.Resampling.BOX
        )
    xs, ys = (np.linspace(0, side, 25).round().astype(int).tolist() for side in frame)
    at = (to_page(np.stack(np.meshgrid(xs, ys), axis=-1).astype(float)) * page.size / size).tolist()
    quads = [
        ((xs[c], ys[r], xs[c + 1], ys[r + 1]), [*at[r][c], *at[r + 1][c], *at[r + 1][c + 1], *at[r][c + 1]])
        for r, c in np.ndindex(24, 24)
    ]
    return page.transform(
        frame, Image.Transform.MESH, quads, Image.Resampling.BILINEAR, fillcolor=_grey(behind)
    )


def _light(size: tuple[int, int], shadow: float, rng: Generator) -> Image.Image:
    """Return uneven light, with a shadow that reaches in from an edge."""
    uneven = Image.fromarray(rng.integers(205, 256, (3, 3), np.uint8)).resize(size, Image.Resampling.BICUBIC)
    shade = Image.new("L", size, 255)
    start = rng.uniform(0, 1, 2)
    start[rng.integers(2)] = rng.integers(2)
    ends = np.array([start, rng.uniform(0.25, 0.75, 2)]) * size
    width, draw, value = rng.uniform(0.12, 0.4) * min(size), ImageDraw.Draw(shade), round(255 * (1 - shadow))
    draw.line(ends.ravel().tolist(), value, round(width))
    for end in ends.tolist():
        draw.circle(end, width / 2, value)
    return ImageChops.multiply(
        uneven, shade.filter(ImageFilter.GaussianBlur(rng.uniform(0.003, 0.04) * min(size)))
    )


def _noisy(image: Image.Image, noise: float, rng: Generator) -> Image.Image:
    tile = rng.normal(128.5, noise, (509, 499)).clip(0, 255).astype(np.uint8)
    grain = np.tile(tile, (image.height // 509 + 1, image.width // 499 + 1))[: image.height, : image.width]
    return ImageChops.add(image, Image.fromarray(grain).convert(image.mode), offset=-128)
