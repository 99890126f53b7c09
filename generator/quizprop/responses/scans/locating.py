"""Works out where a sheet lies in an image: roughly from its corner codes, then exactly from its printed lines."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from quizprop.papers.sheet_layout import Box, SheetLayout
from quizprop.responses.scans.codes import FoundCode, main_codes
from quizprop.responses.scans.lines import pieces
from quizprop.responses.scans.paper import ink_of

# Lengths are in millimetres on the sheet.
MESH_STEP = 20
SEARCH_SCALE = 3  # pixels to the millimetre, while looking for lines
# The search stays within half of the narrowest cell, so that one cell is never taken for the next.
NEAREST, FURTHEST = 1.0, 2.7
LANDMARK = 22  # the longest stretch of a field that is looked for as one
# The share of landmarks that must be found, by the number of codes. Cropping checks each field again.
CONFIRMING = {2: 0.85, 3: 0.6, 4: 0.5}


class Placement(msgspec.Struct, frozen=True, dict=True):
    """Where a sheet lies in the image that `load` returns."""

    # The pixel under every `MESH_STEP` millimetres of the sheet, row by row, which can follow a curled page.
    mesh: list[list[tuple[float, float]]]
    black: float  # how much of the paper's brightness its print takes away

    def pixels(self, points: np.ndarray) -> np.ndarray:
        """Map points of the sheet, with x and y in millimetres on the last axis, to the image."""
        mesh, steps = self._mesh, points / MESH_STEP
        cell = np.clip(steps.astype(int), 0, (mesh.shape[1] - 2, mesh.shape[0] - 2))
        column, row = cell[..., 0], cell[..., 1]
        across, down = (steps - cell)[..., :1], (steps - cell)[..., 1:]
        above = mesh[row, column] * (1 - across) + mesh[row, column + 1] * across
        below = mesh[row + 1, column] * (1 - across) + mesh[row + 1, column + 1] * across
        mapped: np.ndarray = above * (1 - down) + below * down
        return mapped

    @cached_property
    def _mesh(self) -> np.ndarray:
        return np.array(self.mesh)


def locate(image: Image.Image, codes: Sequence[FoundCode], layout: SheetLayout) -> Placement | None:
    """Place the page that `main_codes(codes)` names, or return None if its printed lines do not bear that out."""
    own = main_codes(codes)
    if len(own) < 2 or own[0].code.layout != layout.id or not 1 <= own[0].code.page <= layout.pages:
        return None
    corners = np.concatenate([_outline(layout.corners[each.code.corner]) for each in own])
    seen = np.concatenate([each.outline for each in own])
    landmarks = _landmarks(layout, own[0].code.page)
    view = _perspective(corners, seen)
    if np.abs(_project(np.linalg.inv(view), seen) - corners).max() > 3:  # not the corners of one flat page
        return None

    for _attempt in range(3):
        bend = _Bend(layout.size, np.concatenate([corners, *(mark.centre[None] for mark in landmarks)]))
        for index, shift in enumerate(_project(np.linalg.inv(view), seen) - corners):
            bend.observe(index, shift, 0.3)
        found = _follow_lines(_ridges(image, view, layout.size), landmarks, bend, len(corners))
        if found == len(landmarks) or np.abs(bend.shifts[bend.observed]).max() < 1.5:
            break
        # The first view was so far out that the landmarks were out of shape in it.
        known = bend.points[bend.observed]
        view, before = _perspective(known, _project(view, known + bend.shifts[bend.observed])), view
    else:
        view = before
    if found < CONFIRMING[len(own)] * len(landmarks) or (len(own) == 2 and found < 4):
        return None
    if any(_lies_on(other, view, layout) for other in codes if other not in own):
        return None

    xs, ys = (MESH_STEP * np.arange(math.ceil(side / MESH_STEP) + 1) for side in layout.size)
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    mesh = _project(view, nodes + bend.at(nodes)).round(1).reshape(len(ys), len(xs), 2)
    return Placement([[(x, y) for x, y in row] for row in mesh.tolist()], _black(image, own))


class _Landmark(NamedTuple):
    """A few cells, or the corner of a box: points on its level and on its upright lines."""

    centre: np.ndarray
    level: np.ndarray
    upright: np.ndarray


class _Bend:
    """How far the print lies from where a flat view puts it, as a Gaussian process over the page.

    Each point that is found improves the guess at those near it, so the search can spread from the codes in
    small steps, over a page that is curled or has lost a corner.
    """

    def __init__(self, size: tuple[float, float], points: np.ndarray) -> None:
        self._middle = np.array(size) / 2
        self.points = points
        self.shifts = np.zeros_like(points)
        self.observed: list[int] = []
        self._readings: list[np.ndarray] = []
        self._errors: list[float] = []
        self._covariance = self._kernel(points, points)

    def doubts(self) -> np.ndarray:
        """Return the standard deviation of each point's shift."""
        return np.asarray(self._covariance.diagonal().clip(0) ** 0.5)

    def observe(self, index: int, shift: np.ndarray, error: float) -> None:
        column = self._covariance[index]
        gain = (column / (column[index] + error**2))[:, None]
        self.shifts += gain * (shift - self.shifts[index])
        self._covariance -= gain * column
        self.observed.append(index)
        self._readings.append(shift)
        self._errors.append(error)

    def at(self, points: np.ndarray) -> np.ndarray:
        """Return the likeliest shifts at other points."""
        known = self.points[self.observed]
        noisy = self._kernel(known, known) + np.diag(np.square(self._errors))
        shifts: np.ndarray = self._kernel(points, known) @ np.linalg.solve(noisy, np.array(self._readings))
        return shifts

    def _kernel(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """Allow for a wrong perspective, a curl and a crease."""
        a, b = these - self._middle, those - self._middle
        products = a @ b.T
        apart = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * products
        tilt, curl, crease = (1 + products / 150**2) ** 2, np.exp(-apart / 70**2), np.exp(-apart / 35**2)
        covariance: np.ndarray = 9 * tilt + 1.5 * curl + 0.1 * crease
        return covariance


def _outline(box: Box) -> np.ndarray:
    x, y, width, height = box
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], float)


def _perspective(points: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """Fit the matrix that takes points of a flat sheet to their pixels, with as little tilt as will do."""
    to_sheet, to_image = _centring(points), _centring(pixels)
    source, target = _project(to_sheet, points), _project(to_image, pixels)
    rows = np.zeros((len(points), 2, 8))
    rows[:, 0, :3] = rows[:, 1, 3:6] = np.column_stack([source, np.ones(len(points))])
    rows[:, :, 6:] = -target[:, :, None] * source[:, None, :]
    equations = np.concatenate([rows.reshape(-1, 8), 0.03 * np.eye(8)[6:]])
    solution = np.linalg.lstsq(equations, np.append(target, (0, 0)))[0]
    view: np.ndarray = np.linalg.inv(to_image) @ np.append(solution, 1).reshape(3, 3) @ to_sheet
    return view


def _centring(points: np.ndarray) -> np.ndarray:
    (x, y), spread = points.mean(axis=0), np.hypot(*points.std(axis=0))
    return np.array([[1 / spread, 0, -x / spread], [0, 1 / spread, -y / spread], [0, 0, 1]])


def _project(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    projected: np.ndarray = mapped[:, :2] / mapped[:, 2:]
    return projected


def _landmarks(layout: SheetLayout, page: int) -> list[_Landmark]:
    """Choose what to look for: each end of every field, or each corner of a large one."""
    landmarks = []
    for field in (field for part in layout.parts.values() if part.page == page for field in part.fields):
        level, upright = (points[:, 1::2].reshape(-1, 2) for points in pieces(field))
        low, high = level.min(axis=0), level.max(axis=0)
        xs, ys = (
            [(start + end) / 2] if end - start < 1.5 * LANDMARK else [start + 10, end - 10]
            for start, end in zip(low, high, strict=True)
        )
        reach = np.where(high - low < 1.5 * LANDMARK, LANDMARK, LANDMARK / 2)
        for centre in (np.array([x, y]) for x in xs for y in ys):
            near = [points[(np.abs(points - centre) <= reach).all(axis=1)] for points in (level, upright)]
            if all(map(len, near)):
                landmarks.append(_Landmark(np.concatenate(near).mean(axis=0), *near))
    return landmarks


def _ridges(image: Image.Image, view: np.ndarray, size: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    """Flatten the page, and mark from 0 to 1 where a thin level line runs, and where a thin upright one."""
    middle = np.array(size) / 2
    scale = np.hypot(*np.diff(_project(view, middle + np.array([(0, 0), (0, 1)])), axis=0)[0])
    block = max(round(scale / SEARCH_SCALE), 1)
    matrix = np.diag([1 / block, 1 / block, 1]) @ view @ np.diag([1 / SEARCH_SCALE, 1 / SEARCH_SCALE, 1])
    flat = image.reduce(block).transform(
        (round(size[0] * SEARCH_SCALE), round(size[1] * SEARCH_SCALE)),
        Image.Transform.PERSPECTIVE,
        (matrix / matrix[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BILINEAR,
        fillcolor=255,
    )
    ink = np.pad(ink_of(flat, SEARCH_SCALE), 2)
    level = ink[2:-2, 2:-2] - (ink[:-4, 2:-2] + ink[4:, 2:-2]) / 2
    upright = ink[2:-2, 2:-2] - (ink[2:-2, :-4] + ink[2:-2, 4:]) / 2
    # Handwriting is darker than the lines, and must not count for more.
    full = np.float32(np.clip(np.percentile(level[:, ::16], 98), 0.08, 0.25))
    return (level / full).clip(-0.2, 1), (upright / full).clip(-0.2, 1)


def _follow_lines(
    ridges: tuple[np.ndarray, np.ndarray], landmarks: list[_Landmark], bend: _Bend, first: int
) -> int:
    """Look for each landmark, the best foreseen first, and tell `bend` of those found. Return how many are."""
    furthest = round(FURTHEST * SEARCH_SCALE)
    windows = [sliding_window_view(ridge, (2 * furthest + 1,) * 2) for ridge in ridges]
    waiting = np.ones(len(landmarks), bool)
    for _ in landmarks:
        doubts = bend.doubts()[first:]
        index = int(np.where(waiting, doubts, np.inf).argmin())
        waiting[index] = False
        reach = min(round((NEAREST + 3 * doubts[index]) * SEARCH_SCALE), furthest)
        shift = _match(windows, landmarks[index], bend.shifts[first + index], reach)
        if shift is not None:
            bend.observe(first + index, shift, 0.15)
    return len(bend.observed) - first


def _match(
    windows: list[np.ndarray], landmark: _Landmark, guess: np.ndarray, reach: int
) -> np.ndarray | None:
    """Return a landmark's shift, if both its level and its upright lines lie within `reach` pixels of a guess."""
    half = windows[0].shape[2] // 2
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
    row, column = divmod(int(total.argmax()), len(total))
    if not (0 < row < 2 * reach and 0 < column < 2 * reach):
        return None
    if min(score[row, column] for score in scores) < 0.25 or total[row, column] < 0.75:
        return None
    x = column + _peak(*total[row, column - 1 : column + 2]) + rounding[1]
    y = row + _peak(*total[row - 1 : row + 2, column]) + rounding[0]
    shift: np.ndarray = guess + (np.array([x, y]) - reach) / SEARCH_SCALE
    return shift


def _peak(before: float, highest: float, after: float) -> float:
    """Return how far from the highest of three samples their peak lies."""
    return (after - before) / (2 * max(2 * highest - before - after, 1e-6))


def _lies_on(other: FoundCode, view: np.ndarray, layout: SheetLayout) -> bool:
    """Say whether another sheet's code shows that sheet to be lying over this one."""
    centre = _project(np.linalg.inv(view), other.centre[None])[0]
    # Where a corner is torn off, the next sheet of the pile shows.
    in_corner = any(np.hypot(*(centre - _outline(box).mean(axis=0))) < box[2] for box in layout.corners)
    return bool(((centre > 0) & (centre < layout.size)).all()) and not in_corner


def _black(image: Image.Image, codes: list[FoundCode]) -> float:
    """Measure the print's darkness in the codes."""
    shares = []
    for each in codes:
        (left, top), (right, bottom) = np.min(each.outline, 0).tolist(), np.max(each.outline, 0).tolist()
        symbol = np.asarray(image.crop((left - 4, top - 4, right + 4, bottom + 4)))
        dark, light = np.percentile(symbol, (8, 92))
        shares.append(1 - dark / max(light, 1))
    return round(max(float(np.median(shares)), 0.3), 2)
