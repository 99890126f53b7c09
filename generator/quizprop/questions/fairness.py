"""Numbers that would make a part unfair, for which a draw is redone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from quizprop.answers import AnyAnswer, Array, Choice, Code, Integer, Number, Order, Shape
from quizprop.answers.numeric import distance, entries, shape_of
from quizprop.questions.declarations import MistakeDraft, PartDraft, Redraw

DRIFT = 3  # how far rounding earlier answers can move a later one, in units of its last digit
CALCULATOR_DIGITS = 10
Copies = dict[tuple[int, ...], list[tuple[str, Any]]]  # what can be copied from the givens, by its shape


def unfairness(parts: Sequence[PartDraft], givens: Mapping[str, Any]) -> Iterator[Redraw]:
    """Yield each reason why these parts should be drawn again."""
    copies: Copies = {}
    for part in parts:
        for mistake, clash in _clashes(part):
            if clash:
                yield Redraw(clash, mistake.id)
        rule = part.rule
        if not isinstance(rule, Number | Array) or not (tolerance := rule.tolerance):
            continue
        key = entries(rule.value)
        if rule.decimals is not None and 0 < max(map(abs, key)) < 9.5 * tolerance:
            yield Redraw(f"the key of {part.name!r} shows fewer than two significant digits", part.name)
        if not copies:
            for name, given in givens.items():
                _collect(name, given, copies)
        # A number that is one digit short still earns part of the marks, so it needs the wider berth.
        reach = tolerance * (5 if isinstance(rule, Number) else 1)
        for name, copy in copies.get(shape_of(rule.value), ()):
            if 1e-9 * reach < distance(copy, rule.value) <= reach and rule.mark(str(copy)).credit:
                yield Redraw(f"copying the given {name!r} would earn marks in {part.name!r}", part.name)


def require_writable(parts: Sequence[PartDraft]) -> None:
    """Raise Redraw if a key vanishes at the decimals that are asked for, or is longer than a calculator shows."""
    for part in parts:
        rule = part.rule
        if isinstance(rule, Number | Array) and rule.decimals is not None and rule.tolerance:
            units = max(map(abs, entries(rule.value))) / rule.tolerance
            if 0 < units < 0.5:
                raise Redraw(f"the answer to {part.name!r} would round to 0", part.name)
            if units >= 10**CALCULATOR_DIGITS:
                raise Redraw(
                    f"the answer to {part.name!r} would have over {CALCULATOR_DIGITS} digits", part.name
                )


def distinct_mistakes(part: PartDraft) -> list[MistakeDraft]:
    """The mistakes that can be told from the key and from each other, for numbers that cannot be redrawn."""
    return [mistake for mistake, clash in _clashes(part) if not clash]


def _clashes(part: PartDraft) -> Iterator[tuple[MistakeDraft, str]]:
    """Each mistake, with why it cannot be told from the key or from an earlier one; empty if it can."""
    kept: list[MistakeDraft] = []
    for mistake in part.mistakes:
        if _passes(mistake.rule, part.rule, or_partly=isinstance(part.rule, Number)):
            yield mistake, f"the mistake {mistake.id!r} passes as right in {part.name!r}"
        elif _is_within_drift(mistake.rule, part.rule):
            yield (
                mistake,
                f"the mistake {mistake.id!r} passes as right in {part.name!r} after a little rounding",
            )
        elif twin := next((other for other in kept if _passes(mistake.rule, other.rule)), None):
            yield mistake, f"the mistakes {twin.id!r} and {mistake.id!r} coincide in {part.name!r}"
        else:
            kept.append(mistake)
            yield mistake, ""


def _is_within_drift(mistake: AnyAnswer, rule: AnyAnswer) -> bool:
    """Whether going on from rounded answers could lead to the mistake, which follow-through would accept."""
    if not isinstance(rule, Number | Array) or not isinstance(mistake, Number | Array):
        return False
    alike = shape_of(mistake.value) == shape_of(rule.value)
    return alike and distance(mistake.value, rule.value) < DRIFT * rule.tolerance


def _passes(answer: AnyAnswer, rule: AnyAnswer, or_partly: bool = False) -> bool:
    """Whether one rule's key, as printed, is right by another. Reading text is spared where values settle it."""
    if isinstance(answer, (Integer, Shape)) and isinstance(rule, (Integer, Shape)):
        return answer.value == rule.value
    if isinstance(answer, (Choice, Order)) and isinstance(rule, (Choice, Order)):
        return answer.right == rule.right
    if isinstance(answer, Array) and isinstance(rule, Array) and not rule.accept:
        far = 2 * max(rule.tolerance, answer.tolerance)
        if shape_of(answer.value) == shape_of(rule.value) and distance(answer.value, rule.value) > far:
            return False
    # A much smaller number must still be read: 1.234 may pass for 1,234.
    if isinstance(answer, Number) and isinstance(rule, Number) and abs(rule.value) < 500 * abs(answer.value):
        far = 7 * max(rule.tolerance, answer.tolerance) + 1e-9 * abs(rule.value)
        if abs(answer.value - rule.value) > far:
            return False
    if isinstance(rule, Code) and not rule.could_mean(answer.text):
        return False
    mark = rule.mark(answer.text)
    return mark.verdict == "right" or (or_partly and mark.credit > 0)


def _collect(name: str, value: Any, copies: Copies) -> tuple[int, ...] | None:
    """Note every number, vector and matrix inside a given, and return its own shape if it has one."""
    shape: tuple[int, ...] | None = () if isinstance(value, int | float) else None
    if isinstance(value, list):
        inner = {_collect(name, item, copies) for item in value}
        if len(inner) == 1 and (each := inner.pop()) is not None:
            shape = (len(value), *each)
    if shape is not None:
        copies.setdefault(shape, []).append((name, value))
    return shape
