"""Random layers and networks, with the options that Keras offers."""

import random

import numpy as np

from quizprop import engine as e
from quizprop.engine.activations import ACTIVATIONS


class Dice(random.Random):
    def flag(self):
        return self.random() < 0.6

    def sizes(self, rank, low, high):
        each = tuple(self.randint(low, high) for _ in range(rank))
        return each if self.flag() else each[0]

    def weighted(self):
        # 'exponential' is left to the test of single activations: stacked, it overflows float32.
        activation = self.choice([None, *(name for name in ACTIVATIONS if name != "exponential")])
        return {"activation": activation, "use_bias": self.flag(), "trainable": self.flag()}


def convolution(dice, kind):
    rank = 1 if "1D" in kind else 2
    options = dice.weighted() | {"padding": dice.choice(["valid", "same", *["causal"] * (kind == "Conv1D")])}
    # Keras's depthwise layers want one stride for both axes.
    depthwise = kind.startswith(("Separable", "Depthwise"))
    if dice.flag():
        options["strides"] = dice.randint(1, 3) if depthwise else dice.sizes(rank, 1, 3)
    else:
        options["dilation_rate"] = dice.sizes(rank, 1, 2)
    if depthwise:
        options["depth_multiplier"] = dice.randint(1, 2)
    filters = [] if kind.startswith("Depthwise") else [dice.randint(2, 4)]
    return getattr(e, kind)(*filters, dice.sizes(rank, 1, 4), **options)


def pooling(dice, kind):
    rank = 1 if "1D" in kind else 2
    if kind.startswith("Global"):
        return getattr(e, kind)(keepdims=dice.flag())
    strides = dice.choice([None, dice.sizes(rank, 1, 3)])
    return getattr(e, kind)(dice.sizes(rank, 1, 4), strides, dice.choice(["valid", "same"]))


def recurrent(dice, kind):
    options = dice.weighted() | {"activation": dice.choice(["tanh", "relu"]), "return_sequences": dice.flag()}
    return getattr(e, kind)(
        dice.randint(2, 4), **options, **({"reset_after": dice.flag()} if kind == "GRU" else {})
    )


def bidirectional(dice, kind):
    inner = recurrent(dice, dice.choice(["SimpleRNN", "GRU", "LSTM"]))
    return e.Bidirectional(
        inner, dice.choice(["concat", "sum", "mul", "ave"]), trainable=inner.trainable or dice.flag()
    )


def normalization(dice, kind):
    options = {"center": dice.flag(), "scale": dice.flag(), "trainable": dice.flag()}
    return getattr(e, kind)(epsilon=dice.choice([1e-3, 0.1]), **options)


def plain(dice, kind):
    return getattr(e, kind)()


def dense(dice, kind):
    penalty = dice.choice([None, e.L1(0.02), e.L2(), e.L1L2(0.01, 0.03)])
    return e.Dense(dice.randint(2, 5), kernel_regularizer=penalty, **dice.weighted())


WITH_BACKWARD = {
    "Dense": dense,
    "Activation": lambda dice, _: e.Activation(dice.weighted()["activation"]),
    "LeakyReLU": lambda dice, _: e.LeakyReLU(dice.choice([0.3, 0.01])),
    "Dropout": lambda dice, _: e.Dropout(dice.choice([0.2, 0.5])),
    "Reshape": lambda dice, _: e.Reshape(dice.choice([(-1,), (1, -1), (-1, 1, 1)])),
    **dict.fromkeys(["ReLU", "Softmax", "Flatten"], plain),
    **dict.fromkeys(["BatchNormalization", "LayerNormalization"], normalization),
}
MAKERS = {
    **WITH_BACKWARD,
    **{kind: convolution for kind in e.__all__ if "Conv" in kind},
    **{kind: pooling for kind in e.__all__ if "Pooling" in kind},
    **dict.fromkeys(["SimpleRNN", "GRU", "LSTM"], recurrent),
    "Bidirectional": bidirectional,
    "Embedding": lambda dice, _: e.Embedding(dice.randint(5, 9), dice.randint(1, 4), trainable=dice.flag()),
    "UpSampling2D": lambda dice, _: e.UpSampling2D(dice.sizes(2, 1, 3)),
    "ZeroPadding1D": lambda dice, _: e.ZeroPadding1D(dice.sizes(2, 0, 3)),
    "ZeroPadding2D": lambda dice, _: e.ZeroPadding2D(dice.choice([dice.sizes(2, 0, 3), ((1, 0), (2, 3))])),
}


def single_layer(dice, kind):
    """A network of one layer, on an input that suits it."""
    sequential = "1D" in kind or MAKERS[kind] in (recurrent, bidirectional)
    rank = 2 if "2D" in kind else 1 if sequential else dice.randint(0, 2)
    return e.Network(
        (*(dice.randint(7, 10) for _ in range(rank)), dice.randint(2, 3)), [MAKERS[kind](dice, kind)]
    )


def stack(dice, shape, kinds, depth):
    """Random layers, each one kept if it can follow those before."""
    layers = []
    while len(layers) < depth:
        kind = dice.choice(kinds)
        try:
            layers = e.Network(shape, [*layers, MAKERS[kind](dice, kind)]).layers
        except e.ShapeError:
            continue
    return e.Network(shape, layers)


def scrambled(network, seed):
    """Built with no weight left at 0 or 1, where a mistake could hide."""
    numbers = np.random.RandomState(seed)
    for layer in network.build(numbers).layers:
        for name, values in layer.weights.items():
            values[...] = numbers.uniform(0.5 if name == "moving_variance" else -0.6, 0.7, values.shape)
    return network
