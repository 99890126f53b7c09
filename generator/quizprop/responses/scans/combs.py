"""Reads what is written in combs, knowing nothing of any key, and says when a person should look."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quizprop.responses.scans.characters import (
    BULGE,
    CHARACTERS,
    CLASSES,
    Cells,
    classify,
    inked_cells,
    smoothed,
    visible,
)
from quizprop.responses.scans.crop import Crop
from quizprop.responses.scans.ruling import SPREAD, Comb, dash_across_line, dot_on_line, find_ruling

MINUS, POINT, COMMA, EMPTY, STRUCK, OTHER = map(CLASSES.index, ("-", ".", ",", "empty", "struck", "other"))
# A reading is unsure below this confidence.
CONFIDENT = 0.75
# And when a cell is this likely to be a correction, since a digit written over another often looks like one of the two.
MAYBE_CORRECTED = 0.08
# How likely an empty cell is between digits, as a share of how likely it is elsewhere.
GAP_WEIGHT = 0.15
# A character is faint below this darkness, or below this share of the darkest in its comb.
FAINT, FAINT_SHARE = 0.16, 0.33
# Ink that is no character is dust up to this many pixels, and stray beyond.
DUST = 14
# One speck of up to this many pixels is dust too, where no point could be meant.
SPECK = 28
# Numbers, or a shape's sizes and dashes. A point or a minus anywhere else may well be a speck.
WELL_FORMED = re.compile(r"((-?\d+|-(?=[.,]|$))([.,](?!$)|$))*")


class CombReading(NamedTuple):
    """What a comb holds.

    `doubt` is empty only if the reading is confident and clean. Otherwise it is the first of these that holds:

    - "corrected": something is struck out or overwritten.
    - "other": a cell holds a letter, a sign, or two characters.
    - "faint": some ink is pale, and may have been erased.
    - "stray": there is ink outside the comb or in an unread cell, or a point or a minus is out of place.
    - "gap": an empty cell lies between characters.
    - "unsure": the confidence is too low, a cell may be a correction, or a 1 is short enough to be a comma.
    """

    text: str  # the best guess, of "0123456789-.,", without empty or struck-out cells
    confidence: float  # that all of `text` is what was written, taking a point and a comma as the same
    doubt: str


def read_combs(crops: Sequence[Crop]) -> list[CombReading]:
    """Read a page's combs, which is faster all at once than one by one."""
    if not crops:
        return []
    combs = [find_ruling(crop) for crop in crops]
    inked = [inked_cells(comb) for comb in combs]
    probabilities = classify(np.concatenate([cells.views for cells in inked]))
    ends = np.cumsum([len(cells.places) for cells in inked])
    return list(map(_reading, combs, inked, np.split(probabilities, ends[:-1])))


def _reading(comb: Comb, cells: Cells, probabilities: np.ndarray) -> CombReading:
    count = _count_before_dust(comb, cells, probabilities.argmax(axis=1))
    cells, probabilities = Cells(*(values[:count] for values in cells)), probabilities[:count]
    probabilities = _in_context(probabilities)
    merged = probabilities.copy()
    merged[:, [POINT, COMMA]] = probabilities[:, [POINT, COMMA]].sum(axis=1, keepdims=True)
    classes = merged.argmax(axis=1)
    written = (classes != EMPTY) & (classes != STRUCK)
    guesses = probabilities[:, : len(CHARACTERS)].argmax(axis=1)
    text = "".join(CHARACTERS[guess] for guess in guesses[written])
    if len(text) < len(comb.tops):  # after the last digit, a point and a speck give the same number
        text = re.sub(r"(?<=\d)\.$", "", text)
    confidence = float(merged[np.arange(len(classes)), np.where(written, guesses, classes)].prod())

    # A point is too small to be as dark as a stroke.
    strokes = cells.darkness[written & (guesses < POINT)]
    smudged = (classes == EMPTY) & (cells.inner_areas > DUST)
    # A point that the lower line hides is all but invisible to the network.
    smudged |= (classes == EMPTY) & (comb.bulges[cells.places] > 1.3 * BULGE)
    doubts = {
        "corrected": STRUCK in classes,
        "other": OTHER in classes
        or _squeezed_point(comb, cells, classes)
        or _squeezed_minus(comb, cells, classes),
        "faint": (strokes < max(FAINT, FAINT_SHARE * strokes.max(initial=0))).any(),
        "stray": smudged.any() or not WELL_FORMED.fullmatch(text) or _ink_outside(comb),
        "gap": (np.diff(cells.places[written]) > 1).any(),
        "unsure": confidence < CONFIDENT
        or (probabilities[:, STRUCK] > MAYBE_CORRECTED).any()
        or _has_short_one(cells, classes),
    }
    return CombReading(text, confidence, next((doubt for doubt, holds in doubts.items() if holds), ""))


def _count_before_dust(comb: Comb, cells: Cells, classes: np.ndarray) -> int:
    """Count the cells that matter, which leaves out dust beyond the end of the writing."""
    *_, before, count = 0, 0, *(np.flatnonzero(cells.areas > DUST) + 1).tolist()
    # Ink on the lower line may be the tip of something larger.
    specks = (cells.areas <= SPECK) & np.isin(classes, (POINT, EMPTY)) & (comb.bulges[cells.places] <= BULGE)
    if count and specks[count - 1]:
        count = before
    # Straight after the writing, a speck or even a small point may well be meant.
    next_place = cells.places[count - 1] + 1 if count else 0
    meant = cells.areas > np.where(classes == POINT, DUST / 2, DUST)
    return int(count + meant[cells.places == next_place].any())


def _in_context(probabilities: np.ndarray) -> np.ndarray:
    """Reweigh the probabilities by what the network cannot see: between digits, a small dot is seldom dust."""
    weighted = probabilities.copy()
    digits = np.flatnonzero(probabilities.argmax(axis=1) < MINUS)
    if len(digits):
        weighted[digits[0] : digits[-1], EMPTY] *= GAP_WEIGHT
    weighted /= weighted.sum(axis=1, keepdims=True)
    return weighted


def _has_short_one(cells: Cells, classes: np.ndarray) -> bool:
    """Say whether a 1 is much shorter than the other digits. Only its size tells it from a comma."""
    ones, digits = cells.heights[classes == CLASSES.index("1")], cells.heights[classes < MINUS]
    return len(ones) > 0 and bool(ones.min() < 0.65 * np.sort(digits)[len(digits) // 2])


def _squeezed_point(comb: Comb, cells: Cells, classes: np.ndarray) -> bool:
    """Say whether a point lies on the line beside a digit, where the network hardly sees it."""
    if POINT in classes:  # a number has only one
        return False
    digits, commas = cells.places[classes < MINUS], cells.places[classes == COMMA]
    lines = {*digits, *(digits + 1)} - {*commas, *(commas + 1)}
    return bool(lines) and dot_on_line(comb, np.array(list(lines)), cells.darkness[classes < MINUS].max())


def _squeezed_minus(comb: Comb, cells: Cells, classes: np.ndarray) -> bool:
    """Say whether a minus lies across the line before the first digit, where it passes for part of that digit."""
    written = np.flatnonzero(classes != EMPTY)
    if not len(written) or classes[written[0]] >= MINUS:
        return False
    return dash_across_line(comb, cells.places[written[0]], cells.darkness[written[0]])


def _ink_outside(comb: Comb) -> bool:
    """Say whether the margin holds more than dust and the ends of strokes that run out of the comb."""
    inked = smoothed(comb.writing) > visible(comb) + 0.05
    top, bottom, left, right = comb.tops.min(), comb.bottoms.max(), comb.sides[0], comb.sides[-1]
    # Even a little ink before the comb may be the end of a minus.
    if inked[top:bottom, : left - SPREAD].sum() > DUST / 2:
        return True
    # Each other side is turned so that its margin comes first: the image, and the row of its line.
    sides = [
        (inked, top),
        (inked[::-1], len(inked) - bottom),
        (inked[top:bottom].T[::-1], inked.shape[1] - right),
    ]
    for image, line in sides:
        outside = image[: line - SPREAD]
        if outside.any():
            crossing = np.convolve(image[line : line + 2 * SPREAD + 1].any(axis=0), np.ones(19), "same")
            if outside[:, crossing == 0].sum() > SPECK:
                return True
    return False
