"""A formula in declared variables, compared with the key by value at fixed sample points."""

import ast
import math
import re
from contextlib import suppress
from typing import Self

from msgspec import structs

from quizprop.answers import typed
from quizprop.answers.answer import Answer, Unreadable
from quizprop.answers.formulas import FormulaError, sampling
from quizprop.answers.formulas.evaluator import build, parse, run
from quizprop.answers.formulas.functions import ELEMENTARY, FUNCTIONS
from quizprop.answers.formulas.latex import latex
from quizprop.answers.inputs import Line
from quizprop.answers.mark import RIGHT, Mark
from quizprop.answers.numeric import known_functions
from quizprop.answers.typed.style import UNASKED, Asked
from quizprop.locale import gettext, message, sentences

_TOKEN = re.compile(r"[\w.]+|\*\*|//|[^ ]")
_DIFFERS = Mark("wrong", 0.0, message("Is not equal to the key for all values of its variables."))


class Formula(Answer):
    """A formula. Any that has the same values over the variables' ranges is right."""

    value: str
    variables: dict[str, tuple[float, float]]  # each one's range
    allow: tuple[str, ...] = ()  # engine functions that may be typed, besides those in the key

    def _check(self) -> None:
        self.value = str(self.value)
        self.variables = {name: (float(low), float(high)) for name, (low, high) in self.variables.items()}
        self.allow = known_functions(self.allow) if self.allow else ()
        for name, (low, high) in self.variables.items():
            if not (name.isidentifier() and name.isascii() and name[0].isalpha()):
                raise ValueError(f"{name!r} cannot name a variable. Spell Greek letters out, as in gamma.")
            if not -math.inf < low < high < math.inf:
                raise ValueError(f"The range of {name} must run from a lower number to a higher one.")
        sampling.samples(self.value, tuple(self.variables.items()))

    @property
    def input(self) -> Line:
        return Line("maths", 60)

    @property
    def text(self) -> str:
        return self.value.replace("**", "^")

    @property
    def latex(self) -> str:
        return latex(parse(self.value))

    @property
    def instruction(self) -> str:
        *others, last = list(self.variables) or [""]
        if others:
            return gettext("a formula in {names} and {last}", names=", ".join(others), last=last)
        return gettext("a formula in {name}", name=last) if last else gettext("a formula")

    @property
    def _reminder(self) -> str:
        """The instruction as a sentence, to follow the reason why a formula could not be read."""
        *others, last = list(self.variables) or [""]
        if others:
            return message("It asks for a formula in {names} and {last}.", names=", ".join(others), last=last)
        return (
            message("It asks for a formula in {name}.", name=last)
            if last
            else message("It asks for a formula.")
        )

    @property
    def _functions(self) -> tuple[str, ...]:
        """The engine's functions that may be typed: those allowed, and those that the key itself calls."""
        called = re.findall(r"(\w+) *\(", self.value)
        return tuple(sorted({*self.allow, *FUNCTIONS.keys() & called} - ELEMENTARY.keys()))

    def shown(self, text: str) -> str:
        return f"${latex(parse(text))}$"

    def preview(self, text: str) -> str:
        # Allow every function, or the student could find out which ones the key uses.
        return Formula("1", self.variables, tuple(FUNCTIONS.keys() - self.variables.keys())).echo(text)

    def with_answer(self, text: str, asked: Asked = UNASKED) -> Self:
        try:
            return structs.replace(self, value=text, allow=self._functions)
        except FormulaError:  # written as a student would, with implicit products
            return structs.replace(self, value=ast.unparse(self._trees(text)[0]), allow=self._functions)

    def readings(self, text: str) -> list[str]:
        """The plausible readings of typed text, in the syntax of keys. Empty if it is blank or unreadable."""
        try:
            return list(map(ast.unparse, self._trees(text))) if (text := self._admit(text)) else []
        except Unreadable:
            return []

    def sampled(self, formula: str) -> list[float]:
        """A formula's values at those of the sample points where it has one."""
        values = []
        for point in sampling.points(tuple(self.variables.items())):
            with suppress(FormulaError, TypeError):
                values.append(float(sampling.value_at(formula, point)))
        return values

    def means(self, text: str, other: str, asked: Asked = UNASKED) -> bool:
        return not self._is_far_from(other, text) and super().means(text, other, asked)

    def _is_far_from(self, formula: str, text: str) -> bool:
        """Whether typed text clearly differs from a formula at one point, which spares sampling the rest."""
        point = sampling.points(tuple(self.variables.items()))[0]
        try:
            expected = sampling.value_at(formula, point)
            gaps = [abs(run(build(tree), point) - expected) for tree in self._trees(self._admit(text))]
            return bool(min(gaps) > 1e-3 * (1 + abs(expected)))
        except (ValueError, TypeError):
            return False

    def _judge(self, text: str, asked: Asked) -> Mark:
        if typed.is_mislabelled(text, asked):
            raise Unreadable(message("The answer is labelled as another quantity."))
        if text == self.text or _is_respaced(text, self.text):
            return RIGHT
        if self._is_far_from(self.value, text):
            return _DIFFERS
        samples = sampling.samples(self.value, tuple(self.variables.items()))
        verdicts = [_agrees(tree, samples) for tree in self._trees(text)]
        if any(verdicts):
            return RIGHT
        if False not in verdicts:
            raise Unreadable(message("The formula has no value over the range of its variables."))
        return _DIFFERS

    def _echo(self, text: str) -> str:
        return f"${latex(self._trees(text)[0])}$"

    def _trees(self, text: str) -> list[ast.expr]:
        try:
            return typed.read_formula(text, tuple(self.variables), self._functions)
        except Unreadable as problem:
            raise Unreadable(sentences(problem.args[0], self._reminder)) from None


def _is_respaced(text: str, key: str) -> bool:
    """Whether the text is the key with other spaces between its tokens."""
    return text.replace(" ", "") == key.replace(" ", "") and _TOKEN.findall(text) == _TOKEN.findall(key)


def _agrees(tree: ast.expr, samples: tuple[sampling.Sample, ...]) -> bool | None:
    """Whether a formula has the key's values. None if it has them where it has any, but lacks one somewhere."""
    try:
        program = build(tree)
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
