"""The network that says what one cell of a comb holds, and the two views of the cell that it is shown."""

from functools import cache
from typing import NamedTuple

import numpy as np

from quizprop.engine import Conv2D, Dense, Flatten, Network
from quizprop.responses.scans.networks import cut, forward, with_weights
from quizprop.responses.scans.ruling import Comb

CHARACTERS = "0123456789-.,"
# "struck" is struck out or overwritten. "other" is a letter, a sign, or two characters in one cell.
CLASSES = (*CHARACTERS, "empty", "struck", "other")
VIEW = (32, 28)
# A page with this many digits shows its writer's hand. A cell is then drawn, this strongly, towards each digit
# that it is more like than this, as a cosine.
FEWEST_DIGITS, PULL, NEUTRAL = 20, 22.0, 0.3
# Ink that is paler than this, or than the paper's grain allows, is not seen at all.
PALEST = 0.07
# A point that lies on the lower line makes it at least this many pixels thicker.
BULGE = 0.7
# A wide character reaches up to this many pixels into the next cell.
REACH = 9


class Cells(NamedTuple):
    """The cells of one comb that hold any ink."""

    places: np.ndarray  # where each stands in the comb
    darkness: np.ndarray  # of its darkest spot
    heights: np.ndarray  # of its ink, in pixels
    areas: np.ndarray  # of its ink, in square pixels
    inner_areas: np.ndarray  # the same, without the sides, where a neighbour may reach in
    views: np.ndarray  # (cells, *VIEW, 2): its ink alone, enlarged and darkened; and all of it as scanned


def character_network() -> Network:
    """Return the network without its weights."""
    return Network(
        (*VIEW, 2),
        [
            Conv2D(24, 4, 2, "same", activation="relu"),
            Conv2D(32, 3, 1, "same", activation="relu"),
            Conv2D(64, 3, 2, "same", activation="relu"),
            Conv2D(64, 3, 1, "same", activation="relu"),
            Conv2D(96, 3, 2, "same", activation="relu"),
            Conv2D(160, 3, activation="relu"),
            Flatten(),
            Dense(160, "relu"),
            Dense(len(CLASSES), "softmax"),
        ],
    )


@cache
def _trained() -> Network:
    return with_weights(character_network(), "characters")


def classify(views: np.ndarray) -> np.ndarray:
    """Return each cell's probability of each of `CLASSES`. The cells are those of one page."""
    if not len(views):
        return np.empty((0, len(CLASSES)))
    *convolutions, hidden, last = _trained().layers
    shapes = forward(convolutions, views)
    return in_this_hand(forward([hidden, last], shapes), shapes)


def in_this_hand(probabilities: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Favour the digit whose other instances on the page a cell looks like, since one writer's 1 is another's 7."""
    digits = probabilities[:, :10]
    if digits.sum() < FEWEST_DIGITS:
        return probabilities
    shapes = shapes - np.average(shapes, axis=0, weights=digits.sum(axis=1))
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6
    others = 1 - np.eye(len(shapes), dtype=np.float32)
    # A digit that the page hardly shows is neither favoured nor held back.
    likeness = ((shapes @ shapes.T - NEUTRAL) * others) @ digits**2 / (others @ digits**2 + 1)
    weighted = digits * np.exp(PULL * likeness)
    # Likeness says little of a correction or a squeezed-in point, so the other classes keep their shares.
    weighted *= digits.sum(axis=1, keepdims=True) / (weighted.sum(axis=1, keepdims=True) + 1e-30)
    return np.hstack([weighted, probabilities[:, 10:]])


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
        none = np.empty(0)
        return Cells(places, none, none, none, none, np.empty((0, *VIEW, 2), np.float32))

    darkness = darkness[places]
    lefts, rights = comb.sides[places], comb.sides[places + 1]
    middles = np.column_stack([lefts + rights + 1, (comb.tops + comb.bottoms + 1)[places]]) / 2
    height = float(comb.bottoms[0] - comb.tops[0])
    centres, windows = middles.copy(), np.full(len(places), height)
    heights, areas, inner_areas = np.zeros((3, len(places)))
    top, least = int(comb.tops.min()), visible(comb)
    for index, (left, right) in enumerate(zip(lefts, rights, strict=True)):
        inked = smooth[:, left:right] > max(0.3 * darkness[index], least)
        counts = inked.sum(axis=0)
        rows, columns = np.flatnonzero(inked.any(axis=1)).tolist(), counts.nonzero()[0].tolist()
        if rows:
            first, last = columns[0], columns[-1]
            centres[index] = left + (first + last) / 2 + 1, top + (rows[0] + rows[-1]) / 2 + 1
            heights[index] = rows[-1] - rows[0]
            extent = max(heights[index], (last - first) * VIEW[0] / VIEW[1])
            # A point is not blown up to the size of a digit.
            windows[index] = max(1.15 * extent + 4, 0.42 * height)
            areas[index], inner_areas[index] = counts.sum(), counts[REACH:-REACH].sum()

    close = cut(comb.writing, centres, windows, VIEW) / np.maximum(darkness, 0.2)[:, None, None]
    whole = cut(comb.ink, middles, np.full(len(places), 1.22 * height), VIEW)
    return Cells(
        places, darkness, heights, areas, inner_areas, np.stack([np.minimum(close, 1), whole], axis=-1)
    )
