"""Stand in for a class and a photocopier: write on the midterm's answer sheets, and save them as scans.pdf.

The handwriting is drawn from the few strokes below, so it is neater than any student's.
"""

import random
import re
from decimal import Decimal
from string import ascii_uppercase

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter

from quizprop.course.folders import Folders
from quizprop.papers.index import parts_by_id
from quizprop.papers.key import load_key
from quizprop.papers.sheet_layout import read_layouts

DPI = 200
# Each stroke is a curve through points that are written as an x digit and a y digit.
STROKES = {
    "0": "40 12 05 17 49 77 85 72 40", "1": "50 59", "2": "12 40 72 55 19|19 89", "3": "11 40 72 34|34 76 59 18",
    "4": "40 06|06 96|73 79", "5": "80 20|20 14|14 54 76 59 18", "6": "60 23 17 49 77 55 16", "7": "10 80|80 39",
    "8": "70 30 12 44 77 49 17 44 71", "9": "71 40 12 34 72|71 69", "-": "15 85", ".": "48 58 59 49 48",
    ",": "58 59 3b",
}  # fmt: skip


def draw_line(page, points, width=0.45):
    """Draw a smooth line through points that are given in millimetres."""
    points = np.array(points, float)
    for _ in range(3):
        padded = np.concatenate([2 * points[:1] - points[1:2], points, 2 * points[-1:] - points[-2:-1]])
        points = np.repeat(points, 2, axis=0)[:-1]
        points[1::2] = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
    ImageDraw.Draw(page).line((points * DPI / 25.4).ravel().tolist(), 30, round(width * DPI / 25.4), "curve")


def write(page, cells, text):
    """Write a character in each cell. A space skips one."""
    for (x, y, width, height), character in zip(cells, text, strict=False):
        for stroke in STROKES[character].split("|") if character != " " else ():
            points = np.array([[int(digit, 12) for digit in point] for point in stroke.split()]) / 9
            points = points * (0.55 * width, 0.55 * height) + (x + 0.25 * width, y + 0.22 * height)
            draw_line(page, points)


def fill(page, bubble):
    x, y, size, _ = np.array(bubble) * DPI / 25.4
    ImageDraw.Draw(page).circle((x + size / 2, y + size / 2), 0.47 * size, 50)


def in_fields(layout, text):
    """Split an answer that is typed as keys are into what goes in each field of its part."""
    if layout.type == "bubbles":
        letters = re.findall("[A-Z]", text)
        return letters if len(layout.fields) > 1 else ["".join(letters)]
    if text.startswith("("):  # a shape
        return [re.sub(r"[() ]", "", text).replace("None", "-").rstrip(",")]
    numbers = re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text if text.startswith("[") else text.replace(",", ""))
    return [f"{Decimal(number):f}" for number in numbers]


def answer(page, layout, text):
    """Write an answer in a part's fields. A list says what goes in each."""
    if layout.type == "box":
        x, y, _, _ = layout.fields[0][0]
        draw_line(page, [(x + 3 + 1.5 * step, y + 3 + 3 * (step % 2)) for step in range(20)])
        return
    texts = text if isinstance(text, list) else in_fields(layout, text)
    for cells, characters in zip(layout.fields, texts, strict=False):
        if layout.type == "comb":
            write(page, cells, characters)
        else:
            for letter in characters:
                fill(page, cells[ascii_uppercase.index(letter)])


def sat(paper, folders, chance):
    """Return the pages of a paper's sheet, with right answers, named mistakes and blanks."""
    layout, skill = next(iter(read_layouts(folders).values())), chance.uniform(0.5, 1)
    pdf = pypdfium2.PdfDocument(next((folders.out / "papers").glob(f"*{paper.id}*.pdf")))
    pages = [page.render(DPI / 72, grayscale=True).to_pil().copy() for page in list(pdf)[-layout.pages :]]
    for id, part in parts_by_id(paper).items():
        wrong = chance.choice([*(mistake.answer for mistake in part.mistakes), ""])
        if text := part.answer if chance.random() < skill else wrong:
            answer(pages[layout.parts[id].page - 1], layout.parts[id], text)
    return pages


def copied(page, chance):
    """Return a page as a copier gives it: a little soft and askew, and perhaps upside down."""
    turn = chance.choice([0, 0, 180]) + chance.uniform(-1.5, 1.5)
    return page.filter(ImageFilter.GaussianBlur(0.6)).rotate(turn, Image.Resampling.BILINEAR, fillcolor=255)


if __name__ == "__main__":
    midterm, chance = Folders("midterm"), random.Random(1)
    papers = [paper for paper in load_key(midterm).papers if paper.student]
    pages = [copied(page, chance) for paper in papers[:-1] for page in sat(paper, midterm, chance)]
    pages.append(Image.new("L", pages[0].size, 255))  # a blank back; and the last student was absent
    chance.shuffle(pages)
    pages[0].save("scans.pdf", save_all=True, append_images=pages[1:], resolution=DPI)
