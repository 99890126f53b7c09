"""Derivatives of formulas, by SymPy. Importing this costs a third of a second, so import it late.

SymPy evaluates the text that it parses: pass a template's own formulas, and never a student's.
"""

import re
from functools import cache
from tokenize import TokenError
from typing import Any, NamedTuple

import sympy
from sympy.parsing.sympy_parser import auto_number, convert_xor, parse_expr, rationalize


class Expression(NamedTuple):
    """A formula in its two written forms."""

    text: str  # as a student would type it, with ^ and ln
    latex: str


def _function(name: str, symbol: str, slope: Any) -> Any:
    """Make a function that SymPy leaves whole, so that σ′ comes out as σ(1 - σ) and not in powers of e."""

    def latex(self: Any, printer: Any, exp: str | None = None) -> str:
        call = rf"{symbol}\left({printer._print(self.args[0])}\right)"
        return call if exp is None else f"{call}^{{{exp}}}"

    members = {"fdiff": lambda self, argindex=1: slope(self.args[0]), "_latex": latex}
    return type(name, (sympy.Function,), members)


_sigmoid: Any = _function("sigmoid", r"\sigma", lambda z: _sigmoid(z) * (1 - _sigmoid(z)))
_step = _function("step", r"\operatorname{step}", lambda z: sympy.Integer(0))
_sign = _function("sign", r"\operatorname{sign}", lambda z: sympy.Integer(0))

KNOWN = {
    "sigmoid": _sigmoid,
    "softplus": _function("softplus", r"\operatorname{softplus}", _sigmoid),
    "relu": _function("relu", r"\operatorname{ReLU}", _step),
    "abs": _function("abs", r"\operatorname{abs}", _sign),
    "step": _step,
    "sign": _sign,
    "tanh": sympy.tanh,
    "exp": sympy.exp,
    "ln": sympy.log,
    "log": sympy.log,
    "log2": lambda x: sympy.log(x, 2),
    "sqrt": sympy.sqrt,
    "e": sympy.E,
    "pi": sympy.pi,
}
NAME = re.compile(r"(?<![\w.])([^\W\d]\w*)(\s*\()?")


@cache
def expression(formula: str, /, **definitions: str) -> Expression:
    """Return a formula tidied by SymPy, with any definitions put in."""
    return _printed(_composed(formula, definitions))


@cache
def derivative(formula: str, variable: str, /, **definitions: str) -> Expression:
    """Return ∂formula/∂variable, by the chain rule through any definitions, which may come in any order.

    derivative("(y - a)^2", "w", a="sigmoid(z)", z="w*x + b")
    """
    definitions.pop(variable, None)  # The slope in an inner node does not look behind that node.
    return _printed(_composed(formula, definitions).diff(_symbol(variable)))


def _symbol(name: str) -> Any:
    return sympy.Symbol(name, real=True)


def _composed(formula: str, definitions: dict[str, str]) -> Any:
    whole = _parsed(formula)
    meanings = {_symbol(name): _parsed(text) for name, text in definitions.items()}
    for _ in meanings:
        whole = whole.xreplace(meanings)
    if whole.free_symbols & meanings.keys():
        raise ValueError(f"The definitions go round in a circle: {definitions}.")
    return whole


def _parsed(formula: str) -> Any:
    # Every name is looked up here: left to SymPy, beta and gamma are functions and lambda is a keyword.
    names = {}

    def rename(found: re.Match[str]) -> str:
        name, call = found[1], found[2] or ""
        if call and name not in KNOWN:
            raise ValueError(f"Cannot differentiate {name}() in {formula!r}. Known: {', '.join(KNOWN)}.")
        names[f"_{name}"] = KNOWN[name] if name in KNOWN else _symbol(name)
        return f"_{name}{call}"

    try:
        return parse_expr(NAME.sub(rename, formula), names, (auto_number, rationalize, convert_xor))
    except (SyntaxError, TypeError, TokenError):
        raise ValueError(f"Cannot read the formula {formula!r}. Write products with *.") from None


def _printed(result: Any) -> Expression:
    # SymPy makes |x| of √(x²) by itself, and prints it and the number e with capitals.
    text = sympy.sstr(result.replace(sympy.Abs, KNOWN["abs"]).xreplace({sympy.E: _symbol("e")}))
    text = re.sub(r"\blog\(", "ln(", text).replace("**", "^")
    return Expression(text, sympy.latex(result, ln_notation=True))
