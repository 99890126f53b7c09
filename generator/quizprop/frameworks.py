"""Where Keras and PyTorch differ: one table, and which of its two columns is in force."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False, repr=False)
class Framework:
    """One framework's conventions. Tests hold each of them to the real library."""

    id: str
    name: str
    # Shapes
    batch: int | None  # the first axis of a shape in a question
    channels_first: bool
    outputs_first: bool  # a dense layer's weights are (out, in)
    pads_evenly: bool  # a strided 'same' adds the same on both sides, and average pooling counts it
    # Counts
    recurrent_biases: int  # for each unit of each block
    counts_statistics: bool  # batch normalization's moving mean and variance are parameters, and not buffers
    heads_share_width: bool  # an attention head's size is the width over the heads, and no argument
    # Batch normalization
    momentum_weighs_new: bool  # its `momentum` is the new batch's share of a moving average
    unbiased_moving_variance: bool  # the variance that it stores divides by n - 1
    freezes_statistics: bool  # a frozen layer uses its moving averages in training too
    # Training
    takes_logits: bool  # cross-entropy applies the softmax, so a classifier ends without one
    rate_in_velocity: bool  # momentum keeps v = βv - ηg, and not b = βb + g
    epsilon_in_root: bool  # AdaGrad and RMSprop divide by √(v + ε), and not by √v + ε
    corrects_epsilon: bool  # Adam adds ε to √v before the bias correction
    can_drop_last: bool  # an option leaves out an epoch's last, smaller batch
    truncates_normal: bool  # the normal initializers cut off their tails
    opens_forget_gate: bool  # an LSTM's forget gate starts with a bias of 1
    # By the engine's names
    defaults: Mapping[str, Mapping[str, Any]]
    layer_names: Mapping[str, str]

    @property
    def other(self) -> Framework:
        """The framework whose answer is a mistake in this one."""
        return KERAS if self is PYTORCH else PYTORCH

    def shape(self, channels_last: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return an image's or a sequence's shape in the order that a convolution takes."""
        return (*channels_last[-1:], *channels_last[:-1]) if self.channels_first else tuple(channels_last)

    def weight_shape(self, kernel: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return the shape in which a kernel of (*window, in, out) is stored."""
        return (*kernel[:-3:-1], *kernel[:-2]) if self.outputs_first else tuple(kernel)

    def layer_name(self, kind: str) -> str:
        """Return the name of the class that does the work of one of the engine's layers or activations."""
        return self.layer_names.get(kind, kind)

    def __repr__(self) -> str:
        return self.id.upper()

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return repr(self)  # a worker gets its own copy of the same constant


KERAS = Framework(
    id="keras",
    name="Keras",
    batch=None,
    channels_first=False,
    outputs_first=False,
    pads_evenly=False,
    recurrent_biases=1,
    counts_statistics=True,
    heads_share_width=False,
    momentum_weighs_new=False,
    unbiased_moving_variance=False,
    freezes_statistics=True,
    takes_logits=False,
    rate_in_velocity=True,
    epsilon_in_root=True,
    corrects_epsilon=True,
    can_drop_last=False,
    truncates_normal=True,
    opens_forget_gate=True,
    defaults={
        "kernel": {"kernel_initializer": "glorot_uniform", "bias_initializer": "zeros"},
        "recurrent": {"kernel": "glorot_uniform", "recurrent_kernel": "orthogonal", "bias": "zeros"},
        "embedding": {"embeddings": "uniform"},
        "normalization": {"epsilon": 1e-3, "momentum": 0.99},
        "leaky_relu": {"negative_slope": 0.3},
        "sgd": {"learning_rate": 0.01},
        "adagrad": {"learning_rate": 0.001, "initial_accumulator_value": 0.1, "epsilon": 1e-7},
        "rmsprop": {"learning_rate": 0.001, "rho": 0.9, "epsilon": 1e-7},
        "adam": {"learning_rate": 0.001, "epsilon": 1e-7},
    },
    layer_names={},
)
PYTORCH = Framework(
    id="pytorch",
    name="PyTorch",
    batch=25,  # no usual width or length, so that it is not mistaken for one
    channels_first=True,
    outputs_first=True,
    pads_evenly=True,
    recurrent_biases=2,
    counts_statistics=False,
    heads_share_width=True,
    momentum_weighs_new=True,
    unbiased_moving_variance=True,
    freezes_statistics=False,
    takes_logits=True,
    rate_in_velocity=False,
    epsilon_in_root=False,
    corrects_epsilon=False,
    can_drop_last=True,
    truncates_normal=False,
    opens_forget_gate=False,
    defaults={
        "kernel": dict.fromkeys(["kernel_initializer", "bias_initializer"], "fan_in_uniform"),
        "recurrent": dict.fromkeys(["kernel", "recurrent_kernel", "bias"], "fan_in_uniform"),
        "embedding": {"embeddings": "standard_normal"},
        "normalization": {"epsilon": 1e-5, "momentum": 0.9},  # which PyTorch writes as momentum=0.1
        "leaky_relu": {"negative_slope": 0.01},
        "sgd": {"learning_rate": 0.001},
        "adagrad": {"learning_rate": 0.01, "initial_accumulator_value": 0, "epsilon": 1e-10},
        "rmsprop": {"learning_rate": 0.01, "rho": 0.99, "epsilon": 1e-8},
        "adam": {"learning_rate": 0.001, "epsilon": 1e-8},
    },
    layer_names={
        **{name.lower(): name for name in ("Sigmoid", "Tanh", "ReLU", "ELU", "SELU", "GELU", "SiLU")},
        **{"linear": "Identity", "leaky_relu": "LeakyReLU", "swish": "SiLU"},
        **{"softplus": "Softplus", "softmax": "Softmax"},
        "Dense": "Linear",
        "BatchNormalization": "BatchNorm",
        "LayerNormalization": "LayerNorm",
        "SimpleRNN": "RNN",
        "MultiHeadAttention": "MultiheadAttention",
        "Reshape": "Unflatten",
        "UpSampling2D": "Upsample",
        "DepthwiseConv2D": "Conv2d",
        **{
            ours.format(f"{rank}D"): theirs.format(f"{rank}d")
            for rank in (1, 2)
            for ours, theirs in {
                "Conv{}": "Conv{}",
                "SeparableConv{}": "Conv{}",
                "Conv{}Transpose": "ConvTranspose{}",
                "MaxPooling{}": "MaxPool{}",
                "AveragePooling{}": "AvgPool{}",
                "GlobalMaxPooling{}": "AdaptiveMaxPool{}",
                "GlobalAveragePooling{}": "AdaptiveAvgPool{}",
                "ZeroPadding{}": "ZeroPad{}",
            }.items()
        },
    },
)
FRAMEWORKS = {framework.id: framework for framework in (KERAS, PYTORCH)}

_in_force = ContextVar("framework", default=KERAS)


def current() -> Framework:
    """Return the framework that new layers, networks and optimizers follow."""
    return _in_force.get()


@contextmanager
def using(framework: Framework) -> Iterator[None]:
    """Make what is created in the block follow this framework, for as long as it lives."""
    token = _in_force.set(framework)
    try:
        yield
    finally:
        _in_force.reset(token)
