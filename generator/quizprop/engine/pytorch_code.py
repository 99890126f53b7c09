"""A network as PyTorch code: an `nn.Sequential` where that can hold it, and else a class."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from quizprop.engine.initializers import FIXED, Constant, Initializer, RandomNormal
from quizprop.engine.layers.base import KernelLayer, Layer
from quizprop.engine.layers.recurrent import LSTM, Bidirectional, Recurrent
from quizprop.engine.layers.tokens import MultiHeadAttention
from quizprop.engine.printing import WIDEST_LINE, open_batch, wrapped
from quizprop.engine.pytorch_modules import Module, activation_after, modules
from quizprop.engine.rows import Row
from quizprop.engine.values import Shape
from quizprop.frameworks import PYTORCH

_FROZEN = ".requires_grad_(False)"
_SCHEMES = {
    "glorot": "xavier_{}_({})",
    "he": "kaiming_{}_({})",
    "lecun": "kaiming_{}_({}, nonlinearity='linear')",
}


def model_code(shape: Shape, layers: Sequence[Layer], rows: Sequence[Row], lazy: bool) -> str:
    """Write the source that builds these layers as `model`. If `lazy`, it does not tell a flattened size."""
    calls = [modules(layer, row) for layer, row in zip(layers, rows, strict=True)]
    if lazy:
        _hide_flat_sizes(calls, rows)
    needs_forward = any(
        isinstance(layer, Recurrent | Bidirectional | MultiHeadAttention) for layer in layers
    ) or any(before.gives_first != row.takes_first for before, row in pairwise(rows))
    lines = (_class if needs_forward else _sequential)(layers, rows, calls)
    return "\n".join([f"# input: {open_batch(shape, PYTORCH)}", *lines])


def _hide_flat_sizes(calls: list[list[Module]], rows: Sequence[Row]) -> None:
    """From each Flatten to the next Linear, leave it to the modules to find their number of inputs."""
    is_flat = False
    for index, row in enumerate(rows):
        if is_flat and row.type_name in ("Linear", "BatchNorm1d"):
            [module] = calls[index]
            # It has no weights before its first batch, so PyTorch could neither freeze nor initialize them.
            calls[index] = [Module(f"Lazy{module.name}", module.arguments[1:])]
        is_flat = row.kind == "Flatten" or (is_flat and row.kind != "Dense")


def _sequential(layers: Sequence[Layer], rows: Sequence[Row], calls: list[list[Module]]) -> list[str]:
    """Write a line for each layer, with its activation and, since a question may ask for it, its name."""
    entries, starts, place = [], list[str](), 0
    for layer, row, own in zip(layers, rows, calls, strict=True):
        own = [*own, *filter(None, [activation_after(layer, row)])]
        if weighted := [index for index, module in enumerate(own) if module.has_weights]:
            starts += _initializers(layer, f"model[{place + weighted[0]}]")
        place += len(own)
        room = len(f"  # {row.name}")
        pieces = [wrapped(f"    nn.{one.name}(", one.arguments, f"){_frozen(one, row)},") for one in own]
        joined = "    " + " ".join(map(str.strip, pieces))
        entries.append(joined if len(joined) + room <= WIDEST_LINE else "\n".join(pieces))
    split = [entry.partition("\n") for entry in entries]
    column = max((len(head) for head, _, _ in split if len(head) <= WIDEST_LINE * 3 // 4), default=0)
    lines = [
        f"{head:<{column}}  # {row.name}{newline}{rest}"
        for (head, newline, rest), row in zip(split, rows, strict=True)
    ]
    return ["model = nn.Sequential(", *lines, ")", *starts]


def _class(layers: Sequence[Layer], rows: Sequence[Row], calls: list[list[Module]]) -> list[str]:
    attributes, steps, starts = [], list[str](), list[str]()
    for index, (layer, row, own) in enumerate(zip(layers, rows, calls, strict=True)):
        name = re.sub(r"\W|^(?=\d)", "_", row.name)
        if len(own) == 1:
            opening = f"        self.{name} = nn.{own[0].name}("
            attributes.append(wrapped(opening, own[0].arguments, f"){_frozen(own[0], row)}"))
        else:
            inner = [
                wrapped(f"{' ' * 12}nn.{one.name}(", one.arguments, f"){_frozen(one, row)},") for one in own
            ]
            attributes += [f"        self.{name} = nn.Sequential(", *inner, "        )"]
        if index and rows[index - 1].gives_first != row.takes_first:
            steps.append(_move_channels(row))
        steps += _steps(layer, row, f"self.{name}")
        if any(module.has_weights for module in own):
            starts += _initializers(layer, f"model.{name}" + ("[-1]" if len(own) > 1 else ""))
    return [
        "class Model(nn.Module):",
        "    def __init__(self):",
        "        super().__init__()",
        *attributes,
        "",
        "    def forward(self, x):",
        *(f"        {step}" for step in steps),
        "        return x",
        "",
        "model = Model()",
        *starts,
    ]


def _frozen(module: Module, row: Row) -> str:
    return _FROZEN if module.has_weights and row.non_trainable else ""


def _move_channels(row: Row) -> str:
    if len(row.input_shape) == 2:
        return "x = x.transpose(1, 2)"
    return "x = x.movedim(-1, 1)" if row.takes_first else "x = x.movedim(1, -1)"


def _steps(layer: Layer, row: Row, attribute: str) -> list[str]:
    """Write the lines of `forward` that pass x through one layer."""
    cell = layer.layer if isinstance(layer, Bidirectional) else layer
    if isinstance(layer, MultiHeadAttention):
        return [f"x, _ = {attribute}(x, x, x)"]
    if not isinstance(cell, Recurrent):
        activation = activation_after(layer, row)
        return [f"x = {_applied(activation, f'{attribute}(x)') if activation else f'{attribute}(x)'}"]
    if cell.return_sequences:
        return [f"x, _ = {attribute}(x)"]
    if cell is layer:
        return [f"x, _ = {attribute}(x)", "x = x[:, -1]"]
    states = "(h, _)" if isinstance(cell, LSTM) else "h"
    return [f"_, {states} = {attribute}(x)", "x = torch.cat([h[0], h[1]], dim=1)"]


def _applied(activation: Module, to: str) -> str:
    function = "leaky_relu" if activation.name == "LeakyReLU" else activation.name.lower()
    return f"F.{function}({', '.join([to, *activation.arguments])})"


def _initializers(layer: Layer, module: str) -> Iterator[str]:
    """Write a call of `nn.init` for each weight of a layer that does not start as PyTorch's does."""
    if isinstance(layer, KernelLayer):
        chosen = {"weight": layer.kernel_initializer}
        chosen |= {"bias": layer.bias_initializer} if vars(layer)["use_bias"] else {}
        for weight, initializer in chosen.items():
            if initializer != "fan_in_uniform":
                yield f"nn.init.{_initializer(initializer, f'{module}.{weight}')}"


def _initializer(initializer: Initializer, weight: str) -> str:
    if initializer in ("zeros", "ones", "orthogonal"):
        return f"{initializer}_({weight})"
    drawn = FIXED.get(initializer, initializer) if isinstance(initializer, str) else initializer
    if isinstance(drawn, str):
        scheme, _, form = drawn.partition("_")
        return _SCHEMES[scheme].format(form, weight)
    if isinstance(drawn, Constant):
        return f"constant_({weight}, {drawn.value})"
    if isinstance(drawn, RandomNormal):
        return f"normal_({weight}, mean={drawn.mean}, std={drawn.stddev})"
    return f"uniform_({weight}, {drawn.minval}, {drawn.maxval})"
