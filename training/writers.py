"""Loads the handwriting data sets, and keeps whole writers apart for validation and for the final test."""

from pathlib import Path

import numpy as np
from PIL import Image

from training.writing import Glyphs

# The writers who are kept out of training. "all" is every writer of the set.
HELD_OUT = {
    "validation": {
        "pendigits_train": ["3", "9", "15", "21", "27"],
        "swiss_train": ["0003_CH3M", "0015_CH2M"],
    },
    "test": {"pendigits_test": "all", "swiss_train": ["0007_CH3M", "0011_CH2F", "0021_CH4M"]},
}
# Each set's share of the training examples. MNIST has by far the most writers, and few European ones.
SHARES = {"mnist_train": 0.5, "pendigits_train": 0.17, "swiss_train": 0.13, "bhmsds": 0.17, "optdigits": 0.03}
# The most unusual glyphs are written this many times as often as the plainest.
MOST_REPEATS = 8


def training_glyphs(folder: Path) -> dict[str, Glyphs]:
    """Return the glyphs of each set in `SHARES`, without the held-out writers."""
    sets = {}
    for name in SHARES:
        data = dict(np.load(folder / f"{name}.npz"))
        # The points and dashes of bhmsds are enlarged, so `Hand` draws its own. Its z is many people's 2.
        kept = ~np.isin(data["labels"], ["-", ".", "z"])
        for part in HELD_OUT.values():
            if name in part:
                kept &= ~np.isin(data["writer"], part[name])
        images, labels = data["images"][kept], data["labels"][kept]
        repeats = 1 + np.round((MOST_REPEATS - 1) * _unusualness(images, labels) ** 4).astype(int)
        sets[name] = Glyphs(images.repeat(repeats, axis=0), labels.repeat(repeats))
    return sets


def _unusualness(images: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Rank each glyph from 0 to 1 among those of its label, by how much nearer it is to some other character."""
    trimmed = (Image.fromarray(image).crop(Image.fromarray(image > 40).getbbox()) for image in images)
    shapes = np.array([glyph.resize((10, 12), Image.Resampling.BILINEAR) for glyph in trimmed], np.float32)
    shapes = np.sqrt(shapes.reshape(len(images), -1))
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
    sample = slice(None, None, len(images) // 8000 + 1)
    ranks = np.empty(len(images))
    for label in np.unique(labels):
        likeness, is_same = shapes[labels == label] @ shapes[sample].T, labels[sample] == label
        # Not the very nearest, which may be the glyph itself.
        same, other = (np.partition(likeness[:, some], -3)[:, -3] for some in (is_same, ~is_same))
        ranks[labels == label] = (other - same).argsort().argsort() / len(same)
    return ranks


def held_out_glyphs(folder: Path, part: str) -> dict[str, list[Glyphs]]:
    """Return, for each set, the glyphs of each "validation" or "test" writer."""
    sets = {}
    for name, writers in HELD_OUT[part].items():
        data = dict(np.load(folder / f"{name}.npz"))
        chosen = np.unique(data["writer"]) if writers == "all" else writers
        sets[name] = [
            Glyphs(*(data[key][data["writer"] == one] for key in ("images", "labels"))) for one in chosen
        ]
    return sets
