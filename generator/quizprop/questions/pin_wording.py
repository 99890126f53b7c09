"""Pins as the teacher writes them, and what a given may be pinned to, in words."""

import tomllib
from contextlib import suppress
from typing import Any

from quizprop.errors import some
from quizprop.questions.survey import MAX_OPTIONS, SAMPLES, Survey


def allowed(survey: Survey, name: str) -> str:
    """What a given may be pinned to, in words."""
    if not (span := survey.range_of(name)):
        values = [_toml_value(value) for value in survey.choices_of(name)]
        if len(values) == 1:
            return f"always {values[0]}" if "\n" not in str(survey.givens[name][0]) else "always the same"
        # So many different numbers in a few samples are not all that there are.
        most = SAMPLES * 2 // 3 if isinstance(survey.givens[name][0], int | float) else MAX_OPTIONS
        if len(values) <= most and max(map(len, values)) <= 40:
            return f"one of {', '.join(sorted(values))}"
        short = sorted(value for value in values if len(value) <= 40)
        return "worked out from the other givens" + (f", as {some(short, 3)}" if short else "")
    shapes, lengths = survey.shapes_of(name), survey.lengths_of(name)
    if shapes == [()]:
        return span.describe()
    lists = " or ".join(str(shape[0]) for shape in shapes if len(shape) == 1)
    matrices = " or ".join("×".join(map(str, shape)) for shape in shapes if len(shape) > 1)
    entries = span.describe(plural=True)
    if not matrices:
        return f"a list of {f'{lengths[0]} to {lengths[1]}' if lengths else lists} {entries}"
    if lengths:
        rows = (
            "as many" if survey.is_square(name) else " or ".join(sorted({str(shape[0]) for shape in shapes}))
        )
        return f"a matrix of {entries}, with {lengths[0]} to {lengths[1]} columns and {rows} rows"
    return f"a {matrices} matrix of {entries}" + (f", or a list of {lists}" if lists else "")


def as_toml(pins: dict[str, Any]) -> str:
    """Write pins as they stand in an exam file."""
    return ", ".join(f"{name} = {_toml_value(value)[:120]}" for name, value in pins.items())


def unquoted(value: Any) -> Any:
    """What a value would be in an exam file without its quotes, or else the value itself."""
    if isinstance(value, list):
        return list(map(unquoted, value))
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {value.lower()}")["value"]
    return value


def _toml_value(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml_value, value))}]"
    if isinstance(value, str):
        return '"' + repr(value)[1:-1] + '"'
    return str(value).lower() if isinstance(value, bool) else str(value)
