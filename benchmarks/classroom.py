"""A simulated class: about 65% right in assorted spellings, then named mistakes, other errors and blanks.

A student who gets a number wrong goes on from it, so later parts need follow-through.
"""

import random
import re
from typing import Any

from quizprop.answers import Array, Integer, Number, Shape
from quizprop.answers.numeric import Numeric, each
from quizprop.questions.question import Part, Question
from quizprop.questions.solving import solve

AS_PRINTED = 0.6  # the share of answers that are spelt as the key would be


def answers(question: Question, elsewhere: Question, skill: float, rng: random.Random) -> dict[str, str]:
    """One student's answers by label. `elsewhere` is the same question on another paper."""
    scope, typed = dict(question.given), {}

    for part, other in zip(question.parts, elsewhere.parts, strict=True):
        luck = None if rng.random() < skill else rng.random()
        mistake = rng.choice(part.mistakes) if luck and luck < 0.4 and part.mistakes else None
        text = part.answer if luck is None else mistake.answer if mistake else other.answer
        if isinstance(rule := part.rule, Numeric):
            try:
                if luck is None:
                    rule = rule.with_value(solve(part.formula, question, scope)) if part.formula else rule
                else:
                    rule = rule.with_value(mistake.value if mistake else miscalculated(rule, rng))
            except ValueError:  # their earlier answers lead nowhere
                luck = 1.0
            scope[part.name], text = rule.rounded, rule.text
        is_blank = luck is not None and luck > 0.8
        typed[part.label] = (
            "" if is_blank else text if rng.random() < AS_PRINTED else respelt(part, text, rng)
        )
    return typed


def miscalculated(rule: Numeric, rng: random.Random) -> Any:
    if isinstance(rule, Shape):
        return [*rule.value[:-1], rng.randint(2, 99)]
    if isinstance(rule, Integer):
        return rule.value + rng.randint(1, 9)
    if isinstance(rule, Array) and not rule.tolerance:
        return each(lambda entry: entry + rng.randint(0, 1), rule.value)
    return each(lambda entry: entry * rng.uniform(0.5, 1.5), rule.value)


def respelt(part: Part, text: str, rng: random.Random) -> str:
    if isinstance(part.rule, Integer):
        bare = text.replace(",", "")
        return rng.choice([bare, bare, bare, f"{part.name} = {text}", f"{int(bare) - 2} + 2"])
    if isinstance(part.rule, Number):
        return rng.choice([text.replace(".", ","), f"≈ {text}", re.sub(r"^0\.", ".", text), f"x = {text}"])
    if isinstance(part.rule, Array | Shape):
        return rng.choice([text.replace(" ", ""), text.replace(",", ""), text[1:-1], text.replace("-", "−")])
    if part.kind == "code":
        qualified = re.sub(r"^(?=(?:Dense|Dropout|Activation|\w+Pooling2D)\()", "layers.", text)
        return rng.choice(
            [text.replace("'", '"'), text.replace(" ", ""), qualified.replace("learning_rate=", "")]
        )
    return rng.choice([text.lower(), text.replace(" ", "")])
