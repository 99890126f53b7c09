"""`torch.nn.functional` on sample arrays: activations, pooling, normalization and attention."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from quizprop.answers.pytorch.arguments import per_axis
from quizprop.answers.pytorch.arithmetic import erf, floats, log_softmax, matmul, norm, sigmoid, softmax
from quizprop.answers.pytorch.shapes import transpose, whole_numbers
from quizprop.answers.pytorch.tensor import bounded, each, held
from quizprop.locale import message
from quizprop.source.blanks.samples import Draw
from quizprop.source.values import CannotFollow


def unsuited(input: Any) -> ValueError:
    return ValueError(message("the layer cannot take an input of shape {shape}.", shape=str(input.shape)))


def linear(input: Any, weight: Any, bias: Any = None) -> Any:
    if input.shape[-1:] != weight.shape[-1:]:
        raise unsuited(input)
    product = matmul(input, held(weight).T)
    return product if bias is None else product + bias


def windows(input: Any, rank: int, kernel: Any, stride: Any, padding: Any, dilation: Any, fill: float) -> Any:
    """Give each place of a sliding window its entries, in `rank` further axes."""
    if input.ndim not in (rank + 1, rank + 2):
        raise unsuited(input)
    kernel, stride, padding, dilation = (per_axis(one, rank) for one in (kernel, stride, padding, dilation))
    bounded(
        *input.shape[:-rank],
        *(size + 2 * pad for size, pad in zip(input.shape[-rank:], padding, strict=True)),
    )
    padded = np.pad(
        held(input), [(0, 0)] * (input.ndim - rank) + [(n, n) for n in padding], constant_values=fill
    )
    spans = [(size - 1) * step + 1 for size, step in zip(kernel, dilation, strict=True)]
    found: Any = sliding_window_view(padded, spans, tuple(range(-rank, 0)))
    found = found[(..., *(slice(None, None, step) for step in (*stride, *dilation)))]
    bounded(found.size // 4)
    return found


def _pool(rank: int, input: Any, kernel: Any, stride: Any, padding: Any, dilation: Any, is_max: bool) -> Any:
    if any(2 * pad > size for pad, size in zip(per_axis(padding, rank), per_axis(kernel, rank), strict=True)):
        raise ValueError
    found = windows(
        floats(input), rank, kernel, stride or kernel, padding, dilation, -np.inf if is_max else 0
    )
    return (found.max if is_max else found.mean)(tuple(range(-rank, 0)))


def _max_pool(
    rank: int,
    input: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: Any = False,
    return_indices: Any = False,
) -> Any:
    if ceil_mode or return_indices:
        raise CannotFollow
    return _pool(rank, input, kernel_size, stride, padding, dilation, is_max=True)


def _avg_pool(
    rank: int,
    input: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: Any = False,
    count_include_pad: Any = True,
    divisor_override: Any = None,
) -> Any:
    if ceil_mode or divisor_override or not count_include_pad:
        raise CannotFollow
    return _pool(rank, input, kernel_size, stride, padding, 1, is_max=False)


def _adaptive(rank: int, function: Any, input: Any, output_size: Any, return_indices: Any = False) -> Any:
    if input.ndim not in (rank + 1, rank + 2):
        raise unsuited(input)
    if return_indices or (isinstance(output_size, tuple | list) and None in output_size):
        raise CannotFollow
    if max(counts := per_axis(output_size, rank)) > 32:
        raise CannotFollow
    bounded(*input.shape[:-rank], *counts)
    for axis, count in zip(range(-rank, 0), counts, strict=True):
        size = held(input).shape[axis]
        spans = [range(n * size // count, -(-(n + 1) * size // count)) for n in range(count)]
        input = np.stack([function(np.take(input, span, axis), axis) for span in spans], axis)
    return input


def _pad(input: Any, pad: Any, mode: Any = "constant", value: Any = None) -> Any:
    """Pad with a constant. The sizes come in pairs, from the last axis backwards."""
    if not isinstance(pad, tuple | list) or len(pad) % 2 or len(pad) > 2 * input.ndim:
        raise ValueError
    if mode != "constant" or min(whole_numbers(pad), default=0) < 0:
        raise CannotFollow
    pairs = [(0, 0)] * (input.ndim - len(pad) // 2) + list(zip(pad[-2::-2], pad[::-2], strict=True))
    bounded(*(size + sum(pair) for size, pair in zip(input.shape, pairs, strict=True)))
    return np.pad(held(input), pairs, constant_values=value or 0)


def _interpolate(
    input: Any,
    size: Any = None,
    scale_factor: Any = None,
    mode: Any = "nearest",
    align_corners: Any = None,
    recompute_scale_factor: Any = None,
    antialias: Any = False,
) -> Any:
    if input.ndim not in (3, 4, 5) or (size is None) == (scale_factor is None):
        raise ValueError
    if (
        mode != "nearest"
        or align_corners is not None
        or antialias
        or scale_factor not in (None, 1, 2, 3, 4, 8)
    ):
        raise CannotFollow
    old = input.shape[2:]
    new = per_axis(size, len(old)) if scale_factor is None else [int(scale_factor) * length for length in old]
    bounded(*input.shape[:2], *new)
    places = (np.arange(count) * length // count for length, count in zip(old, new, strict=True))
    return np.ascontiguousarray(floats(held(input))[(..., *np.ix_(*places))])


def standardized(input: Any, axes: tuple[int, ...], eps: float) -> Any:
    return (input - floats(held(input)).mean(axes, keepdims=True)) / np.sqrt(
        input.var(axes, keepdims=True) + eps
    )


def layer_norm(
    input: Any, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: Any = 1e-5
) -> Any:
    if isinstance(normalized_shape, int) or input.shape[-len(normalized_shape) :] != tuple(normalized_shape):
        raise unsuited(input)
    found = standardized(input, tuple(range(-len(normalized_shape), 0)), eps)
    return found * (1 if weight is None else weight) + (0 if bias is None else bias)


def _dropout(
    whole_axes: int, draw: Draw, input: Any, p: Any = 0.5, training: Any = True, inplace: Any = False
) -> Any:
    """Drop entries, or whole channels where the last `whole_axes` axes share one draw."""
    if not 0 <= p <= 1 or not isinstance(training, bool):
        raise ValueError
    if not training:
        return input
    shape = (*input.shape[: input.ndim - whole_axes], *[1] * whole_axes)
    return each(lambda x, u: x * (u >= p) / ((1 - p) or 1), floats(input), draw(shape, lambda u: u))


def _softmax(function: Any, input: Any, dim: Any = None, _stacklevel: Any = 3) -> Any:
    return function(input, int(input.ndim not in (0, 1, 3)) if dim is None else dim)


def _gelu(input: Any, *, approximate: Any = "none") -> Any:
    curves: dict[str, Callable[[Any], Any]] = {
        "none": lambda x: erf(x / math.sqrt(2)),
        "tanh": lambda x: np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)),
    }
    curve = curves[approximate]
    return each(lambda x: x * (1 + curve(x)) / 2, floats(input))


def _elu(x: Any, alpha: float) -> Any:
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0)))


def one_hot(input: Any, num_classes: Any = -1) -> Any:
    if num_classes == -1:
        raise CannotFollow  # the data decides
    if input.dtype.kind != "i" or type(num_classes) is not int or held(input).max() >= num_classes:
        raise ValueError
    bounded(input.size, num_classes)
    return 1 * (input[..., None] == np.arange(num_classes))


def _cosine_similarity(x1: Any, x2: Any, dim: Any = 1, eps: Any = 1e-8) -> Any:
    bounded(*np.broadcast_shapes(x1.shape, x2.shape))
    x1, x2 = np.broadcast_arrays(held(x1), held(x2))
    return (_normalize(x1, 2, dim, eps) * _normalize(x2, 2, dim, eps)).sum(dim)


def _normalize(input: Any, p: Any = 2.0, dim: Any = 1, eps: Any = 1e-12) -> Any:
    return input / np.maximum(norm(input, p, dim, True), eps)


def _attention(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    dropout_p: Any = 0.0,
    is_causal: Any = False,
    *,
    scale: Any = None,
) -> Any:
    if dropout_p or (is_causal and attn_mask is not None):
        raise CannotFollow
    scores = matmul(query, transpose(key, -2, -1)) * (query.shape[-1] ** -0.5 if scale is None else scale)
    mask = np.tri(*scores.shape[-2:]) > 0 if is_causal else attn_mask
    if mask is not None:
        scores = each(np.add, scores, np.where(mask, 0, -np.inf) if held(mask).dtype == bool else mask)
    return matmul(softmax(scores, -1), value)


def _activation(function: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda input, inplace=False: each(function, input)


FUNCTIONAL: dict[str, Callable[..., Any]] = {
    "relu": _activation(lambda x: np.maximum(x, 0)),
    "relu6": _activation(lambda x: np.clip(x, 0, 6)),
    "selu": _activation(lambda x: 1.0507009873554805 * _elu(x, 1.6732632423543772)),
    "silu": _activation(lambda x: x * sigmoid(x)),
    "mish": _activation(lambda x: x * np.tanh(np.logaddexp(0, x))),
    "hardsigmoid": _activation(lambda x: np.clip(x / 6 + 0.5, 0, 1)),
    "hardswish": _activation(lambda x: x * np.clip(x / 6 + 0.5, 0, 1)),
    "leaky_relu": lambda input, negative_slope=0.01, inplace=False: each(
        lambda x: np.where(x > 0, x, negative_slope * x), input
    ),
    "elu": lambda input, alpha=1.0, inplace=False: each(lambda x: _elu(x, alpha), input),
    "gelu": _gelu,
    "sigmoid": lambda input: each(sigmoid, input),
    "tanh": lambda input: each(np.tanh, input),
    "logsigmoid": lambda input: each(lambda x: -np.logaddexp(0, -x), input),
    "softsign": lambda input: each(lambda x: x / (1 + abs(x)), input),
    "softplus": lambda input, beta=1.0, threshold=20.0: each(
        lambda x: np.where(beta * x > threshold, x, np.logaddexp(0, beta * x) / beta), input
    ),
    "softmax": partial(_softmax, softmax),
    "log_softmax": partial(_softmax, log_softmax),
    "pad": _pad,
    "interpolate": _interpolate,
    "linear": linear,
    "layer_norm": layer_norm,
    "normalize": _normalize,
    "one_hot": one_hot,
    "cosine_similarity": _cosine_similarity,
    "scaled_dot_product_attention": _attention,
    **{f"max_pool{rank}d": partial(_max_pool, rank) for rank in (1, 2, 3)},
    **{f"avg_pool{rank}d": partial(_avg_pool, rank) for rank in (1, 2, 3)},
    **{f"adaptive_avg_pool{rank}d": partial(_adaptive, rank, np.mean) for rank in (1, 2, 3)},
    **{f"adaptive_max_pool{rank}d": partial(_adaptive, rank, np.max) for rank in (1, 2, 3)},
}
DROPOUTS: dict[str, Callable[..., Any]] = {
    "dropout": partial(_dropout, 0),
    **{f"dropout{rank}d": partial(_dropout, rank) for rank in (1, 2, 3)},
}
