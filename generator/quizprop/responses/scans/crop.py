"""A field cut out of a scanned page, as the readers of combs and bubbles take it."""

from typing import NamedTuple

import numpy as np

PIXELS_PER_MM = 6
MARGIN_MM = 1.5


class Crop(NamedTuple):
    """One field, upright, with a margin all round."""

    # float32 (height, width): 0 is this page's paper, 1 is as dark as its print. Printed lines are included.
    ink: np.ndarray
    # The x, y, width and height of each cell or bubble, in pixels, good to about 0.4 mm.
    cells: list[tuple[float, float, float, float]]
