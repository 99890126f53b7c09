"""The values that a program has beyond plain ones: its classes, their objects, and tests on numbers."""

import math
from dataclasses import dataclass, replace
from typing import Any

from quizprop.source.blanks.comparison import ValueComparer
from quizprop.source.values import DIFFERENT, SAME, UNSURE, DefinedFunction, Likeness, Modelled


@dataclass(frozen=True, eq=False)
class DefinedClass(Modelled):
    """A class of the listing. `members` includes what it inherits from the listing's other classes."""

    name: str
    bases: tuple[Any, ...]
    members: dict[str, Any]

    @property
    def roots(self) -> list[Any]:
        """The classes from outside the listing on which it is built."""
        return [
            one for base in self.bases for one in (base.roots if isinstance(base, DefinedClass) else [base])
        ]

    def compare(self, typed: Any, comparer: ValueComparer) -> Likeness:
        if not isinstance(typed, DefinedClass) or typed.name != self.name:
            return DIFFERENT
        return comparer.compare(self.bases, typed.bases)


@dataclass(frozen=True, eq=False)
class Instance(Modelled):
    """The nth object that the listing makes. Its fields are in the interpreter's `memory`."""

    of: DefinedClass
    arguments: dict[str, Any]
    number: int

    def compare(self, typed: Any, comparer: ValueComparer) -> Likeness:
        if not isinstance(typed, Instance) or (typed.of.name, typed.number) != (self.of.name, self.number):
            return DIFFERENT
        return comparer.compare(self.arguments, typed.arguments)


@dataclass(frozen=True, eq=False)
class Method(Modelled):
    """A method that has been looked up and not called."""

    owner: Any
    name: str
    function: DefinedFunction | None = None

    def compare(self, typed: Any, comparer: ValueComparer) -> Likeness:
        if not isinstance(typed, Method) or typed.name != self.name:
            return DIFFERENT
        return comparer.compare(self.owner, typed.owner)


@dataclass(frozen=True, eq=False)
class Condition(Modelled):
    """A test on two numbers, as `margin > 0`, `>= 0`, `== 0` or `!= 0`.

    Margins show more than truth values: `n > 3` and `n >= 3` differ on any sample.
    """

    relation: str  # gt, ge, eq or ne
    margin: int | float
    is_linear: (
        bool  # whether the numbers were only added and subtracted, so that another margin is another test
    )

    @classmethod
    def of(cls, relation: str, left: float, right: float, is_linear: bool) -> "Condition":
        if relation in ("lt", "le"):
            return cls(relation.replace("l", "g"), right - left, is_linear)
        return cls(relation, left - right, is_linear)

    @property
    def holds(self) -> bool:
        margin = self.margin
        return {"gt": margin > 0, "ge": margin >= 0, "eq": margin == 0, "ne": margin != 0}[self.relation]

    def negated(self) -> "Condition":
        opposite = {"gt": "ge", "ge": "gt", "eq": "ne", "ne": "eq"}[self.relation]
        return replace(self, relation=opposite, margin=-self.margin)

    def compare(self, typed: Any, comparer: ValueComparer) -> Likeness:
        if not isinstance(typed, Condition):
            return DIFFERENT if isinstance(typed, bool) and typed != self.holds else UNSURE
        (relation, margin), (other, given) = self._normal_form(), typed._normal_form()
        if {relation, other} == {"eq", "ne"} and _are_close(abs(margin), abs(given)):
            return DIFFERENT
        if {relation, other} & {"eq", "ne"}:
            margin, given = abs(margin), abs(given)
        if _are_close(margin, given):
            # `<=` for `<` differs only on a tie, and a counter reaches `==` and `>=` at the same time.
            return SAME if relation == other else UNSURE
        is_linear = self.is_linear and typed.is_linear
        return DIFFERENT if is_linear or self.holds != typed.holds else UNSURE

    def _normal_form(self) -> tuple[str, float]:
        is_strict_on_counts = self.relation == "gt" and isinstance(self.margin, int)
        return ("ge", self.margin - 1) if is_strict_on_counts else (self.relation, self.margin)


def _are_close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-12, abs_tol=1e-12)
