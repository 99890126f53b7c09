"""The mini-batch training loop: forward, loss, backward, step."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from quizprop.engine.activations import activate, activate_backward
from quizprop.engine.batching import training_rows
from quizprop.engine.data import one_hot
from quizprop.engine.layers.arguments import count, one_of
from quizprop.engine.losses import LOSSES
from quizprop.engine.metrics import accuracy, predicted_classes, predicted_labels
from quizprop.engine.network import Network
from quizprop.engine.optimizers import Optimizer
from quizprop.engine.regularization import restored_epoch, watch
from quizprop.engine.values import Values, floats

# "loss", and "accuracy" if the loss is a cross-entropy.
Scores = dict[str, float]
# Each score by epoch, and the same with "val_" in front if there is validation data.
History = dict[str, list[float]]


class EarlyStopping(NamedTuple):
    """Settings for stopping once the validation loss no longer falls."""

    patience: int = 0
    min_delta: float = 0
    restore_best_weights: bool = False


def evaluate(network: Network, x: Values, y: Values, loss: str) -> Scores:
    """Return the scores at inference. As in Keras, the loss includes the penalties."""
    return _scores(
        network, _targets(network, y, loss), activate(_applied_by(loss, network), network.forward(x)), loss
    )


def backpropagate(network: Network, x: Values, y: Values, loss: str) -> Scores:
    """Run one batch forward and back, and return its scores. Its gradients stay in the network."""
    return _backpropagate(network, x, _targets(network, y, loss), loss)


def fit(
    network: Network,
    x: Values,
    y: Values,
    *,
    loss: str,
    optimizer: Optimizer,
    random: np.random.RandomState,
    epochs: int = 1,
    batch_size: int = 32,
    validation_split: float = 0.0,
    validation_data: tuple[Values, Values] | None = None,
    shuffle: bool = True,
    early_stopping: EarlyStopping | None = None,
) -> History:
    """Train as Keras's `fit` does. A network that has no weights yet draws them from `random`."""
    x, y = floats(x), floats(y)
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} rows but y has {len(y)}.")
    if validation_split and validation_data is None:
        cut = training_rows(len(x), validation_split)
        if not 0 < cut < len(x):
            raise ValueError(f"validation_split={validation_split} leaves one side of {len(x)} rows empty.")
        # The last rows, taken before any shuffling.
        x, y, validation_data = x[:cut], y[:cut], (x[cut:], y[cut:])
    if early_stopping and validation_data is None:
        raise ValueError("Early stopping needs validation_split or validation_data.")
    if not network.built:
        network.build(random)

    targets = _targets(network, y, loss)
    history: History = {}
    best_weights = None
    for epoch in range(1, epochs + 1):
        order = random.permutation(len(x)) if shuffle else np.arange(len(x))
        scores = _epoch(network, x[order], targets[order], loss, optimizer, count("batch_size", batch_size))
        if validation_data is not None:
            scores |= {
                f"val_{name}": value for name, value in evaluate(network, *validation_data, loss).items()
            }
        for name, value in scores.items():
            history.setdefault(name, []).append(value)
        if early_stopping:
            watched = history["val_loss"], early_stopping.patience, early_stopping.min_delta
            if early_stopping.restore_best_weights and restored_epoch(*watched) == epoch:
                best_weights = network.get_weights()
            if watch(*watched)[1]:
                break
    if best_weights is not None:
        network.set_weights(best_weights)
    return history


def _epoch(
    network: Network, x: Values, y: Values, loss: str, optimizer: Optimizer, batch_size: int
) -> Scores:
    """Train for one epoch. Its scores are the mean over its batches as they were met, while the weights moved."""
    means: Scores = {}
    for start in range(0, len(x), batch_size):
        batch = slice(start, start + batch_size)
        for name, value in _backpropagate(network, x[batch], y[batch], loss).items():
            means[name] = means.get(name, 0) + value * len(x[batch]) / len(x)
        optimizer.apply(network.gradients(), network.trainable_weights())
    return means


def _backpropagate(network: Network, x: Values, targets: Values, loss: str) -> Scores:
    z, activation = network.forward(x, training=True), _applied_by(loss, network)
    output, (_, gradient) = activate(activation, z), LOSSES[loss]
    network.backward(activate_backward(activation, z, gradient(targets, output)))
    return _scores(network, targets, output, loss)


def _applied_by(loss: str, network: Network) -> str | None:
    """Return the activation that the loss applies first: in PyTorch, to a network that ends in logits."""
    wanted = "sigmoid" if loss.startswith("binary") else "softmax"
    gives_logits = getattr(network.layers[-1], "activation", None) not in ("sigmoid", "softmax")
    return (
        wanted if network.framework.takes_logits and loss.endswith("crossentropy") and gives_logits else None
    )


def _targets(network: Network, y: Values, loss: str) -> Values:
    """Return y in the output's own shape, since NumPy would silently broadcast (n,) against (n, 1)."""
    one_of("loss", loss, tuple(LOSSES))
    y, shape = floats(y), (len(y), *network.output_shape)
    if y.shape == shape[:-1]:
        y = y[..., None]
    if loss.startswith("sparse"):
        if y.shape[-1] != 1:
            raise ValueError(
                f"{loss} takes one integer label for each output, not labels of shape {y.shape}."
            )
        y = one_hot(y[..., 0], shape[-1])
    if y.shape != shape:
        raise ValueError(f"{loss} needs targets of shape {shape}, not {y.shape}.")
    return y


def _scores(network: Network, targets: Values, output: Values, loss: str) -> Scores:
    measure, _ = LOSSES[loss]
    scores = {"loss": float(measure(targets, output)) + network.penalty()}
    if loss.endswith("crossentropy"):
        decide = predicted_labels if loss.startswith("binary") else predicted_classes
        scores["accuracy"] = float(accuracy(decide(targets), decide(output)))
    return scores
