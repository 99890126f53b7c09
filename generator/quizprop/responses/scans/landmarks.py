"""Follows a roughly flattened page's printed lines, to learn how it is bent. Lengths are in millimetres."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from quizprop.papers.sheet_layout import Box
from quizprop.responses.scans.lines import pieces

SEARCH_SCALE = 3  # pixels to the millimetre
# The search stays within half of the narrowest cell, so that one cell is never taken for the next.
NEAREST, FURTHEST = 1.0, 2.7
SIZE, SPACING = 22, 45  # of landmarks along a field
ERROR = 0.15  # of where a landmark is found
# A landmark is a false find if it lies this many standard deviations from where all the others put it.
OUTLIER = 3.5


class Landmark(NamedTuple):
    """A few cells, or the corner of a box: points on its level and on its upright lines."""

    centre: np.ndarray
    level: np.ndarray
    upright: np.ndarray


@lru_cache(maxsize=1024)
def landmarks_of(field: tuple[Box, ...]) -> list[Landmark]:
    """Choose what to look for in a field: all of a small one, and several stretches of a large one."""
    level, upright = (points[:, 1::2].reshape(-1, 2) for points in pieces(field))
    low, high = level.min(axis=0), level.max(axis=0)
    whole = high - low < 1.5 * SIZE
    xs, ys = (
        [(start + end) / 2]
        if small
        else np.linspace(start + 10, end - 10, math.ceil((end - start - 20) / SPACING) + 1)
        for start, end, small in zip(low, high, whole, strict=True)
    )
    reach, landmarks = np.where(whole, SIZE, SIZE / 2), []
    for centre in (np.array([x, y]) for x in xs for y in ys):
        near = [points[(np.abs(points - centre) <= reach).all(axis=1)] for points in (level, upright)]
        if all(map(len, near)):
            landmarks.append(Landmark(np.concatenate(near).mean(axis=0), *near))
    return landmarks


class Bend:
    """How far the print lies from where a flat view puts it, as a Gaussian process over some points of the page.

    Each point that is found improves the guess at those near it, so the search can spread from the codes in
    small steps, over a page that is curled or has lost a corner.
    """

    def __init__(self, size: tuple[float, float], points: np.ndarray) -> None:
        self._middle = np.array(size) / 2
        self.points = points
        self.shifts = np.zeros_like(points)  # the best guess at each
        self.observed: dict[int, tuple[np.ndarray, float]] = {}  # the shift that was seen, and its variance
        self._covariance = self._kernel(points, points)

    @property
    def variances(self) -> np.ndarray:
        return self._covariance.diagonal()

    def observe(self, index: int, shift: np.ndarray, error: float) -> None:
        self.observed[index] = (shift, error**2)
        self._update(index, shift, error**2)

    def forget(self, index: int) -> None:
        shift, variance = self.observed.pop(index)
        self._update(index, shift, -variance)  # a negative variance undoes an update exactly

    def surprise(self, index: int) -> float:
        """Return how many standard deviations an observation lies from where the others put it."""
        shift, variance = self.observed[index]
        return math.dist(shift, self.shifts[index]) / math.sqrt(max(variance - self.variances[index], 1e-9))

    def at(self, points: np.ndarray) -> np.ndarray:
        """Return the likeliest shifts at other points."""
        known = self.points[list(self.observed)]
        seen, variances = zip(*self.observed.values(), strict=True)
        weights = np.linalg.solve(self._kernel(known, known) + np.diag(variances), np.array(seen))
        shifts: np.ndarray = self._kernel(points, known) @ weights
        return shifts

    def _update(self, index: int, shift: np.ndarray, variance: float) -> None:
        column = self._covariance[index]
        gain = (column / (column[index] + variance))[:, None]
        self.shifts += gain * (shift - self.shifts[index])
        self._covariance -= gain * column

    def _kernel(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """Allow for a wrong perspective, a curl and a crease."""
        a, b = these - self._middle, those - self._middle
        products = a @ b.T
        apart = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * products
        tilt, curl, crease = (1 + products / 150**2) ** 2, np.exp(-apart / 70**2), np.exp(-apart / 30**2)
        covariance: np.ndarray = 9 * tilt + 1.0 * curl + 0.1 * crease
        return covariance


def follow_lines(ink: np.ndarray, landmarks: Sequence[Landmark], bend: Bend) -> int:
    """Look for the landmarks, which are `bend`'s first points, and tell it of those found. Return how many are."""
    side = 2 * round(FURTHEST * SEARCH_SCALE) + 1
    windows = [sliding_window_view(ridges, (side, side)) for ridges in _ridges(ink)]
    # What is missed or mistaken at first may be found once its neighbours are known.
    for _round in range(2):
        waiting = [index for index in range(len(landmarks)) if index not in bend.observed]
        while waiting:
            index = waiting.pop(int(bend.variances[waiting].argmin()))
            doubt = math.sqrt(max(bend.variances[index], 0))
            if (shift := _match(windows, landmarks[index], bend.shifts[index], doubt)) is not None:
                bend.observe(index, shift, ERROR)
        while found := [index for index in bend.observed if index < len(landmarks)]:
            worst = max(found, key=bend.surprise)
            if bend.surprise(worst) < OUTLIER:
                break
            bend.forget(worst)
    return len(found)


def _ridges(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mark, up to 1, where a thin level line runs, and where a thin upright one."""
    padded = np.pad(ink, 2)
    level = ink - (padded[:-4, 2:-2] + padded[4:, 2:-2]) / 2
    upright = ink - (padded[2:-2, :-4] + padded[2:-2, 4:]) / 2
    # Handwriting is darker than the lines, and must not count for more.
    full = np.float32(np.clip(np.percentile(level[:, ::16], 98), 0.08, 0.25))
    return (level / full).clip(-0.2, 1), (upright / full).clip(-0.2, 1)


def _match(
    windows: list[np.ndarray], landmark: Landmark, guess: np.ndarray, doubt: float
) -> np.ndarray | None:
    """Return a landmark's shift, if both its level and its upright lines lie near a guess at it."""
    half = windows[0].shape[2] // 2
    reach = min(round((NEAREST + 3 * doubt) * SEARCH_SCALE), half)
    searched = slice(half - reach, half + reach + 1)
    scores, rounding = [], []
    for axis, window, points in zip((1, 0), windows, (landmark.level, landmark.upright), strict=True):
        exact = (points + guess) * SEARCH_SCALE - half
        at = exact.astype(int)
        if at.min() < 0 or (at >= window.shape[1::-1]).any():
            return None
        scores.append(window[at[:, 1], at[:, 0], searched, searched].sum(axis=0) / len(at))
        rounding.append((at[:, axis] + 0.5 - exact[:, axis]).sum() / len(at))
    total = scores[0] + scores[1]
    # Of two fits that are about as good, such as either side of the gap between squares, the nearer wins.
    far = 0.04 * (np.arange(-reach, reach + 1) / SEARCH_SCALE) ** 2 / (doubt**2 + 0.1)
    row, column = divmod(int((total - far - far[:, None]).argmax()), len(total))
    if not (0 < row < 2 * reach and 0 < column < 2 * reach):
        return None
    if min(score[row, column] for score in scores) < 0.25 or total[row, column] < 0.75:
        return None
    x = column + _peak(*total[row, column - 1 : column + 2]) + rounding[1]
    y = row + _peak(*total[row - 1 : row + 2, column]) + rounding[0]
    shift: np.ndarray = guess + (np.array([x, y]) - reach) / SEARCH_SCALE
    return shift


def _peak(before: float, middle: float, after: float) -> float:
    """Return how far from the middle of three samples their peak lies."""
    return min(max((after - before) / (2 * max(2 * middle - before - after, 1e-6)), -1), 1)
