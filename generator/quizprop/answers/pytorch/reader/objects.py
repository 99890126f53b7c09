"""PyTorch's tensors, parameters and modules, as far as counts and shapes need them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from quizprop.source.libraries import is_within
from quizprop.source.scripts.doubts import Sources, is_unknown, sources_of, unknown
from quizprop.source.scripts.objects import Instance, ScriptObject
from quizprop.source.values import Call, LibraryName, Unevaluated, words

Shape = tuple[int, ...]

SEQUENCES = ("Sequential", "ModuleList", "ParameterList")
DICTIONARIES = ("ModuleDict", "ParameterDict")

# What is made by these, or by these operators, is no module and no parameter.
_PLAIN_MAKERS = words("""
    math numpy pandas sklearn os time random json torchvision.transforms torchmetrics sub truediv floordiv mod pow
    eq ne lt le gt ge builtins.len builtins.int builtins.float builtins.str builtins.bool builtins.range builtins.open
""")


@dataclass(eq=False, repr=False)
class Tensor(ScriptObject):
    """A tensor, of which only the shape is followed. That is None if it is not known."""

    shape: Shape | None


@dataclass(eq=False, repr=False)
class Parameter(Tensor):
    """An `nn.Parameter`. `data` is what it was made from."""

    line: int
    requires_grad: bool = True
    data: Any = None


@dataclass(eq=False, repr=False)
class Module(Instance):
    """An `nn.Module`. `kind` is the class in `nn` that it is or inherits from, and `arguments` are that class's.

    Its `attributes` hold its parameters and the modules inside it, in the order in which they were registered.
    """

    kind: str = "Module"
    arguments: dict[str, Any] = field(default_factory=dict)
    buffers: dict[str, Shape | None] = field(default_factory=dict)
    problem: tuple[str, Any] | None = None  # why it cannot be counted, and the value that is to blame

    @property
    def type_name(self) -> str:
        return self.of.name if self.of else self.kind

    @property
    def is_layer(self) -> bool:
        """Whether it is one of PyTorch's own layers, and not a holder of others."""
        return self.kind not in ("Module", *SEQUENCES, *DICTIONARIES) and not self.kind.startswith(
            "Transformer"
        )

    def members(self) -> dict[str, Any]:
        """Return the modules and parameters directly inside it, by name. One may stand under several names."""
        return {name: one for name, one in self.attributes.items() if isinstance(one, Module | Parameter)}

    def named_children(self) -> list[tuple[str, "Module"]]:
        return _once((name, one) for name, one in self.attributes.items() if isinstance(one, Module))

    def named_modules(self) -> list[tuple[str, "Module"]]:
        """List itself and every module inside it, each once, under its dotted name."""
        found: dict[Module, str] = {}
        waiting = [("", self)]
        while waiting:
            name, module = waiting.pop()
            if module not in found:
                found[module] = name
                waiting += [(dotted(name, own), child) for own, child in module.named_children()[::-1]]
        return [(name, module) for module, name in found.items()]

    def own_parameters(self) -> list[tuple[str, Parameter]]:
        return _once((name, one) for name, one in self.attributes.items() if isinstance(one, Parameter))

    def named_parameters(self) -> list[tuple[str, Parameter]]:
        """List every parameter inside it, each once, under its dotted name."""
        modules = self.named_modules()
        return _once(
            (dotted(path, name), one) for path, module in modules for name, one in module.own_parameters()
        )


class Yielded(list[Any]):
    """What a generator such as `parameters()` gives. It can be gone through only once."""

    read_as: tuple[str, ...] = ()  # the variables through which it has been used


def dotted(path: str, name: str) -> str:
    return f"{path}.{name}" if path and name else path or name


def plain_unknown(what: str, line: int) -> Unevaluated:
    """Stand for a value that is not known, but that is no module and no parameter."""
    return unknown(f"{what} is not known", line, Sources())


def may_be_counted(value: Any, depth: int = 0) -> bool:
    """Tell whether a value could be a module or a parameter, or have one taken out of it."""
    if isinstance(value, Module | Parameter) or depth > 20:
        return True
    if isinstance(value, LibraryName | Call):
        return not is_within(value.path, ["torch", *_PLAIN_MAKERS])
    parts: Any = (
        value.values() if isinstance(value, dict) else value if isinstance(value, tuple | list) else ()
    )
    if isinstance(value, Instance):
        parts = value.held()
    elif is_unknown(value):
        if (parts := sources_of(value)) is None:
            return True
    elif isinstance(value, Unevaluated):
        if is_within(value.operation, _PLAIN_MAKERS):
            return False
        if not is_within(value.operation, words("builtins attribute item call add mul")):
            return True
        parts = value.parts[:1] if value.operation in ("attribute", "item") else value.parts
    return any(may_be_counted(part, depth + 1) for part in parts)


def _once(pairs: Iterator[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """Keep each object under its first name."""
    names: dict[Any, str] = {}
    for name, one in pairs:
        names.setdefault(one, name)
    return [(name, one) for one, name in names.items()]


def is_uncounted(module: Module, name: str) -> bool:
    """Tell whether an attribute holds something unknown, which could have parameters."""
    value = module.attributes[name]
    if isinstance(value, Instance | Tensor | tuple | list | dict):
        return False  # PyTorch does not look inside a list either
    is_setting = (
        name in module.arguments and value is module.arguments[name] and name not in ("activation", "norm")
    )
    return not is_setting and may_be_counted(value)


def with_items(value: Any) -> list[Any]:
    """List the items of a list or a dictionary, or else the value itself."""
    return (
        list(value.values())
        if isinstance(value, dict)
        else list(value)
        if isinstance(value, tuple | list)
        else [value]
    )
