"""Writes a model's parameters as code: a flat class that has the same counts, and no `forward`."""

import keyword
import re
from contextlib import suppress
from typing import Any

import numpy as np

from quizprop.answers.pytorch.reader.layers import SIGNATURES, inner_layers, parameter_shapes
from quizprop.answers.pytorch.reader.objects import Module, Parameter, dotted
from quizprop.engine.printing import wrapped
from quizprop.source.scripts.refusals import NotUnderstood
from quizprop.source.values import words

# What `nn.Module` already uses, and so cannot name a layer.
_TAKEN = words(
    "to type train eval apply forward modules children parameters buffers training half float double cpu"
)
_NOT_SHOWN = words("device dtype inplace _freeze _weight")


def parts_of(model: Module) -> list[tuple[str, Module | Parameter]]:
    """List by dotted name what gets a row in a table: each layer, and each parameter that is in no layer."""
    found: list[tuple[str, Module | Parameter]] = []
    in_layers: set[Module] = set()
    for path, module in model.named_modules():
        if module in in_layers:
            continue
        if module.is_layer or (module.of and not module.members()):
            found.append((path or "model", module))
            in_layers.update(one for _, one in module.named_modules())
        else:
            found += [(dotted(path, name), one) for name, one in module.own_parameters()]
    return found


def flat_parts(model: Module) -> dict[str, Module | Parameter]:
    """Return the parts that have parameters, under names that can be attributes of one class.

    A layer that is no longer as its class made it is given as its parameters.
    """
    parts: dict[str, Module | Parameter] = {}
    for path, part in parts_of(model):
        pieces: list[tuple[str, Any]] = [("", part)]
        if isinstance(part, Module) and not (part.named_parameters() and _is_as_made(part)):
            pieces = part.named_parameters()
        for own, piece in pieces:
            name = re.sub(r"^(?=\d)", "layer_", re.sub(r"\W", "_", dotted(path, own), flags=re.ASCII))
            while name in parts or name in _TAKEN or keyword.iskeyword(name):
                name += "_"
            if piece not in parts.values():
                parts[name] = piece
    # As PyTorch lists them: a module's own parameters come before those of its layers.
    return dict(sorted(parts.items(), key=lambda pair: isinstance(pair[1], Module)))


def listing_code(model: Module) -> str:
    """Write source that builds, as `model`, the same parameters: as many, as shared and as frozen."""
    lines: list[str] = []
    names: dict[Parameter, str] = {}
    for name, part in flat_parts(model).items():
        opening = f"        self.{name} = nn."
        if isinstance(part, Parameter):
            names[part] = f"self.{name}"
            frozen = [] if part.requires_grad else ["requires_grad=False"]
            sizes = ", ".join(map(str, part.shape or ())) or "()"
            lines.append(wrapped(f"{opening}Parameter(", [f"torch.zeros({sizes})", *frozen], ")"))
            continue
        held = part.named_parameters()
        is_frozen = not any(one.requires_grad for _, one in held)
        lines.append(
            wrapped(
                f"{opening}{part.kind}(",
                shown_arguments(part),
                ").requires_grad_(False)" if is_frozen else ")",
            )
        )
        for own, one in held:
            path = f"self.{name}.{own}"
            if names.setdefault(one, path) != path:
                lines.append(f"        {path} = {names[one]}")
            elif not (one.requires_grad or is_frozen):
                lines.append(f"        {path}.requires_grad = False")
    opening = "class Model(nn.Module):\n    def __init__(self):\n        super().__init__()"
    return "\n".join([opening, *lines, "", "model = Model()"])


def shown_arguments(layer: Module) -> list[str]:
    """Write a layer's arguments as source, but for its defaults and those that are not known."""
    signature, shown = SIGNATURES[layer.kind], []
    is_in_order = True
    for name in [*signature.positional, *sorted(signature.names - {*signature.positional})]:
        value = plain(layer.arguments[name])
        is_optional = name in signature.defaults
        if value is ... or name in _NOT_SHOWN or (is_optional and value == signature.defaults[name]):
            is_in_order = False
        else:
            is_in_order &= not is_optional and name != "kernel_size"
            shown.append(repr(value) if is_in_order else f"{name}={value!r}")
    return shown


def plain(value: Any) -> Any:
    """Return an argument as numbers, strings and tuples, or `...` if it is anything else."""
    if isinstance(value, tuple | list) and len(value) < 9:
        items = tuple(... if isinstance(one, tuple | list) else plain(one) for one in value)
        return ... if ... in items else items
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, int | float | str | None) else ...


def _is_as_made(layer: Module) -> bool:
    """Tell whether calling a layer's class with its arguments would give parameters of the same shapes."""
    if layer.kind.startswith("Lazy"):
        return True
    with suppress(NotUnderstood):
        wanted = {name: shape for name, shape in parameter_shapes(layer).items() if shape}
        children = dict(layer.named_children())
        return (
            wanted == {name: one.shape for name, one in layer.own_parameters()}
            and bool(wanted)
            and {name: (one.kind, one.arguments) for name, one in children.items()}
            == {
                name: (kind, SIGNATURES[kind].defaults | arguments)
                for name, (kind, arguments) in inner_layers(layer).items()
            }
            and all(map(_is_as_made, children.values()))
        )
    return False
