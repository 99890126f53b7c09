"""Takes out the streaks that dirt on a copier's glass draws along a whole page, and which would pass for strokes."""

import numpy as np
from PIL import Image

# A streak is narrower than this many pixels. It takes at least this share of the light, and what lies under it
# can be brought back if it takes no more than this share.
WIDEST, FAINTEST, DARKEST = 6, 0.04, 0.7
SAMPLES = 60


def without_streaks(image: Image.Image) -> Image.Image:
    """Brighten each row and column that is darker than its neighbours from edge to edge, as no print is."""
    columns = np.asarray(image.resize((image.width, SAMPLES), Image.Resampling.NEAREST)).T
    rows = np.asarray(image.resize((SAMPLES, image.height), Image.Resampling.NEAREST))
    down, across = _streaks(columns), _streaks(rows)
    if not down.any() and not across.any():
        return image
    pixels = np.array(image)
    for lines, loss in ((pixels.T, down), (pixels, across)):
        lines[loss > 0] = np.minimum(lines[loss > 0] / (1 - loss[loss > 0, None]), 255)
    return Image.fromarray(pixels)


def _streaks(samples: np.ndarray) -> np.ndarray:
    """Return the share of the light that a streak takes from each line, given samples along each."""
    ordered = np.sort(samples, kind="stable").astype(np.float32)
    usual, least = _loss(ordered[:, SAMPLES * 2 // 3]), _loss(ordered[:, -2])
    return np.where((usual > FAINTEST) & (usual < DARKEST) & (least > usual / 2), usual, 0)


def _loss(tones: np.ndarray) -> np.ndarray:
    """Return the share of the light that each line lacks against those on both sides of it."""
    padded = np.pad(tones, WIDEST, "edge")
    loss: np.ndarray = 1 - tones / np.maximum(np.minimum(padded[: -2 * WIDEST], padded[2 * WIDEST :]), 1)
    return loss
