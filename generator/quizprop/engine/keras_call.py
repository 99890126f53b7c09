"""Objects that print as the Keras call that makes them, so that a listing cannot differ from its key."""

from functools import cache
from inspect import Parameter, signature
from typing import Any, ClassVar

import numpy as np

from quizprop.frameworks import KERAS, Framework


class KerasCall:
    """Keeps each argument of `__init__` in an attribute of the same name, and prints those that matter."""

    # Printed by name even at their default, because a reader could not be expected to know them.
    always_shown: ClassVar[tuple[str, ...]] = ()
    defaults_row: ClassVar[str] = ""  # in `Framework.defaults`, for the arguments whose defaults differ
    framework: Framework = KERAS

    def or_default(self, name: str, value: Any) -> Any:
        """Return an argument's value, or the framework's default if it is None."""
        return self.framework.defaults[self.defaults_row][name] if value is None else value

    def arguments(self) -> list[str]:
        """List the arguments that a reader needs, as source."""
        shown = []
        kind: type = type(self)
        usual = self.framework.defaults.get(self.defaults_row, {})
        for name, declared in _defaults(kind).items():
            value, default = _plain(getattr(self, name)), usual.get(name, declared)
            if default is Parameter.empty and name not in self.always_shown:
                shown.append(repr(value))
            elif name in self.always_shown or not _is_default(value, default):
                shown.append(f"{name}={value!r}")
        return shown

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self.arguments())})"


@cache
def _defaults(kind: type) -> dict[str, Any]:
    """Return a class's own arguments, then those that it hands on to its parents; required ones go first."""
    defaults: dict[str, Any] = {}
    for parent in kind.__mro__:
        if "__init__" in vars(parent):
            for parameter in list(signature(vars(parent)["__init__"]).parameters.values())[1:]:
                if parameter.kind not in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL):
                    defaults.setdefault(parameter.name, parameter.default)
    return dict(sorted(defaults.items(), key=lambda item: item[1] is not Parameter.empty))


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _is_default(value: Any, default: Any) -> bool:
    """Say whether a value is the default. `strides=(1, 1)` says no more than `strides=1`."""
    return all(each == default for each in (value if isinstance(value, tuple) else [value]))
