"""A formula's tree as LaTeX, with no more brackets than it needs."""

import ast
import re
from fractions import Fraction

from quizprop.answers.rounding import show

GREEK = dict(
    zip(
        "αβγδεζηθκλμνξπρστφχψωΓΔΘΛΣΦΩ",
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi "
            "psi omega Gamma Delta Theta Lambda Sigma Phi Omega",
        ),
        strict=True,
    )
)
_SUM, _SIGN, _PRODUCT, _POWER, _ATOM = range(5)
_FENCES = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
    "ceil": r"\left\lceil %s\right\rceil",
    "floor": r"\left\lfloor %s\right\rfloor",
}
_FUNCTIONS = {
    "log": r"\ln",
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
    "sigmoid": r"\sigma",
    **{
        name: f"\\{name}" for name in ("exp", "ln", "tanh", "sinh", "cosh", "sin", "cos", "tan", "min", "max")
    },
}
_RELATIONS = {ast.Eq: "=", ast.NotEq: r"\ne", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge"}


def latex(node: ast.expr, context: int = _SUM) -> str:
    """Write a tree as LaTeX, in brackets if it binds less tightly than its `context`."""
    text, binding = _write(node)
    return text if binding >= context else rf"\left({text}\right)"


def symbol(name: str) -> str:
    """Write a variable's name as LaTeX: `w1` is w₁, `y_hat` is ŷ and `gamma` is γ."""
    stem, *rest = re.findall(r"[^\W\d_]+|\d+", name) or ["?"]
    stem = "epsilon" if stem == "eps" else stem
    text = f"\\{stem}" if stem in GREEK.values() else _upright(stem)
    if rest and rest[0] in ("hat", "bar"):
        text = f"\\{rest.pop(0)}{{{text}}}"
    return f"{text}_{{{','.join(map(_upright, rest))}}}" if rest else text


def _upright(word: str) -> str:
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def _write(node: ast.expr) -> tuple[str, int]:
    """Write a node as LaTeX, and say how tightly it binds."""
    match node:
        case ast.Constant():
            return _number(node.value)
        case ast.Name(id=name):
            return symbol(name), _ATOM
        case ast.UnaryOp(op=ast.USub()):
            return f"-{latex(node.operand, _PRODUCT)}", _SIGN
        case ast.BinOp():
            return _binary(node)
        case ast.Call(func=ast.Name(id=name)):
            return _call(name, node.args), _ATOM
        case ast.List() | ast.Tuple():
            return rf"\left[{', '.join(map(latex, node.elts))}\right]", _ATOM
        case ast.Subscript():
            return f"{latex(node.value, _ATOM)}[{latex(node.slice)}]", _ATOM
        case ast.Compare(ops=[relation], comparators=[right]) if type(relation) in _RELATIONS:
            return f"{latex(node.left)} {_RELATIONS[type(relation)]} {latex(right)}", _SUM
    return rf"\text{{{ast.unparse(node).replace('_', ' ')}}}", _SUM


def _number(value: object) -> tuple[str, int]:
    if not isinstance(value, int | float | Fraction):
        return rf"\text{{{value}}}", _ATOM
    mantissa, _, exponent = show(int(value) if value == int(value) else float(value)).partition("e")
    return (rf"{mantissa} \times 10^{{{exponent}}}", _PRODUCT) if exponent else (mantissa, _ATOM)


def _binary(node: ast.BinOp) -> tuple[str, int]:
    match node.op:
        case ast.Add():
            return f"{latex(node.left)} + {_term(node.right, _SUM)}", _SUM
        case ast.Sub():
            return f"{latex(node.left)} - {_term(node.right, _SIGN)}", _SUM
        case ast.Div():
            return rf"\frac{{{latex(node.left)}}}{{{latex(node.right)}}}", _PRODUCT
        case ast.FloorDiv():
            return _call("floor", [ast.BinOp(node.left, ast.Div(), node.right)]), _ATOM
        case ast.Pow() if _is_named_call(node.left):  # tanh(z)² could be read as the tanh of a square
            return rf"{{\left({latex(node.left)}\right)}}^{{{latex(node.right)}}}", _POWER
        case ast.Pow():
            return f"{{{latex(node.left, _ATOM)}}}^{{{latex(node.right)}}}", _POWER
        case ast.Mod():
            return rf"{latex(node.left, _PRODUCT)} \bmod {latex(node.right, _POWER)}", _SUM
    left, right = latex(node.left, _SIGN), latex(node.right, _PRODUCT)
    between = r" \cdot " if re.match(r"\{*(\d|\\frac)", right) else r"\, "
    return left + between + right, _SIGN if left.startswith("-") else _PRODUCT


def _is_named_call(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) not in _FENCES


def _term(node: ast.expr, context: int) -> str:
    text = latex(node, context)
    return rf"\left({text}\right)" if text.startswith("-") else text


def _call(name: str, arguments: list[ast.expr]) -> str:
    written = [latex(argument) for argument in arguments]
    if name in _FENCES:
        return _FENCES[name] % ", ".join(written)
    if name == "log" and len(written) == 2:
        return rf"\log_{{{written[1]}}}\left({written[0]}\right)"
    head = _FUNCTIONS.get(name, rf"\operatorname{{{name.replace('_', '-')}}}")
    return rf"{head}\left({', '.join(written)}\right)"
