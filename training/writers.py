"""Loads the handwriting data sets, and keeps whole writers apart for validation and for the final test."""

from pathlib import Path

import numpy as np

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
SHARES = {"mnist_train": 0.5, "pendigits_train": 0.17, "swiss_train": 0.17, "bhmsds": 0.13, "optdigits": 0.03}


def training_glyphs(folder: Path) -> dict[str, Glyphs]:
    """Return the glyphs of each set in `SHARES`, without the held-out writers."""
    sets = {}
    for name in SHARES:
        data = dict(np.load(folder / f"{name}.npz"))
        kept = ~np.isin(data["labels"], ["-", "."])  # those of bhmsds are enlarged; `Hand` draws its own
        for part in HELD_OUT.values():
            if name in part:
                kept &= ~np.isin(data["writer"], part[name])
        sets[name] = Glyphs(data["images"][kept], data["labels"][kept])
    return sets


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
