"""Formulas are parsed once and turned into nested closures. Only the syntax listed here has a meaning."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from quizprop.answers.formulas import arithmetic
from quizprop.answers.formulas.arithmetic import as_value, quietly, whole
from quizprop.answers.formulas.functions import FUNCTIONS
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.source.trees import nodes_in

Scope = Mapping[str, Any]
Program = Callable[[Scope], Any]

CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf}
MAX_LENGTH = 5000
SUBSTITUTE = "substitute"
_LAMBDA = "lambda__"  # a common variable that Python's parser keeps for itself
_NOT_PYTHON = re.compile(r"""("[^"]*"|'[^']*')|\^|\blambda\b|\n""")

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: arithmetic.add,
    ast.Sub: arithmetic.subtract,
    ast.Mult: arithmetic.multiply,
    ast.Div: arithmetic.divide,
    ast.FloorDiv: arithmetic.floor_divide,
    ast.Mod: arithmetic.remainder,
    ast.Pow: arithmetic.power,
    ast.MatMult: arithmetic.matmul,
    ast.USub: arithmetic.negative,
    ast.UAdd: lambda value: value,
    ast.Not: np.logical_not,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Eq: arithmetic.comparison(operator.eq),
    ast.NotEq: arithmetic.comparison(operator.ne),
    ast.Lt: arithmetic.comparison(operator.lt),
    ast.LtE: arithmetic.comparison(operator.le),
    ast.Gt: arithmetic.comparison(operator.gt),
    ast.GtE: arithmetic.comparison(operator.ge),
}
_ATTRIBUTES: dict[str, Callable[[Any], Any]] = {"T": np.transpose, "shape": np.shape, "size": np.size}


class FormulaError(QuizpropError, ValueError):
    """A formula that cannot be read, or has no finite value."""


def evaluate(formula: str, scope: Scope) -> Any:
    """Work out a formula. The result is a Python number or truth value, an array, or a tuple."""
    try:
        program, used = compiled(formula), mentions(formula)
        return run(program, {**scope, **{n: as_value(scope[n]) for n in used if n in scope}})
    except FormulaError as error:
        raise FormulaError(f"Cannot evaluate `{formula[:200]}`: {error.message}.", error.hint) from error


def names(formula: str) -> frozenset[str]:
    """Collect the variables that a formula needs. Constants are left out, though a scope may redefine them."""
    return mentions(formula) - CONSTANTS.keys()


@lru_cache(maxsize=4096)
def mentions(formula: str) -> frozenset[str]:
    """Collect every bare name in a formula, constants included."""
    nodes = nodes_in(parse(formula))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name) and node not in called)


@lru_cache(maxsize=4096)
def parse(formula: str) -> ast.expr:
    """Parse a formula into a syntax tree, which is shared and must not be changed."""
    if len(formula) > MAX_LENGTH:
        raise FormulaError(f"A formula may have at most {MAX_LENGTH:,} characters")
    swaps = {"^": "**", "lambda": _LAMBDA, "\n": " "}
    source = _NOT_PYTHON.sub(lambda match: match[1] or swaps[match[0]], formula).strip()
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise FormulaError(f"`{formula[:200]}` is not a formula", "Write products with `*`.") from error
    for node in ast.walk(tree) if _LAMBDA in source else ():
        if isinstance(node, ast.Name) and node.id == _LAMBDA:
            node.id = "lambda"
        elif isinstance(node, ast.keyword) and node.arg == _LAMBDA:
            node.arg = "lambda"
    return tree


def run(program: Program, scope: Scope) -> Any:
    """Run a program on values that have been through `as_value`. Any failure is a FormulaError."""
    try:
        value = quietly(program, scope)
    except FormulaError:
        raise
    except KeyError as error:
        name = str(error.args[0])
        raise FormulaError(f"`{name}` is not defined", did_you_mean(name, scope)) from error
    except ZeroDivisionError as error:
        raise FormulaError("it divides by zero") from error
    except OverflowError as error:
        raise FormulaError("a number is too large") from error
    except Exception as error:  # whatever NumPy or the engine makes of values that do not fit together
        raise FormulaError(str(error).strip().rstrip(".")) from error
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    return _finite(value)


def build(node: ast.AST) -> Program:
    """Turn a syntax tree into a program."""
    builder = _BUILDERS.get(type(node))
    if builder is None:
        raise FormulaError(f"`{ast.unparse(node)}` is not part of the formula syntax")
    return builder(node)


@lru_cache(maxsize=4096)
def compiled(formula: str) -> Program:
    """Turn a formula into a program, once."""
    try:
        return build(parse(formula))
    except RecursionError as error:
        raise FormulaError("it is nested too deeply") from error


def _finite(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple([item if type(item) is int else _finite(item) for item in value])
    if isinstance(value, (np.ndarray, np.generic)) and not value.ndim:
        value = value.item()
    if isinstance(value, np.ndarray):
        is_finite = value.dtype.kind != "f" or all(map(math.isfinite, value.ravel().tolist()))
    else:
        is_finite = not isinstance(value, float) or math.isfinite(value)
    if not is_finite:
        raise FormulaError("the result is not a finite number")
    return value


def _operator(op: ast.AST) -> Callable[..., Any]:
    if type(op) not in _OPERATORS:
        raise FormulaError(f"the operator {type(op).__name__} is not part of the formula syntax")
    return _OPERATORS[type(op)]


def _constant(node: ast.Constant) -> Program:
    value = node.value
    if isinstance(value, complex | bytes):
        raise FormulaError(f"{value!r} is not a real number")
    return lambda scope: value


def _name(node: ast.Name) -> Program:
    if (name := node.id) in CONSTANTS:
        return operator.methodcaller("get", name, CONSTANTS[name])
    return operator.itemgetter(name)


def _binary(node: ast.BinOp) -> Program:
    apply, left, right = _operator(node.op), build(node.left), build(node.right)
    return lambda scope: apply(left(scope), right(scope))


def _unary(node: ast.UnaryOp) -> Program:
    apply, operand = _operator(node.op), build(node.operand)
    return lambda scope: apply(operand(scope))


def _logic(node: ast.BoolOp) -> Program:
    apply, operands = _operator(node.op), _items(node.values)
    return lambda scope: as_value(reduce(apply, operands(scope)))


def _compare(node: ast.Compare) -> Program:
    tests, operands = [_operator(op) for op in node.ops], _items([node.left, *node.comparators])

    def compare(scope: Scope) -> Any:
        values = operands(scope)
        return reduce(operator.and_, [test(values[i], values[i + 1]) for i, test in enumerate(tests)])

    return compare


def _conditional(node: ast.IfExp) -> Program:
    test, body, otherwise = build(node.test), build(node.body), build(node.orelse)
    return lambda scope: body(scope) if test(scope) else otherwise(scope)


def _substitute(formula: str, /, **variables: Any) -> Any:
    """Evaluate a formula part at these values of its variables."""
    if not isinstance(formula, str):
        raise FormulaError(f"`{SUBSTITUTE}` takes a formula part, then its variables by name")
    return run(compiled(formula), variables)


def _call(node: ast.Call) -> Program:
    name = node.func.id if isinstance(node.func, ast.Name) else ast.unparse(node.func)
    function = _substitute if name == SUBSTITUTE else FUNCTIONS.get(name)
    if function is None:
        raise FormulaError(f"`{name}` is not a function", did_you_mean(name, FUNCTIONS))
    if not node.keywords and len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
        argument = build(node.args[0])
        return lambda scope: as_value(function(argument(scope)))
    arguments = _items(node.args)
    options = {str(keyword.arg): build(keyword.value) for keyword in node.keywords}
    if not options:
        return lambda scope: as_value(function(*arguments(scope)))
    return lambda scope: as_value(function(*arguments(scope), **{k: v(scope) for k, v in options.items()}))


def _items(nodes: list[ast.expr]) -> Callable[[Scope], Sequence[Any]]:
    """Build one program that gives the values of several nodes, spreading any that are starred."""
    variables = [node.id for node in nodes if isinstance(node, ast.Name) and node.id not in CONSTANTS]
    if len(variables) == len(nodes) > 1:
        return operator.itemgetter(*variables)
    if not any(isinstance(node, ast.Starred) for node in nodes):
        programs = [build(node) for node in nodes]
        return lambda scope: [program(scope) for program in programs]
    runs = [build(node.value) if isinstance(node, ast.Starred) else _items([node]) for node in nodes]
    return lambda scope: [as_value(item) for items in runs for item in items(scope)]


def _sequence(node: ast.List | ast.Tuple) -> Program:
    items = _items(node.elts)
    if isinstance(node, ast.Tuple):
        return lambda scope: tuple(items(scope))
    return lambda scope: as_value(list(items(scope)))


def _attribute(node: ast.Attribute) -> Program:
    if node.attr not in _ATTRIBUTES:
        raise FormulaError(f"`.{node.attr}` is not part of the formula syntax", "Call a function: `sum(x)`.")
    read, value = _ATTRIBUTES[node.attr], build(node.value)
    return lambda scope: read(value(scope))


def _slice(node: ast.Slice) -> Program:
    bounds = _items([bound or ast.Constant(None) for bound in (node.lower, node.upper, node.step)])
    return lambda scope: slice(*whole(bounds(scope)))


def _subscript(node: ast.Subscript) -> Program:
    value, index = build(node.value), build(node.slice)
    return lambda scope: as_value(value(scope)[_index(index(scope))])


def _index(index: Any) -> Any:
    if isinstance(index, tuple):
        return tuple(_index(item) for item in index)
    return index if isinstance(index, slice | str) or index is ... else whole(index)


_BUILDERS: dict[type, Callable[[Any], Program]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _logic,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.Call: _call,
    ast.List: _sequence,
    ast.Tuple: _sequence,
    ast.Attribute: _attribute,
    ast.Slice: _slice,
    ast.Subscript: _subscript,
}
