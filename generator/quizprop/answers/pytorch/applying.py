"""Applies PyTorch's functions to sample tensors, and follows dtypes, gradients and updates in place."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from quizprop.answers.pytorch.functions import FUNCTIONS, RANDOM_FUNCTIONS, bind
from quizprop.answers.pytorch.guessing import DECLARED, GuessingInterpreter
from quizprop.answers.pytorch.tensor import DTYPES, HELD, Tensor, cast, dtype_for, each, entries, fingerprint
from quizprop.locale import Message, message
from quizprop.source.arrays import is_array
from quizprop.source.blanks.programs.objects import Condition
from quizprop.source.lazy import LazyArray
from quizprop.source.values import (
    CannotFollow,
    LibraryName,
    Modelled,
    Unevaluated,
    WouldRaise,
    is_number,
    is_symbolic,
    words,
)

_PLAIN_DTYPES = {"builtins.float": "float64", "builtins.int": "int64", "builtins.bool": "bool"}
_GIVE_INDICES = frozenset(words("argmax argmin argsort sum cumsum count_nonzero one_hot prod"))
_ONLY_TAKE_SHAPE = frozenset(
    words("zeros_like ones_like full_like rand_like randn_like empty_like new_zeros new_ones")
)
_THRESHOLDS = frozenset(
    words("clamp clip clamp_min clamp_max lt le gt ge less greater floor_divide remainder")
)
_REORDERING = frozenset(words("permute transpose swapaxes swapdims movedim t T mT __getitem__"))
_RESHAPING = frozenset(words("squeeze flatten view reshape view_as reshape_as expand expand_as"))
_TAKE_NUMBERS_FIRST = frozenset(words("add sub mul div pow"))
_NEED_LONG = ("cross_entropy", "nll_loss", "one_hot")
_SHORT_INTEGERS = ("int8", "int16", "int32")
_UNSUITED = message("the values do not suit this operation.")


class FunctionApplier(GuessingInterpreter):
    @property
    def records_gradients(self) -> bool:
        return bool(self.memory.get(("context", "gradients"), True))

    def resolved(self, value: Any) -> Any:
        """Put samples in place of the unknowns in an argument."""
        if isinstance(value, tuple | list):
            self.budget.spend(len(value))
            return (list if isinstance(value, list) else tuple)(map(self.resolved, value))
        return value.holds if isinstance(value, Condition) else self.operand(value)

    def apply(self, path: str, args: list[Any], keywords: dict[str, Any], is_operator: bool = False) -> Any:
        """Work out a call of one of the `FUNCTIONS`, or describe it in the one way that its spellings share."""
        name = path.rpartition(".")[2]
        args, keywords = self.resolved(args), {key: self.resolved(one) for key, one in keywords.items()}
        options: dict[str, Any] = {
            key: keywords.pop(key) for key in ("dtype", "device", "requires_grad") if key in keywords
        }
        if name in _RESHAPING and float in map(type, flat(args)):
            raise WouldRaise(message("sizes must be whole numbers."))
        is_unknown = any(map(is_symbolic, flat([args, *keywords.values()])))
        try:
            bound = bind(path, args, keywords)
        except (CannotFollow, WouldRaise) as failure:
            if isinstance(failure, WouldRaise) and not (args and is_symbolic(args[0])):
                raise
            return Unevaluated(path, (*args, keywords, options))
        described = Unevaluated(name, (dict(bound.arguments), options))
        if is_unknown:
            return described
        first = bound.arguments.get("input", bound.arguments.get("tensor", Tensor(None)))
        if not isinstance(first, Tensor) and not is_operator:
            if name in _TAKE_NUMBERS_FIRST and is_number(first):
                return described
            if name != "where":
                raise WouldRaise(message("{function} needs a tensor.", function=name))
        try:
            found = self._work_out(path, bound.args, bound.kwargs, options)
        except CannotFollow:
            return described
        if bound.arguments.get("inplace") or (path.startswith("torch.nn.init.") and path[-1] == "_"):
            return self.overwrite(first, found, is_recorded=".init." not in path)
        return found

    def calculate(self, name: str, function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        """Apply a function of arrays to tensors, and make tensors of the arrays that it gives."""
        given = flat([args, *keywords.values()])
        tensors = [one for one in given if isinstance(one, Tensor)]
        if any(is_array(one) and one.shape for one in given):
            raise CannotFollow  # NumPy's arrays mix with tensors in some places only
        if any(isinstance(one, Modelled) and not isinstance(one, Tensor) for one in given):
            raise WouldRaise(_UNSUITED)
        origins = frozenset(origin for one in tensors for origin in one.origins)
        self.origins |= origins
        self.depends_on_samples = True
        self.budget.spend(30 + sum(map(_cost, tensors)))
        try:
            with np.errstate(all="ignore"):
                result = function(*_arrays(args), **{key: _arrays(one) for key, one in keywords.items()})
        except (ArithmeticError, LookupError, ValueError) as error:
            if any(origin[0] == "result" for origin in origins):
                raise CannotFollow from None  # the shape is made up
            has_reason = error.args and isinstance(error.args[0], Message)
            raise WouldRaise(error.args[0] if has_reason else _UNSUITED) from None
        except (TypeError, AttributeError):
            raise CannotFollow from None
        return self._as_tensors(name, result, tensors, origins)

    def overwrite(self, old: Tensor, new: Any, is_recorded: bool = True) -> Any:
        """Give a tensor new entries in place, and return it."""
        if not isinstance(new, Tensor):
            raise CannotFollow
        if new.shape != old.shape:
            raise WouldRaise(message("an update in place cannot change a tensor's shape."))
        if new.is_float and not old.is_float:
            raise WouldRaise(message("a tensor of integers cannot take fractions in place."))
        is_recorded &= self.records_gradients and not old.base
        if is_recorded and old.tracked and old.is_leaf:
            raise WouldRaise(message("a parameter can be changed in place only under torch.no_grad()."))
        whole = old.base or old
        changed = replace(whole, source=cast(new.data, old.dtype), origins=whole.origins | new.origins)
        if is_recorded:
            changed = replace(changed, tracked=_either(old.tracked, new.tracked), cuts=old.cuts | new.cuts)
        self.change(whole, changed)
        return replace(old, source=changed.source, base=changed) if old.base else changed

    def change(self, old: Tensor, new: Tensor) -> None:
        """Replace a tensor wherever it is held. One that is not may be a view of another, which is not followed."""
        is_held = any(one is old for one in (*self.scope.values(), *self.memory.values()))
        if not is_held and (old.label or getattr(old.source, "base", None) is not None):
            self.assumptions.add(f"changed {fingerprint(old.data)} to {fingerprint(new.data)}")
        self.replace_everywhere(old, new)

    def as_leaf(self, tensor: Tensor, label: Any = None) -> Tensor:
        """Make a tensor that is learned. In the listing it moves off its start, so that a bias of zeros counts."""
        if not tensor.is_float:
            raise WouldRaise(message("only a tensor of floats can have a gradient."))
        label, source = ("leaf", label or self.next_number()), tensor.source
        if self.declared and np.isin(entries(tensor.data), (0, 1)).all():
            source = self.samples.array(label, tensor.shape)
        return replace(tensor, source=source, tracked=True, label=label, base=None)

    def converted(self, tensor: Tensor, dtype: str) -> Tensor:
        if dtype == tensor.dtype:
            self.precautions |= {(tensor.label, dtype)} if tensor.label and tensor.origins else set()
            return tensor
        self.budget.spend(20 + _cost(tensor))
        with np.errstate(all="ignore"):
            source = cast(tensor.data, dtype)
        tracked = tensor.tracked if "float" in dtype else False
        return replace(
            tensor, source=source, dtype=dtype, tracked=tracked, is_parameter=False, label=None, base=None
        )

    def with_options(self, tensor: Any, options: dict[str, Any]) -> Any:
        """Apply `dtype=`, `device=` and `requires_grad=`."""
        if not isinstance(tensor, Tensor) or not isinstance(options.get("requires_grad", False), bool):
            if options:
                raise CannotFollow
            return tensor
        if options.get("dtype") is not None:
            tensor = self.converted(tensor, dtype_named(options["dtype"]))
        if options.get("device") is not None:
            tensor = replace(tensor, device=options["device"])
        return self.as_leaf(tensor) if options.get("requires_grad") else tensor

    def _work_out(self, path: str, args: Any, keywords: dict[str, Any], options: dict[str, Any]) -> Any:
        name, function = path.rpartition(".")[2], FUNCTIONS[path]
        if path in RANDOM_FUNCTIONS:
            self.random_draws += 1
            function = partial(function, self.samples.drawing(self.random_draws))
        if options.get("dtype") is not None and args and isinstance(args[0], Tensor):
            args = (self.converted(args[0], dtype_named(options["dtype"])), *args[1:])
        if name in _NEED_LONG and any(getattr(one, "dtype", "") in _SHORT_INTEGERS for one in args):
            raise WouldRaise(message("class numbers must be 64-bit integers."))
        if name == "view" and args[0].is_strided:
            raise CannotFollow
        found = self.calculate(name, function, *args, **keywords)
        if name == "randn" and self.declared:  # the listing's data, which must be able to reach thresholds
            found = replace(found, source=each(np.multiply, found.data, self.samples.scale))
        if name in _RESHAPING and isinstance(found, Tensor) and found.origins - {DECLARED}:
            self.assumptions |= {"a needless reshaping"} if found.shape == args[0].shape else set()
        self._note_limits(name, _arrays([*args, *keywords.values()]), found)
        return self.with_options(found, options)

    def _note_limits(self, name: str, operands: list[Any], result: Any) -> None:
        if self.limits is None or not operands:
            return
        if name in ("relu6", "hardsigmoid", "hardswish"):
            self.limits.note_thresholds("gt", [operands[0], 6 if name == "relu6" else 3])
        elif name in ("eq", "ne", "not_equal"):
            self.limits.note_equality(operands, result.data)
        elif name in _THRESHOLDS:
            self.limits.note_thresholds(name, operands)
        elif name == "__getitem__" and any(isinstance(one, slice) for one in flat(operands[1:])):
            self.limits.note_index(operands)

    def _as_tensors(self, name: str, result: Any, operands: list[Tensor], origins: frozenset[Any]) -> Any:
        if isinstance(result, tuple) and result and is_array(result[0]):
            parts = [self._as_tensors(name, one, operands, origins) for one in result]
            return type(result)(*parts) if hasattr(result, "_fields") else tuple(parts)
        if not is_array(result):
            return result
        if origins and not result.size:
            self.assumptions.add("an empty tensor")  # the guess may be too short
        dtype = dtype_for(result, operands)
        if name in _GIVE_INDICES and "int" in dtype:
            dtype = "int64"
        is_traced = "float" in dtype and self.records_gradients and name not in _ONLY_TAKE_SHAPE
        devices = [one.device for one in operands if one.device != "cpu"]
        is_strided = name in _REORDERING or (name != "contiguous" and any(one.is_strided for one in operands))
        made = Tensor(
            result,
            dtype,
            _either(*(one.tracked for one in operands)) if is_traced else False,
            devices[0] if devices else "cpu",
            origins=origins,
            cuts=frozenset(cut for one in operands for cut in one.cuts),
            is_strided=is_strided and isinstance(result, LazyArray),
        )
        self.budget.spend(_cost(made))
        return made


def dtype_named(value: Any) -> str:
    """Read a dtype, for which PyTorch takes no string."""
    if isinstance(value, LibraryName) and value.path in _PLAIN_DTYPES:
        return _PLAIN_DTYPES[value.path]
    if isinstance(value, LibraryName) and value.path.startswith("torch.") and value.name in DTYPES:
        return value.name
    if isinstance(value, str) or (isinstance(value, LibraryName) and value.path.startswith("numpy.")):
        raise WouldRaise(message("a dtype is written like torch.float32."))
    raise CannotFollow


def flat(value: Any) -> list[Any]:
    """List the items of nested lists and tuples, and the bounds of slices."""
    if isinstance(value, slice):
        return [value, value.start, value.stop, value.step]
    return [one for item in value for one in flat(item)] if isinstance(value, tuple | list) else [value]


def _arrays(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return (list if isinstance(value, list) else tuple)(map(_arrays, value))
    if isinstance(value, np.generic):
        return value.item()
    return value.data if isinstance(value, Tensor) else value


def _either(*tracked: bool | None) -> bool | None:
    return True if True in tracked else None if None in tracked else False


def _cost(tensor: Tensor) -> float:
    if isinstance(tensor.source, LazyArray):
        return tensor.source.work * (20 + (tensor.source.size / 20 if tensor.source.size <= HELD else 0))
    return float(tensor.source.size / 50)
