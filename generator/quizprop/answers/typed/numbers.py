"""One typed number without words: its separators, its arithmetic, and every plausible reading of it."""

import ast
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from quizprop.answers.answer import Unreadable
from quizprop.answers.formulas.evaluator import FormulaError, build, run
from quizprop.answers.formulas.functions import ELEMENTARY
from quizprop.answers.typed.expressions import parse_typed, vocabulary
from quizprop.answers.typed.plain import COUNT, Numeral, Reading, read_decimal
from quizprop.answers.typed.style import Style
from quizprop.locale import message

MAX_EXPONENT = 300
_LARGEST = 10.0**MAX_EXPONENT
MAX_ARGUMENT = 1000  # for engine functions, some of which build an array of the size they are given
_LITERAL = re.compile(
    r"([-+]?) ?([0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
    r"(?: ?e([-+]?[0-9]+)| ?[x×*] ?10 ?(?:\^|\*\*) ?(?:([-+]?[0-9]+)|\(([-+]?[0-9]+)\)))? ?(%)?",
    re.IGNORECASE,
)
# Pasting flattens 3.09 × 10⁻³ to `3.09 x 10-3`, and a calculator's e is sometimes typed `e^`.
_FLATTENED_POWER = re.compile(
    r"(-?[0-9]{1,3}(?:[.,][0-9]+)?) ?"
    r"(?:[xX×*] ?10(?: ?(-[0-9]{1,2})|([2-9]))|[eE]\^\(?(-?[0-9]{1,2})\)?)"
)
_DIGITS = re.compile(r"(?<![\w.,])[.,][0-9]+|(?<![0-9_])[0-9]+(?:[.,'_][0-9]+| [0-9]{3}(?![0-9]))*")
_GROUPED = r"[1-9][0-9]{{0,2}}(?:[{0}][0-9]{{3}})+|[1-9][0-9]?(?:[{0}][0-9]{{2}})+[{0}][0-9]{{3}}|[0-9]*"
_FRACTION_DIGITS = r"(?:[0-9]{3} )*[0-9]+"
_POINT_STYLE = re.compile(rf"({_GROUPED.format(''', '_''')})(?:\.({_FRACTION_DIGITS}))?")
_COMMA_STYLE = re.compile(rf"({_GROUPED.format('''. '_''')})(?:,({_FRACTION_DIGITS}))?")
_COUNT_COMMA = re.compile(r"(?<![0-9.])(?<![0-9],)[1-9][0-9]*(?:,[0-9]{3})+(?![0-9.]|,[0-9])")


def read_bare(text: str, style: Style) -> list[Reading]:
    """Read a value in plain spelling with no words around it. The likeliest reading comes first."""
    if not style.exact and (numerals := read_decimal(text)):
        return list(map(Reading, numerals))
    if style.exact and COUNT.fullmatch(text):
        return [Reading(int(text.replace(",", "")))]
    readings: dict[Any, Reading] = {}
    problems = []
    spellings = numeral_spellings(text, style.exact)
    flattened = _FLATTENED_POWER.fullmatch(text)
    if flattened and (flattened[2] or not flattened[1].lstrip("-").isdigit()):  # 3 x 104 is only a product
        power = f"{flattened[1]}e{flattened[2] or flattened[3] or flattened[4]}"
        spellings = numeral_spellings(power, style.exact) + spellings
    for spelling in spellings:
        try:
            for reading in _evaluate(spelling, style):
                readings.setdefault(reading.value, reading)
        except Unreadable as problem:
            problems.append(problem)
    if not readings:
        raise problems[0]
    return list(readings.values())


def numeral_spellings(text: str, count: bool = False) -> list[str]:
    """Respell the text with a decimal point and no grouping, under each convention that suits it."""
    if not re.search(r"[., '_][0-9]{3}(?![0-9])|,[0-9]", text):
        return [text]
    grouped = _COUNT_COMMA.sub(lambda match: match[0].replace(",", ""), text) if count else text
    # The text as it stands is one more reading: its commas may separate arguments.
    return list(dict.fromkeys([_respell(grouped, _POINT_STYLE), _respell(grouped, _COMMA_STYLE), text]))


def _respell(text: str, convention: re.Pattern[str]) -> str:
    def respell(digits: re.Match[str]) -> str:
        if not (match := convention.fullmatch(digits[0])):
            return digits[0]
        whole, fraction = (re.sub("[^0-9]", "", part or "") for part in match.groups())
        return f"{whole}.{fraction}" if fraction else whole

    # A point that cannot be grouping shows that the writer's points are decimal: 0.5 * 1.234.
    if convention is _COMMA_STYLE and any(
        "." in digits and not convention.fullmatch(digits) for digits in _DIGITS.findall(text)
    ):
        return text
    return _DIGITS.sub(respell, text)


def _evaluate(text: str, style: Style) -> list[Reading]:
    """Work out text whose numbers have a decimal point and no grouping."""
    percentage = style.unit == "%"
    if literal := _LITERAL.fullmatch(text):
        sign, digits, *exponents, percent = literal.groups()
        exponent = next(filter(None, exponents), "0")
        shift = 2 if percent and not percentage else 0
        number = _decimal(f"{sign}{digits}e{int(exponent[:6]) - shift}")
        place = int(number.as_tuple().exponent)
        return [Reading(_simplest(Fraction(number)) if style.exact else Numeral.of(number, place))]
    trees = parse_typed(text, vocabulary((), style.allow), _exactly)
    if style.plain:
        raise Unreadable(message("This part asks for a plain number, not an expression."))
    if percentage and "%" in text:  # 1 - 30.7% is a share, and (100 - 30.7)% already a percentage
        trees = [ast.BinOp(tree, ast.Mult(), ast.Constant(100)) for tree in trees]
        if text.index("%") == len(text) - 1:
            trees += parse_typed(text[:-1], vocabulary((), style.allow), _exactly)
    return [Reading(_value(tree, style), tree) for tree in trees]


def _value(tree: ast.expr, style: Style) -> Any:
    try:
        if style.allow:
            tree = _EngineCalls().visit(tree)
        value = run(build(tree), {})
        if not isinstance(value, int | float | Fraction):
            raise Unreadable(message("The answer gives more than one value."))
        if not -_LARGEST <= value <= _LARGEST:
            raise FormulaError("a number is too large")
    except FormulaError as error:
        raise Unreadable(message("The expression has no finite value that can be worked out.")) from error
    if not style.exact:
        return float(value)
    if isinstance(value, float) and abs(value - round(value)) <= min(abs(value) * 1e-12, 1e-3):
        return round(value)  # sqrt(2)^2 and the like
    return _simplest(value)


class _EngineCalls(ast.NodeTransformer):
    """Hands the engine's functions ordinary numbers of a bounded size."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id not in ELEMENTARY:
            node.args = [self.argument(argument) for argument in node.args]
        return node

    def argument(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.List):
            return ast.List([self.argument(item) for item in node.elts])
        value = run(build(node), {})
        if not isinstance(value, int | float | Fraction):
            return node
        if not -MAX_ARGUMENT <= value <= MAX_ARGUMENT:
            raise FormulaError("a number is too large")
        return ast.Constant(_simplest(value))


def _exactly(digits: str) -> Fraction:
    """Read digits as an exact fraction."""
    return Fraction(int(digits) if len(digits) < 20 and digits.isdigit() else _decimal(digits))


def _decimal(digits: str) -> Decimal:
    if len(digits) > MAX_EXPONENT or len(digits.lower().partition("e")[2]) > 6:
        raise Unreadable(message("The number is too long."))
    number = Decimal(digits)
    if abs(number.adjusted()) > MAX_EXPONENT:
        raise Unreadable(message("The number is too large or too small."))
    return number


def _simplest(value: Any) -> Any:
    """Return an int if the value is whole, so that 2^53 + 1 stays exact. Otherwise never a whole number."""
    if value == int(value):
        return int(value)
    return value if float(value).is_integer() else float(value)
