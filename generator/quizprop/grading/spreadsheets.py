"""What a spreadsheet does to code that it takes for a number or a truth value."""

import re

from quizprop.questions.question import Part

_NUMBER = re.compile(r"(-?\d+)[.,](\d+)")


def right_before_saving(part: Part, text: str) -> str:
    """The right code that may have been saved as this cell: 30 as `30.0`, 0.5 as `0,5`, True as `TRUE`."""
    if number := _NUMBER.fullmatch(text):
        typed = f"{number[1]}.{number[2]}".rstrip("0").rstrip(".")
    elif text in ("TRUE", "FALSE"):
        typed = text.capitalize()
    else:
        return ""
    return typed if part.rule.mark(typed).verdict == "right" else ""
