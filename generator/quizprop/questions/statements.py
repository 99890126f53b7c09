"""A pool's statements and written questions: the conditions nested below each, and which are left to ask."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from quizprop.errors import QuizpropError
from quizprop.frameworks import Framework
from quizprop.questions.bank import template_id
from quizprop.questions.framework_choice import framework_named
from quizprop.questions.limits import Limits, statement_digest
from quizprop.questions.outline import Item, ProseError, items

_NAME = r"`?[\w/\\.-]*\w`?"
_CONDITION = re.compile(rf"(needs|not with|framework) *: *({_NAME}(?: *, *{_NAME})*)\.?", re.I)


class Statement(NamedTuple):
    number: int  # its place in its section, from 1
    item: Item  # without its conditions
    needs: tuple[str, ...]  # topics and templates that must have been taught
    not_with: tuple[str, ...]  # those that answer it, or that it answers
    framework: Framework | None  # the only one in which it is asked


class Standing(IntEnum):
    """How fit a statement is to be asked, from the best to the worst."""

    FRESH = 0
    USED = 1  # by an earlier assessment
    TAKEN = 2  # by another question from the same pool on this paper
    BARRED = 3


@lru_cache(maxsize=1024)
def read_statements(section: str) -> tuple[Statement, ...]:
    """Read a section's list, taking the conditions out of what is nested below each item."""
    statements = []
    for number, item in enumerate(items(section), 1):
        rest: list[str] = []
        names: dict[str, list[str]] = {"needs": [], "not with": [], "framework": []}
        for child in item.children:
            word, listed = condition(child)
            if word:
                names[word] += listed
            else:
                rest.append(child)
        plain = Item(item.text, tuple(rest))
        framework = _only_framework(names["framework"], item)
        statements.append(
            Statement(number, plain, tuple(names["needs"]), tuple(names["not with"]), framework)
        )
    return tuple(statements)


def statements_in(section: str, framework: Framework) -> list[Statement]:
    """The statements of a section that may be asked in this framework."""
    return [one for one in read_statements(section) if one.framework in (None, framework)]


def _only_framework(names: list[str], item: Item) -> Framework | None:
    try:
        frameworks = set(map(framework_named, names))
    except QuizpropError as error:
        raise ProseError(f"{error.message} {error.hint}".rstrip("."), item.text[:40]) from None
    return frameworks.pop() if len(frameworks) == 1 else None


def condition(text: str) -> tuple[str, list[str]]:
    """Read `needs: a, b`, `not with: a, b` or `framework: a` as its word and ids. Any other text has neither."""
    match = _CONDITION.fullmatch(text)
    return (
        (match[1].lower(), list(map(template_id, match[2].replace("`", "").split(","))))
        if match
        else ("", [])
    )


def standing(statement: Statement, limits: Limits) -> Standing:
    if not all(map(limits.has_taught, statement.needs)) or any(map(limits.has_beside, statement.not_with)):
        return Standing.BARRED
    if not limits.is_dealt(statement.number):
        return Standing.TAKEN
    if limits.used and statement_digest(statement.item.text) in limits.used:
        return Standing.USED
    return Standing.FRESH


def askable(kinds: Sequence[Sequence[Statement]], limits: Limits, fewest: int) -> list[list[Statement]]:
    """Of each kind, the fresh statements. If that leaves too few, the less fit ones follow them."""
    ranked = [[(standing(one, limits), one) for one in kind] for kind in kinds]
    for worst in (Standing.FRESH, Standing.USED, Standing.TAKEN):
        kept = [[pair for pair in kind if pair[0] <= worst] for kind in ranked]
        if min(map(len, kept)) >= fewest:
            break
    return [[one for _, one in sorted(kind, key=lambda pair: pair[0])] for kind in kept]
