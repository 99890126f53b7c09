"""The network that says what one cell of a comb holds, and the two views of the cell that it is shown."""

from functools import cache
from typing import NamedTuple

import numpy as np

from quizprop.engine import Conv2D, Dense, Flatten, Network
from quizprop.responses.scans.networks import cut, predict, with_weights
from quizprop.responses.scans.ruling import Comb

CHARACTERS = "0123456789-.,"
# "struck" is struck out or overwritten. "other" is a letter, a sign, or two characters in one cell.
CLASSES = (*CHARACTERS, "empty", "struck", "other")
VIEW = (32, 28)
# Ink that is paler than this, or than the paper's grain allows, is not seen at all.
PALEST = 0.07
# A point that lies on the lower line makes it at least this many pixels thicker.
BULGE = 0.7


class Cells(NamedTuple):
    """The cells of one comb that hold any ink."""

    places: np.ndarray  # where each stands in the comb
    darkness: np.ndarray  # of its darkest spot
    areas: np.ndarray  # of its ink, in pixels
    views: np.ndarray  # (cells, *VIEW, 2): its ink alone, enlarged and darkened; and all of it as scanned


def character_network() -> Network:
    """Return the network without its weights."""
    return Network(
        (*VIEW, 2),
        [
            Conv2D(24, 4, 2, "same", activation="relu"),
            Conv2D(48, 3, 2, "same", activation="relu"),
            Conv2D(48, 3, 1, "same", activation="relu"),
            Conv2D(80, 3, 2, "same", activation="relu"),
            Conv2D(112, 3, activation="relu"),
            Flatten(),
            Dense(128, "relu"),
            Dense(len(CLASSES), "softmax"),
        ],
    )


@cache
def _trained() -> Network:
    return with_weights(character_network(), "characters")


def classify(views: np.ndarray) -> np.ndarray:
    """Return each cell's probability of each of `CLASSES`."""
    return predict(_trained(), views)


def smoothed(writing: np.ndarray) -> np.ndarray:
    """Average each pixel with three neighbours, which dims grain more than strokes."""
    pairs = writing[1:] + writing[:-1]
    means: np.ndarray = (pairs[:, 1:] + pairs[:, :-1]) / 4
    return means


def visible(comb: Comb) -> float:
    """Return the least darkness that counts as ink on this comb's paper."""
    return min(PALEST + 2.5 * comb.noise, 0.25)


def inked_cells(comb: Comb) -> Cells:
    """Pick out the cells with ink in them. Most have none, and the network is spared those."""
    smooth = smoothed(comb.writing[comb.tops.min() : comb.bottoms.max() + 1])
    darkness = np.maximum.reduceat(smooth.max(axis=0), comb.sides)[:-1]
    places = np.flatnonzero((darkness > visible(comb)) | (comb.bulges > BULGE))
    if not len(places):
        return Cells(places, np.empty(0), np.empty(0), np.empty((0, *VIEW, 2), np.float32))

    darkness = darkness[places]
    lefts, rights = comb.sides[places], comb.sides[places + 1]
    middles = np.column_stack([lefts + rights + 1, (comb.tops + comb.bottoms + 1)[places]]) / 2
    height = float(comb.bottoms[0] - comb.tops[0])
    centres, heights, areas = middles.copy(), np.full(len(places), height), np.zeros(len(places))
    for index, (left, right) in enumerate(zip(lefts, rights, strict=True)):
        inked = smooth[:, left:right] > max(0.3 * darkness[index], visible(comb))
        rows, columns = np.nonzero(inked)
        if len(rows):
            first, last = columns.min(), columns.max()
            centres[index] = left + (first + last) / 2 + 1, comb.tops.min() + (rows[0] + rows[-1]) / 2 + 1
            extent = max(rows[-1] - rows[0], (last - first) * VIEW[0] / VIEW[1])
            # A point is not blown up to the size of a digit.
            heights[index], areas[index] = max(1.15 * extent + 4, 0.42 * height), len(rows)

    close = cut(comb.writing, centres, heights, VIEW) / np.maximum(darkness, 0.2)[:, None, None]
    whole = cut(comb.ink, middles, np.full(len(places), 1.22 * height), VIEW)
    return Cells(places, darkness, areas, np.stack([np.minimum(close, 1), whole], axis=-1))
