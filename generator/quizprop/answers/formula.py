"""A formula in declared variables, compared with the key by value at fixed sample points."""

import ast
import math
import re
from contextlib import suppress
from functools import lru_cache
from typing import Self

from msgspec import structs

from quizprop.answers.answer import Answer, Unreadable
from quizprop.answers.formulas import FormulaError, evaluate, names
from quizprop.answers.formulas.evaluator import Program, build, parse, run
from quizprop.answers.formulas.functions import ELEMENTARY, FUNCTIONS
from quizprop.answers.formulas.latex import latex
from quizprop.answers.mark import RIGHT, Mark
from quizprop.answers.numeric import known_functions
from quizprop.answers.typed.expressions import parse_typed, vocabulary
from quizprop.answers.typed.numbers import numeral_spellings
from quizprop.answers.typed.spelling import plain_spelling
from quizprop.answers.typed.wording import final_value

POINTS = 13  # a prime, so that every stride below visits each slice of a range once
TOLERANCE = 1e-9
_ENTRYWISE = frozenset({"exp", "ln", "log", "sqrt", "abs", "tanh", "sin", "cos", "sigmoid", "relu"})
_DIFFERS = Mark("wrong", 0.0, "Is not equal to the key for all values of its variables.")

Ranges = tuple[tuple[str, tuple[float, float]], ...]
Sample = tuple[dict[str, float], float, float]  # a point, the key's value there, and the allowed gap


class Formula(Answer):
    value: str
    variables: dict[str, tuple[float, float]]  # each one's range
    allow: tuple[str, ...] = ()  # engine functions that may be typed, besides those in the key

    def __post_init__(self) -> None:
        self.value = str(self.value)
        self.variables = {name: (float(low), float(high)) for name, (low, high) in self.variables.items()}
        self.allow = known_functions(self.allow)
        for name, (low, high) in self.variables.items():
            if not (name.isidentifier() and name.isascii() and name[0].isalpha()):
                raise ValueError(f"{name!r} cannot name a variable. Spell Greek letters out, as in gamma.")
            if not -math.inf < low < high < math.inf:
                raise ValueError(f"The range of {name} must run from a lower number to a higher one.")
        _samples(self.value, tuple(self.variables.items()))

    @property
    def text(self) -> str:
        return self.value.replace("**", "^")

    @property
    def latex(self) -> str:
        return latex(parse(self.value))

    @property
    def instruction(self) -> str:
        *others, last = list(self.variables) or [""]
        return f"a formula in {', '.join(others)}{' and ' * bool(others)}{last}" if last else "a formula"

    @property
    def _functions(self) -> tuple[str, ...]:
        return _typable(self.value, self.allow)

    def with_answer(self, text: str) -> Self:
        try:
            return structs.replace(self, value=text, allow=self._functions)
        except FormulaError:  # written as a student would, with implicit products
            return structs.replace(self, value=ast.unparse(self._trees(text)[0]), allow=self._functions)

    def means(self, text: str, other: str) -> bool:
        # One point tells most formulas apart, and spares sampling `other` in full.
        point = _points(tuple(self.variables.items()))[0]
        with suppress(ValueError, TypeError):
            expected = evaluate(other, point)
            gaps = [abs(run(build(tree), point) - expected) for tree in self._trees(self._admit(text))]
            if min(gaps) > 1e-3 * (1 + abs(expected)):
                return False
        return super().means(text, other)

    def _judge(self, text: str) -> Mark:
        if text == self.text:
            return RIGHT
        samples = _samples(self.value, tuple(self.variables.items()))
        verdicts = [_agrees(tree, samples) for tree in self._trees(text)]
        if any(verdicts):
            return RIGHT
        if False not in verdicts:
            raise Unreadable("The formula has no value over the range of its variables.")
        return _DIFFERS

    def _echo(self, text: str) -> str:
        return f"${latex(self._trees(text)[0])}$"

    def _trees(self, text: str) -> list[ast.expr]:
        try:
            return read_formula(text, tuple(self.variables), self._functions)
        except Unreadable as problem:
            raise Unreadable(f"{problem} It asks for {self.instruction}.") from None


@lru_cache(maxsize=2048)
def read_formula(text: str, variables: tuple[str, ...], functions: tuple[str, ...]) -> list[ast.expr]:
    trees, problems = [], []
    for spelling in numeral_spellings(final_value(plain_spelling(text), equations=True)):
        try:
            trees += parse_typed(spelling, vocabulary(variables, functions), _finite)
        except Unreadable as problem:
            problems.append(problem)
    if not trees:
        raise problems[0]
    return trees


@lru_cache(maxsize=2048)
def _typable(formula: str, allow: tuple[str, ...]) -> tuple[str, ...]:
    """A function in the key may always be typed."""
    return tuple(sorted({*allow, *FUNCTIONS.keys() & _called(formula)} - ELEMENTARY.keys()))


def _finite(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise Unreadable("The number is too large.")
    return number


def _agrees(tree: ast.expr, samples: tuple[Sample, ...]) -> bool | None:
    """None if it cannot be told: the formula agrees wherever it has a value, but lacks one somewhere."""
    try:
        program: Program = build(tree)
    except FormulaError:
        return None
    verdict: bool | None = True
    for point, expected, gap in samples:
        try:
            value = run(program, point)
        except FormulaError:
            value = None
        if not isinstance(value, int | float):
            verdict = None
        elif not expected - gap <= value <= expected + gap:
            return False
    return verdict


@lru_cache(maxsize=256)
def _points(ranges: Ranges) -> list[dict[str, float]]:
    """Each range is cut into equal slices and sampled once in each, away from round numbers."""
    points: list[dict[str, float]] = [{} for _ in range(POINTS)]
    for i, point in enumerate(points):
        for j, (name, (low, high)) in enumerate(sorted(ranges)):
            which = (i * (1 + 5 * j % (POINTS - 1)) + 3 * j) % POINTS
            within = 0.05 + 0.9 * (math.sqrt(2 + i + POINTS * j) * math.e % 1)
            point[name] = low + (high - low) * (which + within) / POINTS
    return points


def _all_at_once(formula: str, points: list[dict[str, float]]) -> list[float]:
    """Every key is sampled as it is loaded. One that works entry by entry takes all its points in one go."""
    if not _ENTRYWISE.issuperset(_called(formula)) or re.search(r"[^-+*/^()\w. ]|\.[A-Za-z]", formula):
        return []
    with suppress(FormulaError):
        values = evaluate(formula, {name: [point[name] for point in points] for name in points[0]})
        if getattr(values, "shape", ()) == (POINTS,):
            return list(values.tolist())
    return []


def _called(formula: str) -> list[str]:
    return re.findall(r"(\w+) *\(", formula)


@lru_cache(maxsize=2048)
def _samples(formula: str, ranges: Ranges) -> tuple[Sample, ...]:
    if unknown := names(formula) - dict(ranges).keys():
        raise FormulaError(f"`{formula}` uses {', '.join(sorted(unknown))}, which has no declared range.")
    points = _points(ranges)
    values = _all_at_once(formula, points) or [evaluate(formula, point) for point in points]
    if not all(isinstance(value, (int, float)) for value in values):
        raise FormulaError(f"`{formula}` must give one number.")
    values = list(map(float, values))
    # Where the key is 0 or nearly so, an equal formula may still leave noise.
    floor = 1e-4 * sorted(map(abs, values))[POINTS // 2] or 1e-4 * (max(map(abs, values)) or 1)
    return tuple((p, v, TOLERANCE * max(abs(v), floor)) for p, v in zip(points, values, strict=True))
