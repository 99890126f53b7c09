"""What a spreadsheet does to an answer that it takes for a number or a truth value."""

import re

from quizprop.questions.question import Part

_NUMBER = re.compile(r"(-?\d+)[.,](\d+)")
_NEGATIVE = re.compile(r"-([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{3,14})")


def spreadsheet_doubt(part: Part, text: str) -> str:
    """Why a cell that is not right may not be what the student wrote, or nothing."""
    if part.kind == "code":
        typed = _code_before_saving(text)
    elif part.kind in ("shape", "array") and (negative := _NEGATIVE.fullmatch(text)):
        typed = f"({int(negative[1].replace(',', '')):,})"  # to an accountant, (784,200) is -784,200
    else:
        return ""
    if typed and part.rule.mark(typed).verdict == "right":
        return f"A spreadsheet may have made this of {typed}, which is right. Look at the script."
    if part.kind == "shape":  # never negative, and it may earn follow-through
        return f"A spreadsheet may have made this of {typed}. Look at the script."
    return ""


def _code_before_saving(text: str) -> str:
    """30 may be saved as `30.0`, 0.5 as `0,5`, and True as `TRUE`."""
    if number := _NUMBER.fullmatch(text):
        return f"{number[1]}.{number[2]}".rstrip("0").rstrip(".")
    return text.capitalize() if text in ("TRUE", "FALSE") else ""
