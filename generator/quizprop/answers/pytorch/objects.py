"""PyTorch's objects: layers, losses, optimizers, schedulers, data sets and loaders."""

import re
from dataclasses import dataclass
from typing import Any

from quizprop.answers.pytorch.signatures import DATA, LAYERS, LOSSES, OPTIMIZERS, SCHEDULERS
from quizprop.source.blanks.comparison import ValueComparer
from quizprop.source.values import DIFFERENT, SAME, UNSURE, Call, LibraryName, Likeness, Modelled

KINDS = {
    **dict.fromkeys(LAYERS, "module"),
    **dict.fromkeys(LOSSES, "loss"),
    **dict.fromkeys(OPTIMIZERS, "optimizer"),
    **dict.fromkeys(SCHEDULERS, "scheduler"),
    **{path: "loader" if path.endswith("Loader") else "dataset" for path in DATA},
}
_FUNCTION_NAMES = {
    **{"CrossEntropyLoss": "cross_entropy", "BCELoss": "binary_cross_entropy", "LeakyReLU": "leaky_relu"},
    **{"BCEWithLogitsLoss": "binary_cross_entropy_with_logits", "LogSoftmax": "log_softmax"},
    **{"SmoothL1Loss": "smooth_l1_loss", "KLDivLoss": "kl_div", "Upsample": "interpolate"},
}


@dataclass(frozen=True, eq=False)
class TorchObject(Modelled):
    """What a class of PyTorch's made. Without a `path`, it is an object that the listing only names."""

    kind: str  # one of the values of `KINDS`
    path: str
    arguments: dict[str, Any]
    number: Any  # tells it from others like it, and owns its fields in the interpreter's `memory`

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def function(self) -> str:
        """The path that its function form would have."""
        plain = re.sub(r"(?<=.)(Loss|Pool|(?<=Adaptive)Avg|(?<=Adaptive)Max)", r"_\1", self.name).lower()
        return f"torch.nn.functional.{_FUNCTION_NAMES.get(self.name, plain)}"

    def compare(self, typed: Any, comparer: ValueComparer) -> Likeness:
        if isinstance(typed, LibraryName) and typed.path in (
            self.function,
            self.function.replace("nn.functional.", ""),
        ):
            return self._compare_to_function(comparer)
        if not isinstance(typed, TorchObject):
            is_unknown = not self.path and isinstance(typed, LibraryName) and typed.name.islower()
            return UNSURE if is_unknown else DIFFERENT
        if not (self.path and typed.path):
            is_open = self.kind == typed.kind and self.path != typed.path
            return UNSURE if is_open else SAME if self.number == typed.number else DIFFERENT
        found = comparer.compare(Call(self.path, self.arguments), Call(typed.path, typed.arguments))
        is_another = self.path == typed.path and isinstance(self.number, int) and self.number != typed.number
        return DIFFERENT if is_another else found

    def _compare_to_function(self, comparer: ValueComparer) -> Likeness:
        """A function serves for a loss. For a layer it does so only outside a `Sequential`."""
        defaults = comparer.libraries.rules_for(self.path).signatures.defaults(self.path)
        found = comparer.compare(Call(self.path, self.arguments), Call(self.path, defaults))
        return found if self.kind == "loss" else min(found, UNSURE)


@dataclass(frozen=True, eq=False)
class Stream(Modelled):
    """What `parameters()` and its like give: items that can be looped over, but not counted or indexed."""

    items: list[Any]

    def compare(self, typed: Any, comparer: ValueComparer) -> Likeness:
        if not isinstance(typed, Stream | list | tuple):
            return DIFFERENT
        return comparer.compare(self.items, typed.items if isinstance(typed, Stream) else typed)
