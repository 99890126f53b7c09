"""A correct training program, and bugs that each replace one of its lines."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_PROGRAM = """x = x / {top}
{model} = Sequential()
{model}.add(Input(shape={shape}))
{model}.add(Flatten())
{model}.add(Dense({units}, activation='{activation}'))
{model}.add(Dropout({rate}))
{model}.add(Dense({classes}, activation='softmax'))
{variable} = {optimizer}(learning_rate={step})
{model}.compile(optimizer={variable}, loss='sparse_categorical_crossentropy')
{model}.fit(x, y, epochs={epochs}, batch_size={batch})"""


class Bug(NamedTuple):
    """A wrong line, to stand in place of a right one."""

    line: int  # counted from 1
    source: str
    raises: bool  # otherwise the program runs, but does the wrong thing


BUGS = {
    "floor-division": Bug(1, "x = x // {top}", raises=False),
    "batch-axis": Bug(3, "{model}.add(Input(shape={batch_shape}))", raises=True),
    "class-not-layer": Bug(4, "{model}.add(Flatten)", raises=True),
    "no-activation": Bug(5, "{model}.add(Dense({units}))", raises=False),
    "keep-rate": Bug(6, "{model}.add(Dropout({keep}))", raises=False),
    "sigmoid-output": Bug(7, "{model}.add(Dense({classes}, activation='sigmoid'))", raises=False),
    "lr": Bug(8, "{variable} = {optimizer}(lr={step})", raises=True),
    "label-format": Bug(
        9, "{model}.compile(optimizer={variable}, loss='categorical_crossentropy')", raises=True
    ),
    "swapped": Bug(10, "{model}.fit(x, y, epochs={batch}, batch_size={epochs})", raises=False),
}


def correct_lines(values: Mapping[str, Any]) -> list[str]:
    """Return the program's lines, with these values for the names in braces."""
    return _PROGRAM.format(**values).splitlines()


def lines_with_bug(bug: Bug, values: Mapping[str, Any]) -> list[str]:
    """Return the same lines, with the bug in place of one."""
    lines = correct_lines(values)
    lines[bug.line - 1] = bug.source.format(**values)
    return lines
