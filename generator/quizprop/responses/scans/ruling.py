"""Finds a comb's printed lines, and tells the handwriting from them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from quizprop.responses.scans.crop import Crop

# All in pixels: how far a line may lie from where the crop says, and how far its blur may spread.
SEARCH = 4
SPREAD = 3
LONE = 5  # a dot has no other ink at this distance
THIN = 3  # a dash has none this far above or below its middle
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
        line = (level[owners] + ACROSS[:, None]) * len(ink[0]) + along
        strip = ink.take(line)
        writing.put(line, _rubbed_out(strip))
    band, upright = writing[tops.min() - SPREAD : bottoms.max() + SPREAD + 1], sides[:, None] + ACROSS
    band[:, upright] = _rubbed_out(band[:, upright].T).T
    return Comb(ink, writing, sides, tops, bottoms, _bulges(strip, sides - along[0]), float(noise))


def _shifts(darkness: np.ndarray) -> np.ndarray:
    """Choose the evenly changing shifts that put most ink under the lines, from each one's ink at each shift."""
    choices = _even_shifts(len(darkness))
    darkness = darkness - 0.004 * np.abs(SHIFTS)  # where the lines have dropped out, stay put
    lines = np.arange(len(darkness))
    even = choices[darkness[lines, choices].sum(axis=1).argmax()]
    # Rounding, or a bend in the paper, puts single lines a pixel further off.
    near = np.clip(even[:, None] + (0, -1, 1), 0, 2 * SEARCH)
    shifts: np.ndarray = SHIFTS[near[lines, (darkness[lines[:, None], near] * (1.2, 1, 1)).argmax(axis=1)]]
    return shifts


@cache
def _even_shifts(count: int) -> np.ndarray:
    """List the ways to shift this many lines evenly, as indices into `SHIFTS`."""
    ends = np.arange(0, 2 * SEARCH + 0.1, 0.5)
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
    """Measure how much thicker a line gets at one spot of each cell, as it does under a point."""
    thickness = np.convolve(strip.sum(axis=0), np.ones(3) / 3, "same")
    extra = thickness - np.sort(thickness)[len(thickness) * 3 // 5]
    # In a one-bit scan, whole stretches of a line are thicker.
    extra[6:-6] = np.minimum(extra[6:-6], thickness[6:-6] - (thickness[:-12] + thickness[12:]) / 2)
    extra[sides[:, None] + ACROSS] = 0
    return np.maximum.reduceat(extra, sides[:-1])


def dot_on_line(comb: Comb, lines: np.ndarray, darkness: float) -> bool:
    """Say whether a lone dot of about this darkness lies low on one of these upright lines."""
    top, bottom = comb.tops.max() + SPREAD, comb.bottoms.min() - 1
    strips = comb.ink[top:bottom, comb.sides[lines, None] + np.arange(-LONE, LONE + 1)]
    extra = np.maximum(strips - np.sort(strips, axis=0)[len(strips) // 3], 0)
    extra = np.concatenate([extra, np.zeros_like(extra[: LONE + 1])])
    thickness = extra[..., LONE - SPREAD : LONE + SPREAD + 1].sum(axis=2)
    rows = np.arange(max(len(strips) * 2 // 5, LONE + 1), len(strips) - 1)
    dots = (thickness[rows - 1] + thickness[rows] + thickness[rows + 1]) / 3
    # A stroke that touches or crosses the line also crosses a square round the spot.
    across, ends = extra.max(axis=2), np.maximum(extra[..., 0], extra[..., -1])
    beside = ends[rows[:, None] + np.arange(-LONE, LONE + 1)].max(axis=1)
    square = np.maximum(beside, np.maximum(across[rows - LONE], across[rows + LONE]))
    return bool(((dots > max(0.9 * darkness, 0.3)) & (square < 0.18 * dots)).any())


def dash_across_line(comb: Comb, line: int, darkness: float) -> bool:
    """Say whether a thin stroke of about this darkness crosses an upright line, as a minus that is squeezed in does."""
    top, bottom = comb.tops.max() + SPREAD, comb.bottoms.min() - SPREAD
    strip = comb.ink[top:bottom, comb.sides[line] + np.arange(-SPREAD, SPREAD + 1)]
    extra = np.maximum(strip - np.median(strip, axis=0), 0)
    before, after = extra[:, :2].mean(axis=1), extra[:, -2:].mean(axis=1)
    rows = np.arange(len(strip) // 4, len(strip) * 4 // 5)
    around = np.maximum(before[rows - THIN], before[np.minimum(rows + THIN, len(strip) - 1)])
    crosses = np.minimum(before[rows], after[rows]) > max(0.35 * darkness, 0.15)
    return bool((crosses & (around < 0.4 * before[rows])).any())
