"""Simulates printing one field of an answer sheet, and scanning or photographing it into a `Crop`."""

import io
from functools import cache
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from quizprop.responses.scans.crop import MARGIN_MM, PIXELS_PER_MM, Crop
from training.writing import FINE, Hand

DEVICES = ("grey", "one-bit", "phone")
RESAMPLINGS = (Image.Resampling.BILINEAR, Image.Resampling.BILINEAR, Image.Resampling.BOX)
FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "STIXGeneral", "STIXGeneralBol", "cmss10", "cmr10")


class Field:
    """A scrap of paper with one comb or one row of bubbles on it."""

    def __init__(self, random, count, width, height, pitch):
        self.random = random
        x, y = random.uniform(2.5, 2.7, 2)
        self.cells = [(x + place * pitch, y, width, height) for place in range(count)]
        self.image = Image.new("L", (int((count * pitch + 5) * FINE), int((height + 5) * FINE)), 255)

    @classmethod
    def comb(cls, random, count, size=(7, 9)):
        field = cls(random, count, *size, pitch=size[0])
        draw, line, grey = (
            ImageDraw.Draw(field.image),
            random.choice([2, 2, 3, 3, 4]),
            random.choice([0, 0, 40, 110]),
        )
        for x, y, width, height in np.array(field.cells) * FINE:
            box = np.round([x, y, x + width, y + height]) + np.array([0, 0, line - 1, line - 1]) - line // 2
            draw.rectangle(box.tolist(), outline=int(grey), width=int(line))
        return field

    @classmethod
    def bubbles(cls, random, count, size=5, pitch=7):
        field = cls(random, count, size, size, pitch)
        draw = ImageDraw.Draw(field.image)
        outline = draw.ellipse if random.random() < 0.6 else draw.rectangle
        font = _font(random.choice(FONTS), int(size * FINE * random.uniform(0.36, 0.66)))
        letters = random.choice(["ABCDEFGHIJKLM", "ABCDEFGHIJKLM", "abcdefghijklm", "1234567890123"])
        letters = letters[random.integers(14 - count) if random.random() < 0.3 else 0 :]
        line, grey, drop = (
            int(random.integers(2, 5)),
            int(random.choice([0, 0, 80, 130])),
            random.normal(0, 2),
        )
        for (x, y, width, _), letter in zip(np.array(field.cells) * FINE, letters, strict=False):
            outline([x - 1, y - 1, x + width + 1, y + width + 1], outline=0, width=line)
            draw.text((x + width / 2, y + width / 2 + drop), letter, grey, font, "mm")
        return field

    def hand(self, glyphs, pencil=False):
        """Return a new student who writes on this field."""
        return Hand(glyphs, self.random, self.image, FINE * 25.4, pencil)

    def dust(self, count, widest=0.25):
        """Scatter specks of up to this many millimetres."""
        draw = ImageDraw.Draw(self.image)
        for spot in self.random.random((count, 2)) * self.image.size:
            draw.circle(
                spot.tolist(), self.random.uniform(0.4, widest * FINE / 2), int(self.random.integers(140))
            )

    def scan(self, device="grey", pencil=False, error=0.5):
        """Return the crop that one of `DEVICES` gives, with cells up to `error` millimetres off.

        With `pencil`, a one-bit scanner is set dark enough to keep most of it. The device may also be
        "speckled": a copier that dithers, and leaves specks all over bare paper.
        """
        random, between = self.random, self.random.uniform
        dpi = between(120, 260) if device == "phone" else random.choice([150, 200, 200, 300, 300, 600])
        scale = dpi / 25.4
        # The field is upright again when it is cropped, so a tilt is only what locating it left over.
        tilt = between(-1, 1) * min(0.006, 0.8 * error / (self.image.width / FINE))
        shear = (1, 0, 0, tilt, 1, -tilt * self.image.width / 2)
        image = self.image.transform(
            self.image.size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR, fillcolor=255
        )
        blur = between(0.06, 0.2) if device == "phone" else between(0.02, 0.08)
        image = image.filter(ImageFilter.GaussianBlur(blur * FINE))
        image = image.resize([round(side * scale / FINE) for side in image.size], Image.Resampling.BOX)
        grain = between(2, 7) if device == "phone" else between(0.5, 4)
        pixels = np.asarray(image, np.float32) / 255
        if device == "one-bit":
            level = between(0.7, 0.85) if pencil else between(0.45, 0.8)
            noise = random.standard_normal(pixels.shape, np.float32) * between(0.01, 0.05)
            image, paper, black = Image.fromarray((pixels + noise > level).astype(np.uint8) * 255), 255, 0
            if random.random() < 0.12:  # dithered
                image = Image.fromarray((pixels * 255).astype(np.uint8)).convert("1").convert("L")
        elif device == "speckled":
            toned = between(5, 60) * (1 - pixels) + between(247, 254) * pixels
            image, paper, black = Image.fromarray(toned.astype(np.uint8)).convert("1").convert("L"), 255, 30
        else:
            paper, black = between(170, 235) if device == "phone" else between(235, 255), between(10, 50)
            shade = 1 + np.linspace(-1, 1, image.width, dtype=np.float32) * between(-0.02, 0.02)
            pixels = (black + (paper - black) * pixels ** between(0.85, 1.3)) * shade
            pixels += random.standard_normal(pixels.shape, np.float32) * grain
            image = Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))
            if device == "phone" and random.random() < 0.4:
                image = image.filter(ImageFilter.UnsharpMask(2, int(between(40, 120)), 0))
            file = io.BytesIO()
            image.save(file, "JPEG", quality=int(between(35, 90)))
            image = Image.open(file)

        cells = np.array(self.cells)
        corner = cells[0, :2] - MARGIN_MM
        size = np.round((cells[-1, :2] + cells[-1, 2:] + MARGIN_MM - corner) * PIXELS_PER_MM).astype(int)
        start = corner + between(-error, error, 2) * random.choice([0.4, 1])
        box = np.array([start, start + size / PIXELS_PER_MM]) * image.size / self.image.size * FINE
        image = image.resize(tuple(size), random.choice(RESAMPLINGS), tuple(box.ravel()))
        ink = (paper - np.asarray(image, np.float32)) / (paper - black) * between(0.9, 1.15)
        cells[:, :2] -= corner
        return Crop(np.clip(ink, 0, 1).astype(np.float32), list(map(tuple, cells * PIXELS_PER_MM)))


@cache
def _font(name, size):
    return ImageFont.truetype(files("matplotlib") / f"mpl-data/fonts/ttf/{name}.ttf", size)
