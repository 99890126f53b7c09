"""What the networks for characters and for bubbles share: cutting their input, and running them."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from quizprop.engine import Layer, Network

# A batch of this size stays in the processor's cache.
BATCH = 32


def with_weights(network: Network, name: str) -> Network:
    """Give a network the weights that `training/train_reader.py` saved under this name."""
    with (files(__package__) / "weights" / f"{name}.npz").open("rb") as file, np.load(file) as saved:
        network.build(np.random.RandomState(0)).set_weights(list(saved.values()))
    for layer in network.layers:
        layer.weights = {weight: values.astype(np.float32) for weight, values in layer.weights.items()}
    return network


def forward(layers: Sequence[Layer], inputs: np.ndarray) -> np.ndarray:
    """Take inputs through some of a network's layers. `Network.forward` works in float64, at half the speed."""
    outputs = []
    for values in np.split(inputs, range(BATCH, len(inputs), BATCH)):
        for layer in layers:
            values = layer.forward(values.astype(np.float32, copy=False))
        outputs.append(values)
    return np.concatenate(outputs)


def cut(ink: np.ndarray, centres: np.ndarray, heights: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Resample a window around each centre (x, y) to `shape`. Beyond the image lies blank paper."""
    steps = (heights / shape[0]).astype(np.float32)
    # Taking only the columns near each window keeps a long comb as cheap as a short one.
    reach = min(int(steps.max() * (shape[1] + 2)) + 2, ink.shape[1])
    lefts = np.clip(centres[:, 0] - reach / 2, 0, ink.shape[1] - reach).astype(int)
    near = np.stack([ink[:, left : left + reach] for left in lefts])
    rows = _resampling(centres[:, 1], steps, shape[0], ink.shape[0])
    columns = _resampling(centres[:, 0] - lefts, steps, shape[1], reach)
    windows: np.ndarray = rows @ near @ columns.transpose(0, 2, 1)
    return windows


def _resampling(centres: np.ndarray, steps: np.ndarray, count: int, length: int) -> np.ndarray:
    """Return, for each window, the matrix that averages `length` pixels into `count` samples."""
    offsets = np.arange(count, dtype=np.float32) - (count - 1) / 2
    samples = centres.astype(np.float32)[:, None] - 0.5 + steps[:, None] * offsets
    spread = np.maximum(steps, 1)[:, None, None]
    weights: np.ndarray = np.abs(samples[:, :, None] - np.arange(length, dtype=np.float32))
    # The share of each pixel that a sample's own width covers.
    np.subtract((spread + 1) / 2, weights, out=weights)
    weights.clip(0, 1, out=weights)
    weights /= spread
    return weights
