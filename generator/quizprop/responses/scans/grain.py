"""Clears the specks with which a dithering copier draws bare paper, and which would pass for stray ink."""

from collections.abc import Sequence

import numpy as np

from quizprop.responses.scans.crop import Crop

# A page is grainy if a hundredth of the paper above and below its fields is this dark.
GRAINY = 0.11
# Ink is kept where its surroundings are this dark on average, as they are in a stroke and not round a speck.
STROKE = 0.17


def is_grainy(crops: Sequence[Crop]) -> bool:
    """Say whether a page is speckled, from the margins of its crops."""
    # Dithering leaves a bare band after each line, which may cover either margin.
    shares = [(np.stack([crop.ink[:4], crop.ink[-4:]]) > GRAINY).mean() for crop in crops]
    return bool(crops) and bool(np.median(shares) > 0.01)


def without_grain(crop: Crop) -> Crop:
    """Return a crop with only its lines and strokes. The faintest pencil goes with the specks."""
    strokes = (_blurred(_blurred(crop.ink)) > STROKE).astype(np.float32)
    return crop._replace(ink=crop.ink * np.minimum(3 * _blurred(strokes), 1))


def _blurred(ink: np.ndarray) -> np.ndarray:
    padded = np.pad(ink, 1, "edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    means: np.ndarray = (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9
    return means
