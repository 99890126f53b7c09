"""A drawn question: plain data that rendering, grading and export read without its template.

These classes are the key format. A new field needs a default, and none is ever renamed or removed.
Text is Markdown with `$maths$`. In it `![alt](figure:NAME)` places a figure, and `⟦b⟧` inside a code
block is the blank that part b fills.
"""

import re
from typing import Any

from msgspec import Struct

from quizprop.answers import AnyAnswer, Array, Choice, Formula, Integer, Number
from quizprop.answers.inputs import names_in, options_in
from quizprop.answers.numeric import Numeric
from quizprop.answers.typed.style import Asked
from quizprop.questions.figures import Figure

BLANK = re.compile(r"⟦([a-z])⟧")


class Mistake(Struct, omit_defaults=True, gc=False):
    """A declared wrong method, with the answer that it leads to in one part."""

    id: str
    answer: str  # what a student who makes it would type
    explanation: str
    value: Any = None  # unrounded, for integer, number, array and shape parts
    formula: str = ""  # to recognise the mistake when it is made on carried values
    credit: float = 0  # not 0.0, which msgspec would omit or not by its identity, and so by the worker
    name: str = ""  # from the catalogue; empty if that lacks the id


class Part(Struct, omit_defaults=True, kw_only=True, gc=False):
    """One lettered part of a question, with its key."""

    label: str  # "1a" on a paper; the letter alone before that
    name: str  # what formulas call it
    kind: str
    points: float
    prompt: str
    answer: str  # the key as a student could type it
    rule: AnyAnswer  # the exact key, and how an answer is compared with it
    # Over givens, steps and earlier parts: the source of follow-through. For a choice that is no number,
    # it is a list with a condition for each option.
    formula: str = ""
    other_formula: str = ""  # a second way to work a numeric part out from earlier ones
    mistakes: list[Mistake]
    option_values: list[Any] = []  # for a numeric part set as multiple choice, what each option carries
    number: Integer | Number | None = None  # and the rule that it would have if it were typed
    option_ids: list[Any] = []  # for another choice that later parts follow, what formulas call each option
    source: str = ""  # for a formula, the printed one that it is worked out from
    working: str = ""  # its share of the solution. Several parts may have the same
    hint: str = ""  # holds no answer, so it may be shown before the part is answered

    @property
    def value(self) -> Any:
        """The key as later formulas see it. None if they cannot use this part."""
        rule = self.rule
        if isinstance(rule, (Numeric, Formula)):
            return rule.value
        values = self.option_values or self.option_ids
        return values[rule.right[0]] if values and isinstance(rule, Choice) else None

    @property
    def entry_names(self) -> tuple[str, ...]:
        """What is printed over the boxes of an array or a shape."""
        return names_in(self.rule.input)

    @property
    def follows(self) -> list[str]:
        """The formulas through which earlier answers reach this part. An open array's is its condition."""
        if isinstance(self.rule, Array) and self.rule.accept:
            return [self.rule.accept]
        return [formula for formula in (self.formula, self.other_formula) if formula]

    @property
    def letter(self) -> str:
        return self.label.lstrip("0123456789")

    @property
    def options(self) -> list[str]:
        """What a choice or order part letters A, B, C, …; empty for the other kinds."""
        return options_in(self.rule.input)


class Question(Struct, omit_defaults=True, kw_only=True):
    """One draw of a template."""

    template: str
    about: str
    level: int
    minutes: float
    given: dict[str, Any]  # numbers, text and nested lists, as printed
    steps: dict[str, Any] = {}  # named but not asked: a formula (text) or a value
    text: str
    parts: list[Part]
    solution: str  # the introduction to the parts' working; all of the solution if they have none
    closing: str = ""  # remarks after the parts' working
    figures: dict[str, Figure] = {}
    attempt: int = 0  # which try of the random streams was accepted
    slot: int = 0  # its place in the exam file, which shuffling does not change
    section: str = ""

    @property
    def topic(self) -> str:
        return self.template.partition("/")[0]

    @property
    def is_pool(self) -> bool:
        """Whether it was drawn from a statement pool, whose solution explains every mistake already."""
        return self.given.keys() == {"written", "style"}

    @property
    def wording(self) -> tuple[str, ...]:
        """The text, and the prompt of every part."""
        return (self.text, *[part.prompt for part in self.parts])

    @property
    def whole_solution(self) -> str:
        """The introduction, each piece of working after the labels of its parts, and the closing remarks."""
        sharing: dict[str, list[Part]] = {}
        for part in self.parts:
            if part.working:
                sharing.setdefault(part.working, []).append(part)
        blocks = [self.solution, *map(_labelled_working, sharing.values()), self.closing]
        return "\n\n".join(filter(None, blocks))

    def asked(self, part: Part) -> Asked:
        """The words that an answer to this part may use."""
        return Asked(part.prompt, self.wording, lambda: self.whole_solution)

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 6)


def _labelled_working(parts: list[Part]) -> str:
    """The working that these parts share, after their labels."""
    labels = ", ".join([f"({part.letter})" for part in parts])
    working = parts[0].working
    if working.startswith(("- ", "1. ", "|", "```")):  # a list, table or listing needs a line of its own
        return f"**{labels}** {parts[0].prompt}".rstrip() + f"\n\n{working}"
    return f"**{labels}** {working}"
