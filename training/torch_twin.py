"""One of the engine's networks in PyTorch, which trains it faster, and the way back to the engine's weights."""

import torch
from torch import nn
from torch.nn import functional

from quizprop import engine


class Hidden(nn.Module):
    """A convolution or a dense layer, with batch normalization and a ReLU."""

    def __init__(self, layer, shape):
        super().__init__()
        self.is_dense = isinstance(layer, engine.Dense)
        if self.is_dense:  # a convolution over all of its input, which needs no flattening
            self.linear = nn.Conv2d(shape[2], layer.units, shape[:2], bias=False)
        else:
            self.linear = nn.Conv2d(shape[2], layer.filters, layer.window, layer.steps, bias=False)
        self.norm = nn.BatchNorm2d(self.linear.out_channels, momentum=0.02)
        self.padding = [0, 0, 0, 0]
        if not self.is_dense and layer.padding == "same":
            for axis in (0, 1):
                zeros = layer.window[axis] - 1 - (shape[axis] - 1) % layer.steps[axis]
                # As in Keras, an odd zero goes after. PyTorch lists the last axis first.
                self.padding[2 - 2 * axis : 4 - 2 * axis] = zeros // 2, zeros - zeros // 2
        if len(set(self.padding)) == 1:  # which saves a copy
            self.linear.padding, self.padding = tuple(self.padding[:2]), None

    def forward(self, values):
        values = functional.pad(values, self.padding) if self.padding else values
        return self.norm(self.linear(values)).relu_()

    def folded(self):
        """Return the engine's kernel and bias, with the normalization folded in."""
        scale = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        kernel = self.linear.weight.permute(2, 3, 1, 0) * scale
        return kernel.flatten(
            0, 2
        ) if self.is_dense else kernel, self.norm.bias - self.norm.running_mean * scale


class Twin(nn.Sequential):
    """Takes views with their channels first, and gives logits."""

    def __init__(self, network):
        hidden, values = [], torch.zeros(2, network.input_shape[2], *network.input_shape[:2])
        for layer in network.layers[:-1]:
            if not isinstance(layer, engine.Flatten):
                hidden.append(Hidden(layer, tuple(values.permute(0, 2, 3, 1).shape[1:])))
                values = hidden[-1](values)
        super().__init__(*hidden, nn.Flatten(), nn.Linear(values.shape[1], network.output_shape[0]))
        self.to(memory_format=torch.channels_last)

    def engine_weights(self):
        """Return the weights as arrays, in the order of the engine's `set_weights`."""
        *hidden, _, last = self
        weights = [*(one for layer in hidden for one in layer.folded()), last.weight.T, last.bias]
        return [one.detach().contiguous().numpy() for one in weights]


class Muon(torch.optim.Optimizer):
    """Momentum whose steps are made orthogonal. PyTorch's own takes no kernels, and is slow on a CPU."""

    def __init__(self, kernels, lr, weight_decay):
        super().__init__(kernels, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self):
        (group,) = self.param_groups
        for kernel in group["params"]:
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel))
            momentum.lerp_(kernel.grad, 0.08)
            step = kernel.grad.lerp(momentum, 0.92).flatten(1)
            step /= step.norm() + 1e-12
            for _ in range(4):  # Newton-Schulz, which takes every singular value to about 1
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            kernel.mul_(1 - group["lr"] * group["weight_decay"]).sub_(step.view_as(kernel), alpha=group["lr"])
