"""Laying out options so that, over a class, neither position nor size gives the answer away."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from msgspec import Struct, structs

from quizprop.answers import Choice, Integer, Number, Order
from quizprop.questions.declarations import Picked, Redraw, Slip, Typed
from quizprop.questions.printing import Rounded, print_value, settle_signs
from quizprop.questions.question import Mistake, Part
from quizprop.questions.stream import Stream

NUMERIC_OPTIONS = 4


class Dealer(Struct):
    draw: Stream
    seed: tuple[object, ...]  # the same on all papers
    paper: int
    printed: Mapping[str, list[str]]  # the options of each part, if this paper was printed before

    def turn(self, count: int, *purpose: object) -> int:
        """One of range(count). Each run of that many papers gets every value once."""
        run, place = divmod(self.paper, count)
        return Stream(*self.seed, *purpose, run).shuffled(range(count))[place]

    def arrange(self, name: str, texts: Mapping[Any, str], right: Any = None) -> list[Any]:
        """The ids in printing order, with `right` at its turn."""
        ids = self.draw.shuffled([id for id in texts if right is None or id != right])
        if right is not None:
            ids.insert(self.turn(len(texts), name, "position"), right)
        printed = self.printed.get(name, [])
        if sorted(printed) == sorted(texts.values()):
            ids.sort(key=lambda id: printed.index(texts[id]))  # a corrected key must not move the options
        return ids


def lay_out(part: Picked, texts: Mapping[Any, str], dealer: Dealer) -> Typed:
    for id in (*part.right, *(id for picks in part.mistakes.values() for id in picks)):
        if id not in texts:
            raise ValueError(f"the part {part.name!r} has no option {id!r}")
    if part.kind == "order":
        texts = {id: texts[id] for id in part.right}
    if len(set(texts.values())) < len(texts):
        raise Redraw(f"two options of {part.name!r} coincide")
    single = part.right[0] if part.kind == "one" else None
    ids = dealer.arrange(part.name, texts, single) if part.shuffle else list(texts)
    if part.kind == "order" and part.name not in dealer.printed and _gives_away(ids, list(part.right)):
        raise Redraw(f"the items of {part.name!r} are printed in order, or nearly")

    def rule(picks: Sequence[Any]) -> Choice | Order:
        options, indexes = [texts[id] for id in ids], [ids.index(id) for id in picks]
        if part.kind == "order":
            return Order(options, right=indexes)
        return Choice(options, right=sorted(indexes), many=part.kind == "many")

    slips = [Slip(id, rule(picks)) for id, picks in part.mistakes.items()]
    return Typed(part.name, part.weight, rule(part.right), slips)


def _gives_away(printed: list[Any], right: list[Any]) -> bool:
    """In order, or, for four items and more, with only one out of place."""
    shorter = ([[id for id in ids if id != moved] for ids in (printed, right)] for moved in right)
    return printed == right or (len(right) > 3 and any(first == second for first, second in shorter))


def as_multiple_choice(part: Part, dealer: Dealer) -> Part:
    """A numeric part with its mistakes as distractors, topped up with near misses. Others are unchanged."""
    rule = part.rule
    if not isinstance(rule, Integer | Number):
        return part
    ids = {rule.with_value(mistake.value).rounded: mistake for mistake in part.mistakes}
    values = dict(enumerate([rule.rounded, *_distractors(rule, list(ids), dealer, part.name)]))
    precision = (rule.digits, rule.decimals) if isinstance(rule, Number) else ()
    unit = rule.unit if rule.unit in ("", "%") else f" {rule.unit}"
    texts = {id: settle_signs(print_value(Rounded(v, *precision), "text")) + unit for id, v in values.items()}
    order = dealer.arrange(part.name, texts, 0)
    choice = Choice([texts[id] for id in order], right=[order.index(0)])
    shown = [values[id] for id in order]
    mistakes = [
        Mistake(mistake.id, ascii_uppercase[shown.index(value)], mistake.explanation, credit=mistake.credit)
        for value, mistake in ids.items()
        if value in shown
    ]
    return structs.replace(
        part,
        kind=choice.kind,
        rule=choice,
        answer=choice.text,
        formula="",
        mistakes=mistakes,
        option_values=[values[id] if id else rule.value for id in order],
    )


def _distractors(rule: Integer | Number, mistakes: list[Any], dealer: Dealer, name: str) -> list[Any]:
    key = rule.rounded
    unit = 1 if isinstance(rule, Integer) else 10 * (rule.tolerance or 0.01)
    # Near misses keep the key's sign and stay below 1 (or 100%) with it: nobody picks a probability of 1.2.
    ceiling = 100 if rule.unit == "%" else 1
    low = 0 if key > 0 or isinstance(rule, Integer) else -float("inf")
    high = 0 if key < 0 else ceiling if isinstance(rule, Number) and key < ceiling else float("inf")
    sides = []
    for direction, edge in ((-1, low), (1, high)):
        side = [value for value in mistakes if (value - key) * direction > 0]
        room = min(abs(edge - key), abs(key))
        for count in range(1, NUMERIC_OPTIONS + 1):
            distance = max(room * (count + dealer.draw.decimal(-0.3, 0.3, step=0.01)) / 6, count * unit)
            miss = key + direction * distance
            miss = rule.with_value(round(miss) if isinstance(rule, Integer) else miss).rounded
            if miss not in side and (edge - miss) * direction >= 0:
                side.append(miss)
        sides.append(side)
    below, above = sides
    wanted = NUMERIC_OPTIONS - 1
    rank = min(max(dealer.turn(NUMERIC_OPTIONS, name, "rank"), wanted - len(above)), len(below))
    return below[:rank] + above[: wanted - rank]
