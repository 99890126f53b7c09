"""Makes labelled examples for the reader's networks, by writing on simulated fields and scanning them."""

import numpy as np

from quizprop.responses.scans import bubbles, characters
from quizprop.responses.scans.grain import without_grain
from quizprop.responses.scans.ruling import find_ruling
from training.fields import DEVICES, Field
from training.writing import OVERWRITINGS, SIGNS, STRIKES

DIGITS = list("0123456789")
CELL_SIZES = [(5.5, 8), (5.5, 8), (5.5, 9), (6.1, 9), (6.1, 9), (7, 9), (7, 9), (10, 13)]
CONTENTS = {
    "digit": 0.6, "-": 0.02, ".": 0.035, ",": 0.025, "empty": 0.075,
    "struck": 0.035, "overwritten": 0.15, "sign": 0.02, "squeezed": 0.04,
}  # fmt: skip
MARKS = {
    "empty": 0.44, "filled": 0.2, "ticked": 0.08, "crossed": 0.08,
    "faint": 0.03, "erased": 0.03, "cancelled": 0.08, "stray": 0.06,
}  # fmt: skip


def comb_examples(glyphs, random):
    """Return the views and the classes of the inked cells of one comb, written less tidily than is usual."""
    field = Field.comb(random, 10, CELL_SIZES[random.integers(len(CELL_SIZES))])
    hand = field.hand(glyphs, pencil=random.random() < 0.3)
    if random.random() < 0.35:
        hand.size, hand.wander = random.uniform(0.28, 1.05), random.uniform(0.04, 0.13)
        hand.slant, hand.darkness = random.normal(0, 0.14), hand.darkness * random.uniform(0.75, 1.1)
    if random.random() < 0.25:
        hand.width = random.uniform(0.2, 0.9)
    hand.width = min(hand.width, hand.size * 1.3)
    device = "speckled" if random.random() < 0.1 else random.choice(DEVICES)
    if hand.pencil and device in ("grey", "phone") and random.random() < 0.2:
        darkness, hand.darkness = hand.darkness, hand.darkness * random.uniform(0.05, 0.18)
        hand.write(field.cells, random.choice([*DIGITS, " ", " "], 10))  # what an eraser leaves
        hand.darkness = darkness
    labels = [_fill_cell(hand, cell, random) for cell in field.cells]
    if random.random() < 0.08:
        start, length = random.integers(8), random.integers(2, 4)
        hand.strike(field.cells[start : start + length], random.choice(["line", "line", "lines", "zigzag"]))
        for place in range(start, start + length):
            labels[place] = "struck"
    field.dust(random.choice([0, 0, 3, 15]))
    crop = field.scan(device, hand.pencil)
    cells = characters.inked_cells(find_ruling(without_grain(crop) if device == "speckled" else crop))
    return cells.views, [characters.CLASSES.index(labels[place]) for place in cells.places]


def _fill_cell(hand, cell, random):
    """Write something in a cell, and return its class."""
    content = _weighted(CONTENTS, random)
    digit, another = random.choice(DIGITS, 2, replace=False)
    if content == "digit":
        hand.write([cell], digit)
        return digit
    if content == "struck":
        hand.write([cell], digit if random.random() < 0.9 else random.choice(list("-.")))
        hand.strike([cell], random.choice([*STRIKES, "line", "slash"]))
    elif content == "overwritten":
        hand.overwrite(cell, digit, another, random.choice(OVERWRITINGS))
        return "struck"
    elif content == "sign":
        real = [sign for sign in "+wxy" if sign in hand.glyphs]
        hand.write([cell], random.choice(real or [*SIGNS, *"()()//e"]))
        return "other"
    elif content == "squeezed":
        pairs = [
            digit + ".",
            digit + ".",
            digit + ".",
            digit + ",",
            "." + digit,
            "-" + digit,
            digit + another,
        ]
        hand.squeeze(cell, random.choice(pairs))
        return "other"
    elif content != "empty":
        hand.write([cell], content)
    return content


def bubble_examples(random):
    """Return the views and the classes of one row of bubbles."""
    size = random.choice([4.5, 5, 5, 5, 6.5])
    field = Field.bubbles(
        random, random.integers(3, 9), size, size * random.choice([1.3, 1.4, 1.4, 1.4, 2.4])
    )
    hand, device = field.hand(None, pencil=random.random() < 0.35), random.choice(DEVICES)
    hand.width = random.uniform(0.25, 0.8)
    ways = [_weighted(MARKS, random) for _ in field.cells]
    if device == "one-bit":  # which may lose a pale mark altogether
        ways = ["empty" if way in ("faint", "erased") else way for way in ways]
    for cell, way in zip(field.cells, ways, strict=True):
        if way != "empty":
            hand.mark(cell, way)
    field.dust(random.choice([0, 0, 3, 10]), widest=0.65)
    views = bubbles.bubble_views(field.scan(device, hand.pencil))
    return views, [bubbles.CLASSES.index("faint" if way == "erased" else way) for way in ways]


def gather(make, count):
    """Call `make` until it has given this many examples. Views are kept as bytes, to save memory."""
    views, labels = [], []
    while len(labels) < count:
        new_views, new_labels = make()
        views.append(np.round(new_views * 255).astype(np.uint8))
        labels += new_labels
    return np.concatenate(views)[:count], np.array(labels[:count])


def _weighted(shares, random):
    return random.choice(list(shares), p=list(shares.values()))
