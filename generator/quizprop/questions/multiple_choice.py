"""Setting counts and numbers as multiple choice, with options that mistakes lead to."""

from contextlib import suppress
from itertools import chain, zip_longest
from string import ascii_uppercase
from typing import Any

from msgspec import structs

from quizprop.answers import Choice, Formula, Integer, Number
from quizprop.answers.numeric import Numeric
from quizprop.questions.fairness import DRIFT
from quizprop.questions.options import OptionShuffler
from quizprop.questions.printing import Rounded, print_value, settle_signs
from quizprop.questions.question import Mistake, Part, Question
from quizprop.questions.solving import solve

NUMERIC_OPTIONS = 4

Route = dict[str, Any]  # by name, the answers of a student who makes one mistake and goes on from it


def as_multiple_choice(
    question: Question, shuffler: OptionShuffler, saved: Question | None = None
) -> list[Part]:
    """The question's parts, with four options for each count and number. `saved` is how it was printed."""
    printed = {part.name: part.option_values for part in saved.parts} if saved else {}
    parts: list[Part] = []
    routes: list[Route] = []
    for part in question.parts:
        rule = part.rule
        if isinstance(rule, Numeric):
            routes = [route for route in routes if _extend_route(route, part, rule, question)]
        if isinstance(rule, Integer | Number):
            carried = [rule.with_value(route[part.name]).rounded for route in routes]
            wrong = _as_printed(rule, printed.get(part.name, [])) or _distractors(
                rule, _tempting(part, rule, carried), shuffler, part.name
            )
            part = _with_options(part, rule, wrong, shuffler)
            # A student whose result is not on offer leaves the route there.
            routes = [
                one for one, value in zip(routes, carried, strict=True) if value in (rule.rounded, *wrong)
            ]
        if isinstance(rule, Numeric | Formula):
            started = [{part.name: one.answer if one.value is None else one.value} for one in part.mistakes]
            routes = started + routes  # the latest mistakes bear most directly on the next part
        parts.append(part)
    return parts


def _extend_route(route: Route, part: Part, rule: Numeric, question: Question) -> bool:
    """Add the part's value to the route. False if the route leads to no answer."""
    with suppress(ValueError, TypeError):
        value = solve(part.formula, question, question.given | route) if part.formula else rule.value
        route[part.name] = rule.with_value(value).value
    return part.name in route


def _tempting(part: Part, rule: Integer | Number, carried: list[Any]) -> list[Any]:
    """Wrong values to offer: by turns, one that an earlier mistake leads to and one of the part's own mistakes."""
    own = [rule.with_value(mistake.value).rounded for mistake in part.mistakes]
    # Options that differ only as rounding does would be a guess.
    gap = DRIFT * rule.tolerance if isinstance(rule, Number) else 0
    fair: list[Any] = []
    for value in carried:
        if isinstance(rule, Integer) and value < 0 <= rule.value:
            continue  # anyone could rule out a negative count
        others = [rule.rounded, *fair, *(one for one in own if one != value)]
        if all(abs(value - other) > gap for other in others):
            fair.append(value)
    return list(dict.fromkeys(one for one in chain(*zip_longest(fair, own)) if one is not None))


def _as_printed(rule: Integer | Number, values: list[Any]) -> list[Any]:
    """The wrong options of a paper that was printed before. Empty unless it offers the key."""
    if isinstance(rule, Number):
        values = [rule.with_value(value).rounded for value in values]
    wrong = [value for value in values if value != rule.rounded]
    return wrong if len(wrong) == len(values) - 1 else []


def _with_options(part: Part, rule: Integer | Number, wrong: list[Any], shuffler: OptionShuffler) -> Part:
    values = dict(enumerate([rule.rounded, *wrong]))
    precision = (rule.digits, rule.decimals) if isinstance(rule, Number) else ()
    unit = rule.unit if rule.unit in ("", "%") else f" {rule.unit}"
    texts = {id: settle_signs(print_value(Rounded(v, *precision), "text")) + unit for id, v in values.items()}
    order = shuffler.arrange(part.name, texts, 0)
    choice = Choice([texts[id] for id in order], right=[order.index(0)])
    shown = [values[id] for id in order]
    by_value: dict[Any, Mistake] = {rule.with_value(one.value).rounded: one for one in part.mistakes}
    mistakes = [
        structs.replace(mistake, answer=ascii_uppercase[shown.index(value)])
        for value, mistake in by_value.items()
        if value in shown
    ]
    return structs.replace(
        part,
        kind=choice.kind,
        rule=choice,
        answer=choice.text,
        mistakes=mistakes,
        option_values=[values[id] if id else rule.value for id in order],
        number=rule,
    )


def _distractors(
    rule: Integer | Number, tempting: list[Any], shuffler: OptionShuffler, name: str
) -> list[Any]:
    """The tempting values, topped up with near misses, so that the key takes each rank in turn."""
    key = rule.rounded
    unit = 1 if isinstance(rule, Integer) else 10 * (rule.tolerance or 0.01)
    # Near misses keep the key's sign and stay below 1 (or 100%) with it: nobody picks a probability of 1.2.
    ceiling = 100 if rule.unit == "%" else 1
    low = 0 if key > 0 or isinstance(rule, Integer) else -float("inf")
    high = 0 if key < 0 else ceiling if isinstance(rule, Number) and key < ceiling else float("inf")
    sides = []
    for direction, edge in ((-1, low), (1, high)):
        side = [value for value in tempting if (value - key) * direction > 0]
        room = min(abs(edge - key), abs(key))
        for count in range(1, NUMERIC_OPTIONS + 1):
            distance = max(room * (count + shuffler.draw.decimal(-0.3, 0.3, step=0.01)) / 6, count * unit)
            miss = key + direction * distance
            miss = rule.with_value(round(miss) if isinstance(rule, Integer) else miss).rounded
            if miss not in side and (edge - miss) * direction >= 0:
                side.append(miss)
        sides.append(side)
    below, above = sides
    wanted = NUMERIC_OPTIONS - 1
    rank = min(max(shuffler.turn(NUMERIC_OPTIONS, name, "rank"), wanted - len(above)), len(below))
    return below[:rank] + above[: wanted - rank]
