"""Reads rows of bubbles, knowing nothing of any key, and says when a person should look."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from quizprop.engine import Conv2D, Dense, Flatten, Network
from quizprop.responses.scans.crop import Crop
from quizprop.responses.scans.networks import cut, forward, with_weights

# "faint" is pale or erased. "stray" is any other ink: a dot, a dash, half a filling, a ring round the bubble.
CLASSES = ("empty", "filled", "ticked", "crossed", "faint", "cancelled", "stray")
MARKS = ("filled", "ticked", "crossed")
VIEW = (32, 32)
# A bubble is unsure below this probability.
CONFIDENT = 0.6
# A faint mark that is a filling with this probability is more likely pale pencil than erased.
PALE_FILLING = 0.2
# Ticks or crosses are a student's habit when there are this many, and they are this share of the page's marks.
HABIT, HABIT_SHARE = 3, 0.8


class BubbleReading(NamedTuple):
    """What a row of bubbles holds.

    `doubt` is empty only if every bubble is clean. Otherwise it is the first of these that holds:

    - "corrected": a mark is cancelled. It is left out of `marked`.
    - "faint": a mark is pale or erased. It is in `marked` only if it is nearly a filling, or the row has no
      better one.
    - "stray": there is ink that is no mark.
    - "style": a mark is unlike the page's others, or is a tick or a cross with too few others to judge by.
    - "unsure": the confidence is too low.
    """

    marked: list[int]
    doubt: str


def read_bubbles(crops: Sequence[Crop]) -> list[BubbleReading]:
    """Read all the rows of one page together, since they show how this student marks a bubble."""
    if not crops:
        return []
    probabilities = forward(_trained().layers, np.concatenate([bubble_views(crop) for crop in crops]))
    habit = _habit([CLASSES[index] for index in probabilities.argmax(axis=1)])
    ends = np.cumsum([len(crop.cells) for crop in crops])
    return [_reading(row, habit) for row in np.split(probabilities, ends[:-1])]


def bubble_network() -> Network:
    """Return the network without its weights."""
    return Network(
        (*VIEW, 1),
        [
            Conv2D(12, 4, 2, "same", activation="relu"),
            Conv2D(24, 3, 2, "same", activation="relu"),
            Conv2D(32, 3, 2, "same", activation="relu"),
            Flatten(),
            Dense(64, "relu"),
            Dense(len(CLASSES), "softmax"),
        ],
    )


def bubble_views(crop: Crop) -> np.ndarray:
    """Cut out each bubble with the paper round it, where a cancelling stroke shows."""
    sample = np.sort(crop.ink[::2, ::3], axis=None)
    ink = np.clip(crop.ink - min(sample[len(sample) // 4], 0.25), 0, 1)
    cells = np.array(crop.cells)
    # The power brings out pencil and what an eraser leaves.
    views: np.ndarray = cut(ink, cells[:, :2] + cells[:, 2:] / 2, 1.6 * cells[:, 3], VIEW) ** 0.7
    return views[..., None]


@cache
def _trained() -> Network:
    return with_weights(bubble_network(), "bubbles")


def _habit(classes: list[str]) -> str:
    """Return the kind of mark that counts as clean on a page with these bubbles."""
    counts = Counter(name for name in classes if name in MARKS)
    enough = max(HABIT, HABIT_SHARE * counts.total())
    return next((name for name, count in counts.items() if count >= enough), "filled")


def _reading(probabilities: np.ndarray, habit: str) -> BubbleReading:
    classes = [CLASSES[index] for index in probabilities.argmax(axis=1)]
    marked = [place for place, name in enumerate(classes) if name in MARKS]
    faint = [place for place, name in enumerate(classes) if name == "faint"]
    doubts = {
        "corrected": "cancelled" in classes,
        "faint": bool(faint),
        "stray": "stray" in classes,
        "style": any(classes[place] != habit for place in marked),
        "unsure": probabilities.max(axis=1).min() < CONFIDENT,
    }
    pale = [place for place in faint if probabilities[place, CLASSES.index("filled")] > PALE_FILLING]
    guess = sorted(marked + pale) or faint
    return BubbleReading(guess, next((doubt for doubt, holds in doubts.items() if holds), ""))
