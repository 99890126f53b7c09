"""The losses of `torch.nn.functional`, on sample arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from quizprop.answers.pytorch.arithmetic import floats, log_softmax
from quizprop.answers.pytorch.tensor import each, held
from quizprop.locale import message
from quizprop.source.arrays import is_array
from quizprop.source.values import CannotFollow


def _reduced(losses: Any, reduction: Any, *legacy: Any) -> Any:
    if any(one is not None for one in legacy):
        raise CannotFollow
    return {"mean": np.mean, "sum": np.sum, "none": np.asarray}[reduction](held(losses))  # type: ignore[operator]


def _mismatch() -> ValueError:
    return ValueError(message("the loss cannot take these outputs and labels."))


def _nll_loss(
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Any = None,
    ignore_index: Any = -100,
    reduce: Any = None,
    reduction: Any = "mean",
) -> Any:
    axis = min(1, floats(held(input)).ndim - 1)
    if (
        not is_array(target)
        or target.dtype.kind != "i"
        or target.shape != input.shape[:axis] + input.shape[axis + 1 :]
    ):
        raise _mismatch()
    counts = held(target) != ignore_index
    if (counts & ((target < 0) | (target >= input.shape[axis]))).any():
        raise _mismatch()
    shares = counts * (1.0 if weight is None else weight[target * counts])
    losses = -shares * np.take_along_axis(input, np.expand_dims(target * counts, axis), axis).squeeze(axis)
    return _reduced(losses / (shares.mean() if reduction == "mean" else 1), reduction, size_average, reduce)


def _cross_entropy(
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Any = None,
    ignore_index: Any = -100,
    reduce: Any = None,
    reduction: Any = "mean",
    label_smoothing: Any = 0.0,
) -> Any:
    if input.dtype.kind != "f" or not input.ndim:
        raise _mismatch()
    logs = log_softmax(input, axis := min(1, input.ndim - 1))
    are_probabilities = is_array(target) and target.shape == input.shape
    if weight is not None and (label_smoothing or are_probabilities):
        raise CannotFollow
    smoothed = (1 - label_smoothing) * logs + label_smoothing * logs.mean(axis, keepdims=True)
    if are_probabilities:
        return _reduced(-(smoothed * floats(target)).sum(axis), reduction, size_average, reduce)
    return _nll_loss(smoothed, target, weight, size_average, ignore_index, reduce, reduction)


def _binary(log_yes: Any, log_no: Any, target: Any, weight: Any) -> Any:
    if not is_array(target) or target.shape != log_yes.shape or target.dtype.kind != "f":
        raise _mismatch()
    return each(np.multiply, -(target * log_yes + (1 - target) * log_no), 1 if weight is None else weight)


def _binary_cross_entropy(
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Any = None,
    reduce: Any = None,
    reduction: Any = "mean",
) -> Any:
    if ((held(input) < 0) | (input > 1)).any():
        raise _mismatch()
    log_yes, log_no = (np.maximum(np.log(share), -100) for share in (input, 1 - input))
    return _reduced(_binary(log_yes, log_no, target, weight), reduction, size_average, reduce)


def _with_logits(
    input: Any,
    target: Any,
    weight: Any = None,
    size_average: Any = None,
    reduce: Any = None,
    reduction: Any = "mean",
    pos_weight: Any = None,
) -> Any:
    log_yes = each(np.multiply, -np.logaddexp(0, -held(input)), 1 if pos_weight is None else pos_weight)
    return _reduced(
        _binary(held(log_yes), -np.logaddexp(0, input), target, weight), reduction, size_average, reduce
    )


def _gaps(input: Any, target: Any) -> Any:
    if not is_array(target):
        raise _mismatch()
    return abs(held(each(np.subtract, input, target)))


def _of_gaps(power: int) -> Callable[..., Any]:
    def loss(
        input: Any, target: Any, size_average: Any = None, reduce: Any = None, reduction: Any = "mean"
    ) -> Any:
        return _reduced(_gaps(input, target) ** power, reduction, size_average, reduce)

    return loss


def _huber(input: Any, target: Any, reduction: Any = "mean", delta: Any = 1.0) -> Any:
    gaps = _gaps(input, target)
    return _reduced(np.where(gaps < delta, gaps**2 / 2, delta * (gaps - delta / 2)), reduction)


def _smooth_l1(
    input: Any,
    target: Any,
    size_average: Any = None,
    reduce: Any = None,
    reduction: Any = "mean",
    beta: Any = 1.0,
) -> Any:
    losses = _huber(input, target, "none", beta) / beta if beta else _gaps(input, target)
    return _reduced(losses, reduction, size_average, reduce)


def _kl_div(
    input: Any,
    target: Any,
    size_average: Any = None,
    reduce: Any = None,
    reduction: Any = "mean",
    log_target: Any = False,
) -> Any:
    if not is_array(target):
        raise _mismatch()
    shares = np.exp(held(target)) if log_target else held(target)
    losses = each(lambda p, logs: np.where(p == 0, 0, p * (np.log(p) - logs)), shares, input)
    if reduction == "batchmean":
        return _reduced(losses, "sum", size_average, reduce) / input.shape[0]
    return _reduced(losses, reduction, size_average, reduce)


LOSS_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "cross_entropy": _cross_entropy,
    "nll_loss": _nll_loss,
    "binary_cross_entropy": _binary_cross_entropy,
    "binary_cross_entropy_with_logits": _with_logits,
    "mse_loss": _of_gaps(2),
    "l1_loss": _of_gaps(1),
    "kl_div": _kl_div,
    "huber_loss": _huber,
    "smooth_l1_loss": _smooth_l1,
}
