"""A typed formula, with its label: `dL/dw = 2x(wx-y)`."""

import ast
import math
from functools import lru_cache

from quizprop.answers.answer import Unreadable
from quizprop.answers.typed.expressions import parse_typed, vocabulary
from quizprop.answers.typed.glossary import in_english
from quizprop.answers.typed.numbers import numeral_spellings
from quizprop.answers.typed.spelling import plain_spelling
from quizprop.answers.typed.style import Asked, Style
from quizprop.answers.typed.wording import final_value, names_other_quantity
from quizprop.locale import message


@lru_cache(maxsize=2048)
def read_formula(text: str, variables: tuple[str, ...], functions: tuple[str, ...]) -> list[ast.expr]:
    """Parse typed text into a tree for each plausible reading. Raises Unreadable if there is none."""
    trees, problems = [], []
    value = final_value(in_english(plain_spelling(text)), Style(names=variables), equations=True)
    for spelling in numeral_spellings(value):
        try:
            trees += parse_typed(spelling, vocabulary(variables, functions), _finite)
        except Unreadable as problem:
            problems.append(problem)
    if not trees:
        raise problems[0]
    return trees


def is_mislabelled(text: str, asked: Asked) -> bool:
    """Whether typed text starts with the symbol of another quantity, as `∂L/∂y = …` does for ∂L/∂p."""
    label, equals, _ = text[:80].partition("=")
    return bool(equals) and names_other_quantity(plain_spelling(label), asked)


def _finite(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise Unreadable(message("The number is too large."))
    return number
