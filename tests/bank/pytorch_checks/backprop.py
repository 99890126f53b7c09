import re
from itertools import pairwise

from tests.real_torch import torch


def shapes(question):
    widths, prompts = question.given["n"], {part.name: part for part in question.parts}
    layers = [torch.nn.Linear(*pair) for pair in pairwise(widths)]
    activations, sums = [torch.randn(question.given["batch"], widths[0], requires_grad=True)], []
    for layer in layers:
        sums.append(layer(activations[-1]))
        activations.append(sums[-1].tanh())
    for tensor in sums:
        tensor.retain_grad()
    activations[-1].mean().backward()

    def named_in(name):
        return int(re.search(r"_(\d)", prompts[name].prompt)[1]) - 1

    # Each option, worked out for the first layer.
    factors = {r"\Delta_l": sums[0].grad, "W_l": layers[0].weight, "A_{l-1}": activations[0]}

    def gives_input_gradient(option):
        left, right = (
            factors[name.removesuffix(r"^\top")].T if name.endswith("top") else factors[name]
            for name in option.strip("$").split()
        )
        fits = left.shape[1] == len(right) and (len(left), right.shape[1]) == activations[0].shape
        return fits and torch.allclose(left @ right, activations[0].grad, atol=1e-9)

    (product,) = filter(gives_input_gradient, prompts["product"].options)
    return {
        "kernel": layers[named_in("kernel")].weight.shape,
        "dz": sums[named_in("dz")].grad.shape,
        "dw": layers[named_in("dw")].weight.grad.shape,
        "db": layers[named_in("db")].bias.grad.shape,
        "product": product,
    }
