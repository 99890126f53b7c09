"""Says where a field's printed lines run, as short pieces to look for in an image."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from quizprop.papers.sheet_layout import Box

# In millimetres: the longest piece, the stretch next to a corner that is left out, and the largest bubble.
PIECE, CORNER, BUBBLE = 4.0, 0.6, 8.0
SAMPLES = np.linspace(-0.42, 0.42, 6)


class Pieces(NamedTuple):
    """Points along short pieces of line, in millimetres: arrays of (piece, point, x and y)."""

    level: np.ndarray
    upright: np.ndarray


def pieces(cells: Sequence[Box]) -> Pieces:
    """Cut the outlines of a field's cells, bubbles or box into pieces."""
    x, y = cells[0][:2]
    level, upright = _pieces(tuple((round(c[0] - x, 2), round(c[1] - y, 2), c[2], c[3]) for c in cells))
    return Pieces(level + np.array([x, y]), upright + np.array([x, y]))


@lru_cache(maxsize=512)
def _pieces(cells: tuple[Box, ...]) -> Pieces:
    level, upright = [], []
    for x, y, width, height in cells:
        bubble = math.isclose(width, height) and width <= BUBBLE
        for along in _stretches(x, width, bubble):
            level += [[(place, side) for place in along] for side in (y, y + height)]
        for along in _stretches(y, height, bubble):
            upright += [[(side, place) for place in along] for side in (x, x + width)]
    return Pieces(np.array(level), np.array(upright))


def _stretches(start: float, length: float, bubble: bool) -> list[np.ndarray]:
    if bubble:  # the middle of each side, where a circle and a square have the same outline
        return [start + length * (0.5 + 0.36 * SAMPLES)]
    length -= 2 * CORNER
    count = max(math.ceil(length / PIECE), 1)
    return [start + CORNER + (index + 0.5 + SAMPLES) * length / count for index in range(count)]
