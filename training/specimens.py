"""Real answer sheets, scribbled on, with dots by which to measure how exactly their cells are cropped."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

import quizprop
from quizprop.papers.sheet_layout import Box, SheetLayout, read_layouts
from quizprop.responses.scans.crop import PIXELS_PER_MM, Crop
from training.scanning import rendered

TEMPLATES = """
parameters/dense keras/compile-fit backprop/symbolic normalization/batch-norm-forward foundations/milestones
data/broadcasting backprop/concepts losses/cross-entropy initialization/schemes training/steps-per-epoch
"""
PENS = ("#202020", "#1a2a90", "#707070", "#c02020")


class Specimen(NamedTuple):
    """One page of one paper's sheet."""

    image: Image.Image
    paper: str
    page: int
    layout: SheetLayout
    pdf: Path

    @property
    def fields(self) -> list[list[Box]]:
        return [
            field for part in self.layout.parts.values() if part.page == self.page for field in part.fields
        ]


def specimens(root: Path, templates: str = TEMPLATES, papers: int = 2) -> Iterator[Specimen]:
    """Set an exam in an empty folder, and yield the pages of its sheets."""
    questions = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in templates.split())
    (root / "exam.toml").write_text(f'title = "Exam"\nanswer_sheet = true\n{questions}', encoding="utf-8")
    keys = root / "answer_keys" / "exam"
    keys.mkdir(parents=True)
    (keys / "draft-seed.txt").write_text("specimens", encoding="utf-8")  # the same sheets every time
    made = quizprop.exam(root / "exam.toml", variants=papers, root=root)
    (layout,) = read_layouts(made.folders).values()
    for paper in made.key.papers:
        pdf = made.folders.out / "papers" / f"{paper.id}.pdf"
        for page in range(1, layout.pages + 1):
            yield Specimen(rendered(pdf, page - 1 - layout.pages), paper.id, page, layout, pdf)


def dotted(field: list[Box]) -> list[int]:
    """Say which cells of a field get a dot in the middle: the ends of a comb."""
    return [0, len(field) - 1] if len(field) > 3 and field[0][2] != field[0][3] else []


def written_on(specimen: Specimen, rng: np.random.Generator, *, colour: bool = False) -> Image.Image:
    """Return the page with its dots, some bubbles filled, and strokes that stray over the lines."""
    image = specimen.image.convert("RGB" if colour else "L")
    draw, per_mm, pen = ImageDraw.Draw(image), image.width / specimen.layout.size[0], str(rng.choice(PENS))
    for field in specimen.fields:
        for index, (x, y, width, height) in enumerate(field):
            middle = np.array([x + width / 2, y + height / 2])
            if index in dotted(field):
                # Pillow puts a point in the middle of its pixel.
                draw.circle((middle * per_mm).astype(int).tolist(), round(0.6 * per_mm), "black")
            elif width == height:
                if rng.random() < 0.3:
                    spot = (middle + rng.normal(0, 0.2, 2)) * per_mm
                    draw.circle(spot.tolist(), rng.uniform(0.4, 0.58) * width * per_mm, pen)
            elif rng.random() < 0.6:
                points = middle + rng.uniform(-0.58, 0.58, (rng.choice([4, 5, 20]), 2)) * (width, height)
                draw.line((points * per_mm).ravel().tolist(), pen, round(rng.uniform(0.3, 0.6) * per_mm))
    return image


def errors(field: list[Box], crop: Crop) -> Iterator[float]:
    """Yield how many millimetres each dot lies from where the crop puts the middle of its cell."""
    reach = round(1.7 * PIXELS_PER_MM)
    for index in dotted(field):
        x, y, width, height = crop.cells[index]
        middle = np.array([y + height / 2, x + width / 2])
        top, left = middle.astype(int) - reach
        near = crop.ink[top : top + 2 * reach, left : left + 2 * reach]
        dot = np.argwhere(near > max(0.7 * near.max(), 0.4)) + np.array([top + 0.5, left + 0.5])
        if len(dot):  # the median first, which a speck of dust cannot move
            dot = dot[np.hypot(*(dot - np.median(dot, axis=0)).T) < 0.9 * PIXELS_PER_MM]
        yield float(np.hypot(*(dot.mean(axis=0) - middle))) / PIXELS_PER_MM if len(dot) else np.inf
