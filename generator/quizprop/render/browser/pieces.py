"""What the layouts of questions need from Python, on a site or in a file."""

from collections.abc import Callable, Mapping
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from jinja2 import Environment, StrictUndefined

from quizprop.answers.inputs import Input, Line, is_code
from quizprop.locale import gettext, ngettext, translated
from quizprop.questions.question import BLANK, Part, Question
from quizprop.render import wording
from quizprop.render.browser.prose import prose
from quizprop.render.html import BROWSER

LAYOUTS, STATIC = Path(__file__).with_name("layouts"), Path(__file__).with_name("static")
JINJA_OPTIONS: Mapping[str, Any] = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}


def equip(layouts: Environment) -> None:
    """Give an environment the filters, tests and names that the shared layouts use."""
    layouts.filters.update(prose=prose, amount=wording.amount, points=wording.points)
    layouts.tests.update(long_line=_is_long_line)
    layouts.globals.update(letters=ascii_uppercase, marking_rules=wording.marking_rules)
    # These return plain text, which Jinja escapes whole: neither a translation nor a value can add HTML.
    layouts.globals.update(gettext=gettext, ngettext=ngettext, translated=translated)


class Listing:
    """A question's text, with the input of each code part in its gap. `input` gives a part's as HTML."""

    def __init__(self, question: Question, input: Callable[[Part], str]) -> None:
        gaps = BLANK.findall(question.text)
        self._waiting = {
            part.letter: part for part in question.parts if is_code(part.rule.input) and part.letter in gaps
        }
        self._input = input
        self.labels: list[str] = []  # of the parts that have their input here
        self.html = prose(question.text, question.figures, self._fill)

    def _fill(self, letter: str) -> str:
        if not (part := self._waiting.pop(letter, None)):  # a gap that comes twice is typed once
            return BROWSER.blank(letter)
        self.labels.append(part.label)
        return self._input(part)


def _is_long_line(input: Input) -> bool:
    """Say whether an input is a line that needs a wide box, as code and formulas do."""
    return isinstance(input, Line) and input.length >= 30
