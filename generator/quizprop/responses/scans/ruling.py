"""Finds a comb's printed lines, and tells the handwriting from them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from quizprop.responses.scans.crop import Crop

# All in pixels: how far a line may lie from where the crop says, and how far its blur may spread.
SEARCH = 4
SPREAD = 3
PADDING = SEARCH + SPREAD + 1
ACROSS = np.arange(-SPREAD, SPREAD + 1)
SHIFTS = np.arange(-SEARCH, SEARCH + 1)


class Comb(NamedTuple):
    """A crop with its lines found. Positions are the pixels in which the lines lie."""

    ink: np.ndarray
    writing: np.ndarray  # the ink without the lines, or whatever lies on them
    sides: np.ndarray  # the column of each upright line: one more than there are cells
    tops: np.ndarray  # the row of the line above each cell
    bottoms: np.ndarray
    bulges: np.ndarray  # for each cell, the most ink that lies on one spot of its lower line
    noise: float  # the paper's grain


def find_ruling(crop: Crop) -> Comb:
    """Snap a comb's cells to its printed lines, and rub those out."""
    sample = np.sort(crop.ink[::3, ::5], axis=None)
    paper = sample[len(sample) * 2 // 5]
    # The crop's rim is bare paper, at the top or the bottom at least. Its 84th percentile is one deviation.
    rims = np.sort(crop.ink[[1, -2]], axis=1)
    noise = max(rims[:, rims.shape[1] * 84 // 100].min() - paper, 0)
    ink = np.zeros(np.add(crop.ink.shape, 2 * PADDING), np.float32)
    # A shadow is taken off, but not so much that a comb which is inked all over looks blank.
    np.clip(crop.ink - min(paper, 0.25), 0, 1, out=ink[PADDING:-PADDING, PADDING:-PADDING])

    x, y, width, height = np.array(crop.cells).T
    sides = (np.append(x, x[-1] + width[-1]) + PADDING).astype(int)
    tops, bottoms = (y + PADDING).astype(int), (y + height + PADDING).astype(int)
    sides += _shifts(ink[tops[0] : bottoms[0]].mean(axis=0)[sides[:, None] + SHIFTS])
    rows = np.add.reduceat(ink, sides, axis=1)[:, :-1] / np.diff(sides).astype(np.float32)
    cells = np.arange(len(x))[:, None]
    shifts = _shifts((rows[tops[:, None] + SHIFTS, cells] + rows[bottoms[:, None] + SHIFTS, cells]) / 2)
    tops, bottoms = tops + shifts, bottoms + shifts

    writing = ink.copy()
    along = np.arange(sides[0] - SPREAD, sides[-1] + SPREAD + 1)
    owners = np.searchsorted(sides[1:-1], along)
    for level in (tops, bottoms):
        line = (level[owners] + ACROSS[:, None]) * ink.shape[1] + along
        strip = ink.take(line)
        writing.put(line, _rubbed_out(strip))
    upright = np.s_[tops.min() - SPREAD : bottoms.max() + SPREAD + 1, sides[:, None] + ACROSS]
    writing[upright] = _rubbed_out(writing[upright].T).T
    return Comb(ink, writing, sides, tops, bottoms, _bulges(strip, sides - along[0]), float(noise))


def _shifts(darkness: np.ndarray) -> np.ndarray:
    """Choose the evenly changing shifts that put most ink under the lines, from each one's ink at each shift."""
    choices = _even_shifts(len(darkness))
    darkness = darkness - 0.004 * np.abs(SHIFTS)  # where the lines have dropped out, stay put
    best: np.ndarray = choices[darkness[np.arange(len(darkness)), choices + SEARCH].sum(axis=1).argmax()]
    return best


@cache
def _even_shifts(count: int) -> np.ndarray:
    ends = np.arange(-SEARCH, SEARCH + 0.1, 0.5)
    first, last = (grid.ravel() for grid in np.meshgrid(ends, ends))
    return np.unique(np.linspace(first, last, count, axis=1).round().astype(int), axis=0)


def _rubbed_out(strip: np.ndarray) -> np.ndarray:
    """Take a line out of a strip whose first axis runs across it: its core wholly, and its usual blur."""
    samples = np.sort(strip.reshape(len(ACROSS), -1)[:, ::3], axis=1)
    usual = samples[:, samples.shape[1] * 2 // 3]
    # A line wanders by a pixel, so each row may be as dark as the one nearer to the core.
    blur = usual[SPREAD + ACROSS - np.sign(ACROSS)] * 1.1
    blur[np.abs(ACROSS) <= 1] = 1
    rest: np.ndarray = np.maximum(strip.T - blur, 0).T
    return rest


def _bulges(strip: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Measure how much thicker than usual a line gets in each cell, as it does under a point."""
    thickness = strip.sum(axis=0)
    extra = np.convolve(thickness - np.sort(thickness)[len(thickness) * 3 // 5], np.ones(3) / 3, "same")
    extra[sides[:, None] + ACROSS] = 0
    return np.maximum.reduceat(extra, sides[:-1])
