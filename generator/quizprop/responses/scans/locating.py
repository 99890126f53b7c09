"""Works out where a sheet lies in an image: roughly from its corner codes, then exactly from its printed lines."""

import math
from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np
from PIL import Image

from quizprop.papers.sheet_layout import Box, SheetLayout
from quizprop.responses.scans.codes import FoundCode, main_codes
from quizprop.responses.scans.landmarks import SEARCH_SCALE, Bend, Landmark, follow_lines, landmarks_of
from quizprop.responses.scans.paper import ink_of

# In millimetres on the sheet: the spacing of a placement's points, and how exactly a code's corners are known.
MESH_STEP, CODE_ERROR = 20, 0.3
# The share of landmarks that must be found, by the number of codes. Cropping checks each field again.
CONFIRMING = {2: 0.9, 3: 0.75, 4: 0.7}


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
    view = _perspective(corners, seen)
    if np.abs(_project(np.linalg.inv(view), seen) - corners).max() > 4:  # not the corners of one page
        return None

    landmarks = _landmarks(layout, own[0].code.page)
    for retries in (2, 1, 0):
        bend = Bend(layout.size, np.concatenate([*(mark.centre[None] for mark in landmarks), corners]))
        for index, shift in enumerate(_project(np.linalg.inv(view), seen) - corners, len(landmarks)):
            bend.observe(index, shift, CODE_ERROR)
        found = follow_lines(_flattened(image, view, layout.size), landmarks, bend)
        points, shifts = bend.points[list(bend.observed)], bend.shifts[list(bend.observed)]
        if not retries or found > 0.95 * len(landmarks) or np.abs(shifts).max() < 2:
            break
        # This view was so far out that the landmarks were out of shape in it.
        view = _perspective(points, _project(view, points + shifts))
    if found < max(CONFIRMING[len(own)] * len(landmarks), 1):
        return None
    if any(_lies_on(other, view, layout) for other in codes if other not in own):
        return None

    xs, ys = (MESH_STEP * np.arange(math.ceil(side / MESH_STEP) + 1) for side in layout.size)
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    mesh = _project(view, nodes + bend.at(nodes)).round(1).reshape(len(ys), len(xs), 2)
    return Placement([[(x, y) for x, y in row] for row in mesh.tolist()], _black(image, own))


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


def _landmarks(layout: SheetLayout, page: int) -> list[Landmark]:
    fields = [field for part in layout.parts.values() if part.page == page for field in part.fields]
    fields.append([layout.more_room])
    return [landmark for field in fields for landmark in landmarks_of(tuple(field))]


def _flattened(image: Image.Image, view: np.ndarray, size: tuple[float, float]) -> np.ndarray:
    """Return the ink of the whole page, upright and at the scale at which lines are looked for."""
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
    return ink_of(flat, SEARCH_SCALE)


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
