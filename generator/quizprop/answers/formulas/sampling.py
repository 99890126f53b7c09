"""A key formula's values at fixed points inside the ranges of its variables."""

import math
import re
from functools import lru_cache
from typing import Any

from quizprop.answers.formulas.evaluator import FormulaError, compiled, evaluate, names, parse, run

POINTS = 13  # a prime, so that every stride below visits each slice of a range once
TOLERANCE = 1e-9
_NUMBER = re.compile(r"(?<![\w.])((?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?)(?![\w.])")

Ranges = tuple[tuple[str, tuple[float, float]], ...]
Point = dict[str, float]
Sample = tuple[Point, float, float]  # a point, the key's value there, and the allowed gap


@lru_cache(maxsize=256)
def points(ranges: Ranges) -> list[Point]:
    """Choose the sample points: one in each equal slice of every range, away from round numbers."""
    found: list[Point] = [{} for _ in range(POINTS)]
    for i, point in enumerate(found):
        for j, (name, (low, high)) in enumerate(sorted(ranges)):
            which = (i * (1 + 5 * j % (POINTS - 1)) + 3 * j) % POINTS
            within = 0.05 + 0.9 * (math.sqrt(2 + i + POINTS * j) * math.e % 1)
            point[name] = low + (high - low) * (which + within) / POINTS
    return found


@lru_cache(maxsize=2048)
def samples(formula: str, ranges: Ranges) -> tuple[Sample, ...]:
    """Evaluate a key at each sample point, with the gap that an equal formula may leave there."""
    pattern, numbers = _without_numbers(formula)
    if unknown := names(pattern) - {*numbers, *dict(ranges)}:
        raise FormulaError(f"`{formula}` uses {', '.join(sorted(unknown))}, which has no declared range.")
    values = [value_at(formula, point) for point in points(ranges)]
    if not all(isinstance(value, (int, float)) for value in values):
        raise FormulaError(f"`{formula}` must give one number.")
    values = list(map(float, values))
    # Where the key is 0 or nearly so, an equal formula may still leave noise.
    floor = 1e-4 * sorted(map(abs, values))[POINTS // 2] or 1e-4 * (max(map(abs, values)) or 1)
    return tuple((p, v, TOLERANCE * max(abs(v), floor)) for p, v in zip(points(ranges), values, strict=True))


def value_at(formula: str, point: Point) -> Any:
    """Evaluate a formula at one point."""
    pattern, numbers = _without_numbers(formula)
    try:
        return run(compiled(pattern), point | numbers)
    except FormulaError:
        return evaluate(formula, point)  # which says it in the formula's own words


@lru_cache(maxsize=4096)
def _without_numbers(formula: str) -> tuple[str, dict[str, float]]:
    """Replace a formula's numbers by names, so that those of all papers compile to one program."""
    pieces, numbers = [formula] if re.search("['\"]", formula) else _NUMBER.split(formula), {}
    for i in range(1, len(pieces), 2):
        numbers[f"_{i}"] = float(pieces[i]) if "." in pieces[i] else int(pieces[i])
        pieces[i] = f"_{i}"  # no variable starts like this
    try:
        parse(pattern := "".join(pieces))
    except FormulaError:
        return formula, {}  # so that the error quotes the formula itself
    return pattern, numbers
