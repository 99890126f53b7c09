"""Decides whether two values mean the same: yes, no, or cannot tell."""

import math
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from quizprop.source import lazy
from quizprop.source.arrays import as_array, is_array
from quizprop.source.blanks.interpreter import ListingInterpreter
from quizprop.source.libraries import is_within
from quizprop.source.library import Trait
from quizprop.source.values import (
    ARRAY_ERRORS,
    DIFFERENT,
    SAME,
    UNSURE,
    Call,
    CannotFollow,
    DefinedFunction,
    LibraryName,
    Likeness,
    Modelled,
    Unevaluated,
    contents,
    is_number,
)

_FILE_NAME = re.compile(r"[\w./-]*\w\.[a-z]\w{1,6}|\./[\w./-]+")


def all_of(results: Iterable[Likeness]) -> Likeness:
    """Combine the likenesses of several pairs."""
    return min(results, default=SAME)


class ValueComparer:
    """Compares a value of the key's with a typed one, at the expense of the interpreter that made the latter."""

    def __init__(self, interpreter: ListingInterpreter) -> None:
        self.interpreter = interpreter
        self.libraries = interpreter.libraries

    def compare(self, key: Any, typed: Any) -> Likeness:
        if key is typed:
            return SAME
        self.interpreter.budget.spend(2)
        if isinstance(key, Unevaluated) or isinstance(typed, Unevaluated):
            return self._compare_unevaluated(key, typed)
        if isinstance(key, DefinedFunction) or isinstance(typed, DefinedFunction):
            return UNSURE
        if isinstance(key, Modelled):
            return key.compare(typed, self)
        if isinstance(typed, Modelled):
            return typed.compare_to_plain(key, self)
        if isinstance(key, Call) and isinstance(typed, Call):
            return self._compare_calls(self._canonical(key), self._canonical(typed))
        if isinstance(key, LibraryName) and isinstance(typed, LibraryName) and key == typed:
            return SAME
        if isinstance(key, LibraryName | Call) or isinstance(typed, LibraryName | Call):
            return UNSURE if self._may_equal(key, typed) or self._may_equal(typed, key) else DIFFERENT
        if any(is_array(one) or isinstance(one, range) for one in (key, typed)):
            return self._compare_arrays(key, typed)
        if is_number(key) and is_number(typed):
            return _same_if(key == typed or math.isclose(key, typed, rel_tol=1e-9))
        if isinstance(key, tuple | list) and isinstance(typed, tuple | list):
            return all_of(map(self.compare, key, typed)) if len(key) == len(typed) else DIFFERENT
        if isinstance(key, dict) and isinstance(typed, dict):
            same_names = key.keys() == typed.keys()
            return all_of(self.compare(key[name], typed[name]) for name in key) if same_names else DIFFERENT
        if isinstance(key, slice) and isinstance(typed, slice):
            return self.compare(
                (key.start or 0, key.stop, key.step), (typed.start or 0, typed.stop, typed.step)
            )
        if isinstance(key, str) and _FILE_NAME.fullmatch(key):
            return _compare_paths(key, typed)
        return _same_if(type(key) is type(typed) and key == typed)

    def _compare_unevaluated(self, key: Any, typed: Any) -> Likeness:
        if (
            isinstance(key, Unevaluated)
            and isinstance(typed, Unevaluated)
            and key.operation == typed.operation
        ):
            found = self.compare(key.parts, typed.parts)
            if found == SAME or key.operation == "name":
                return found
            if key.operation == "part":
                from_opposite_ends = (key.parts[1] < 0) != (typed.parts[1] < 0)
                return UNSURE if from_opposite_ends else found
            if key.operation in ("item", "attribute") and self._names_field(key) and self._names_field(typed):
                return found
        # A piece is not the whole: `x_val` for `(x_val, y_val)`, `history` for `history.history`.
        is_field = isinstance(key, Unevaluated) and key.operation == "attribute" and self._names_field(key)
        pieces = key.parts[:1] if is_field else key if isinstance(key, tuple | list) else ()
        if any(self.compare(piece, typed) == SAME for piece in pieces):
            return DIFFERENT
        known = self.interpreter.operand(key), self.interpreter.operand(typed)
        if any(isinstance(one, Unevaluated | Call | LibraryName | str) for one in known):
            return UNSURE
        return self.compare(*known)

    def _names_field(self, access: Unevaluated) -> bool:
        """Tell whether an item or attribute is a named field, and not something that an array could have."""
        name = access.parts[1]
        return isinstance(name, str) and name not in self.libraries.array_members

    def _canonical(self, call: Call) -> Call:
        return self.libraries.rules_for(call.path).canonical(call, self.interpreter)

    def _compare_calls(self, key: Call, typed: Call) -> Likeness:
        if key.path != typed.path:
            return self._compare_unlike_calls(key, typed)
        names = key.arguments.keys() | typed.arguments.keys()
        found = all_of(self._compare_argument(key, typed, name) for name in sorted(names))
        if not (key.has_signature and typed.has_signature) and _wording(key) != _wording(typed):
            return max(found, UNSURE)  # other names or other strings may still mean the same
        return found

    def _compare_unlike_calls(self, key: Call, typed: Call) -> Likeness:
        found = self.libraries.rules_for(key.path).compare_unlike_calls(key, typed, self.interpreter)
        is_method_and_function = key.name == typed.name and f".{key.name}" in (key.path, typed.path)
        if is_method_and_function or self._is_open_ended(key) or self._is_open_ended(typed):
            return max(found, UNSURE)
        return found

    def _compare_argument(self, key: Call, other: Call, name: str) -> Likeness:
        """Compare one argument of two calls. A difference is then weighed by the parameter's traits."""
        wanted, typed = key.arguments.get(name), other.arguments.get(name)
        if wanted is typed:
            return SAME
        library, traits = self.libraries.rules_for(key.path), self.libraries.traits
        found = library.compare_argument(name, wanted, typed, self)
        if found == SAME:
            return SAME
        if name in traits[Trait.FILE_PATH] and isinstance(wanted, str) and isinstance(typed, str):
            return _compare_paths(wanted, typed)
        if name in traits[Trait.HARMLESS]:
            default = library.signatures.defaults(key.path).get(name)
            return SAME if wanted is None or (isinstance(wanted, str | int) and wanted == default) else UNSURE
        if name in traits[Trait.AXIS] and isinstance(wanted, int) and isinstance(typed, int):
            return UNSURE if min(wanted, typed) == -1 and 0 < max(wanted, typed) < 4 else found
        is_doubtful = (
            (name in traits[Trait.FREE_TEXT] and isinstance(typed, str))
            or (name in traits[Trait.RARE] and name not in self.libraries.parameters.get(key.path, ""))
            or (name in traits[Trait.DEBATABLE] and wanted is None)
        )
        return UNSURE if is_doubtful else found

    def _may_equal(self, value: Any, other: Any) -> bool:
        """Tell whether a library's name or call, which was not worked out, could stand for the other value."""
        if is_array(other) and isinstance(
            value, Call
        ):  # such as one library's sigmoid against another's formula
            return any(
                map(is_array, contents(value.arguments, self.interpreter.budget))
            ) or self._is_open_ended(value)
        return self._is_open_ended(value)

    def _is_open_ended(self, value: Any) -> bool:
        """Tell whether the value is a library's that could do anything, so that its name alone proves nothing."""
        if not isinstance(value, LibraryName | Call) or value.path in self.libraries.parameters:
            return False
        open_ended = self.libraries.traits[Trait.OPEN_ENDED]
        module, _, name = value.path.rpartition(".")
        return is_within(module, open_ended) or f".{name}" in open_ended

    def _compare_arrays(self, key: Any, typed: Any) -> Likeness:
        if isinstance(key, range) and isinstance(typed, range):
            return _same_if(key == typed)
        if any(isinstance(a, tuple) and is_array(b) and b.ndim > 1 for a, b in ((key, typed), (typed, key))):
            return DIFFERENT
        try:
            wanted, given = lazy.as_lazy(as_array(key)), lazy.as_lazy(as_array(typed))
            if wanted.shape != given.shape:
                return DIFFERENT
            self.interpreter.budget.spend(60 + 25 * (wanted.work + given.work))
            with np.errstate(all="ignore"):
                return compare_entries(lazy.entries(wanted), lazy.entries(given))
        except CannotFollow:
            return UNSURE
        except ARRAY_ERRORS:
            return DIFFERENT


def _same_if(condition: Any) -> Likeness:
    return SAME if condition else DIFFERENT


def _compare_paths(key: str, typed: Any) -> Likeness:
    """Compare file paths: `./m.txt` is `m.txt`. With backslashes it is so only on Windows."""
    if not isinstance(typed, str):
        return DIFFERENT
    if PurePosixPath(key) == PurePosixPath(typed):
        return SAME
    return UNSURE if PurePosixPath(key) == PurePosixPath(typed.replace("\\", "/")) else DIFFERENT


def compare_entries(wanted: Any, typed: Any) -> Likeness:
    """Compare the finite entries of two arrays of one shape."""
    is_single_precision = np.float32 in (wanted.dtype, typed.dtype)
    wanted, typed = wanted.astype(float), typed.astype(float)
    gap = np.where(wanted == typed, 0, np.abs(wanted - typed))
    error = (gap / (np.abs(wanted) + 1e-3 * np.abs(wanted).max(initial=0) + 1e-300)).max(initial=0)
    # In between lies the likes of an epsilon added inside a logarithm.
    return (
        SAME if error <= (1e-5 if is_single_precision else 1e-9) else UNSURE if error <= 1e-4 else DIFFERENT
    )


def _wording(call: Call) -> list[Any]:
    """List how a call without a signature passes its arguments, with those that are strings."""
    given = [*enumerate(call.arguments["args"]), *sorted(call.arguments.items())]
    return [(name, value if isinstance(value, str) else None) for name, value in given]
