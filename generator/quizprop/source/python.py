"""Python's own operators, built-in functions and `math`. Each bounds the size of what it makes."""

import ast
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from quizprop.source.arrays import MAX_INTEGER, elementwise, is_array, product
from quizprop.source.lazy import LazyArray
from quizprop.source.library import Library, Trait
from quizprop.source.values import CannotFollow, is_number, words

MAX_ITEMS = 1000  # in a list or a string

BUILTINS = frozenset(
    words("abs bool dict enumerate float int len list max min print range round sum tuple zip")
)

# Each operator's name in the `operator` module.
OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv"},
    **{ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}


def apply_operator(name: str, left: Any, right: Any) -> Any:
    """Apply one of the `OPERATORS` to plain values or arrays."""
    function = getattr(operator, name)
    if name == "matmul":
        return product(np.matmul, left, right)
    if is_array(left) or is_array(right):
        return elementwise(function, 2, left, right)
    if is_number(left) and is_number(right):
        if name == "pow" and abs(right) > 200:
            raise CannotFollow
    elif name == "mod" or (name == "mul" and any(is_number(n) and n > MAX_ITEMS for n in (left, right))):
        raise CannotFollow
    elif name not in ("add", "mul") and any(isinstance(one, tuple | list | dict) for one in (left, right)):
        raise CannotFollow  # comparing nested containers has no bound
    result = function(left, right)
    if isinstance(result, complex) or (isinstance(result, int) and abs(result) > MAX_INTEGER):
        raise CannotFollow
    if isinstance(result, str | tuple | list) and len(result) > MAX_ITEMS:
        raise CannotFollow
    return result


def length(value: Any) -> int:
    return value.shape[0] if isinstance(value, LazyArray) else len(value)


def _on_numbers(function: Callable[..., Any], *args: Any) -> Any:
    """Apply a function of numbers, or of one short list of them."""
    items = args[0] if len(args) == 1 and function in (min, max, sum, math.prod) else args
    if (
        isinstance(items, LazyArray)
        or len(items) > 200
        or not all(is_number(n) or is_array(n) for n in items)
    ):
        raise CannotFollow
    if len({np.shape(n) for n in items if np.ndim(n)}) > 1 or any(isinstance(n, LazyArray) for n in items):
        raise CannotFollow  # they could broadcast to any size
    if function is round and len(args) > 1 and abs(args[1]) > 20:
        raise CannotFollow
    return function(*args)


def _on_sequences(function: Callable[..., Any], *sources: Any) -> Any:
    """Apply a function that makes a sequence out of short ones."""
    if any(isinstance(one, LazyArray) or (not is_number(one) and len(one) > MAX_ITEMS) for one in sources):
        raise CannotFollow
    return list(function(*sources)) if function in (zip, enumerate) else function(*sources)


PYTHON = Library(
    packages=("builtins.print",),
    usual_imports={"math": "math"},
    other_methods={name for kind in (str, list, dict, set) for name in dir(kind)},
    constants={f"math.{name}": getattr(math, name) for name in ("pi", "e", "inf")},
    functions={
        "builtins.len": length,
        "builtins.abs": partial(elementwise, abs, 1),
        "builtins.range": range,
        **{
            f"builtins.{f.__name__}": partial(_on_numbers, f)
            for f in (int, float, bool, round, min, max, sum)
        },
        **{f"builtins.{f.__name__}": partial(_on_sequences, f) for f in (list, tuple, zip, enumerate)},
        **{
            f"math.{name}": partial(_on_numbers, getattr(math, name))
            for name in words("ceil floor sqrt exp log log2 prod")
        },
    },
    traits={
        Trait.NEVER_A_VARIABLE: words("true false none"),
        Trait.OPEN_ENDED: [".print"],
        Trait.THRESHOLD: words("lt le gt ge floordiv mod builtins.min builtins.max"),
        Trait.EQUALITY: words("eq ne"),
    },
)
