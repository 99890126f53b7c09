import re

import pytest

from tests.bank.pytorch_checks.printed import NAMES, tensor, value_in
from tests.real_torch import torch

nn = torch.nn


def holding(layer, **values):
    """The layer in double precision, with these parameters and buffers, and no gradients."""
    layer.double().requires_grad_(False)
    for name, value in values.items():
        getattr(layer, name).copy_(tensor(value))
    return layer


def column(values):
    return tensor(values)[:, None]


def batch_norm_forward(question):
    given = question.given
    z = column(given["z"])

    def output(gamma, beta):
        return holding(nn.BatchNorm1d(1, eps=given["eps"]), weight=gamma, bias=beta)(z)[:, 0]

    z_norm = output(1, 0)
    return {
        "mu": z.mean(),
        "var": ((z.max() - z.min()) / (z_norm.max() - z_norm.min())) ** 2 - given["eps"],
        "z_norm": z_norm,
        "out": output(given["gamma"], given["beta"]),
    }


def moving_average(question):
    given, expected = question.given, {}
    layer = holding(nn.BatchNorm1d(1, momentum=given["momentum"]))
    if given["start"] != [0, 1]:  # PyTorch's own
        holding(layer, running_mean=given["start"][0], running_var=given["start"][1])
    steps = column(range(given["size"]))
    standard = (steps - steps.mean()) / steps.std(correction=0)
    for name, (mean, variance) in zip(["first", "second", "third"], given["batches"], strict=True):
        layer(mean + variance**0.5 * standard)
        expected[name] = [layer.running_mean.item(), layer.running_var.item()]
    # Batches with no variance leave only what remains of the starting 1.
    layer.reset_running_stats()
    for _ in range(given["updates"]):
        layer(0 * standard)
    return expected | {"left": 100 * layer.running_var.item()}


def inference(question):
    given = question.given

    def output(z, gamma, beta):
        stored = {"running_mean": given["moving_mean"], "running_var": given["moving_var"]}
        layer = holding(nn.BatchNorm1d(1, eps=given["eps"]), weight=gamma, bias=beta, **stored)
        return layer.eval()(column(z))[:, 0]

    at_0, at_1 = output([0, 1], given["gamma"], given["beta"])
    return {
        "z_norm": output(given["z"], 1, 0),
        "out": output(given["z"], given["gamma"], given["beta"]),
        "slope": at_1 - at_0,
        "offset": at_0,
    }


def batch_vs_layer(question):
    given = question.given
    z, row = tensor(given["z"]), given["row"] - 1
    batch, layer = (
        holding(eval(code, dict(NAMES)), weight=given["gamma"], bias=given["beta"])
        for code in re.findall(r"`(nn\..*?)`", question.text)
    )
    with pytest.raises(ValueError):
        batch(z[[row]])
    alone = batch(z[[row, row]])[0]
    other = z.clone()
    other[row - 1] += 10 * torch.arange(1, len(z) + 1)
    batch.momentum = 1  # so that it stores the last batch's means
    assert not torch.allclose(batch(other)[row], batch(z)[row])
    assert torch.allclose(layer(other)[row], layer(z)[row])
    # A huge epsilon swamps the variance, which leaves the deviations from the mean to be read off.
    deviations = 1e6 * holding(nn.LayerNorm(len(z), eps=1e12))(z)
    return {
        "batch_means": batch.running_mean,
        "layer_means": (z - deviations)[:, 0],
        "alone": alone,
        "affected": "Only those of batch normalization",
    }


def layer_norm_forward(question):
    given = question.given
    z = tensor(given["z"])

    def output(gamma, beta):
        layer = holding(value_in(question.text), weight=gamma, bias=beta)
        layer.eps = given["eps"]
        return layer(z)[0]

    return {
        "mu": z[0].mean(),
        "var": z[0].var(correction=0),
        "z_norm": output(1, 0),
        "out": output(given["gamma"], given["beta"]),
    }
