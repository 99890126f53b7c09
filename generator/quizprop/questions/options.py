"""Laying out options so that, over a class, neither position nor size gives the answer away."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from quizprop.answers import Choice, Order
from quizprop.answers.numeric import plain_data
from quizprop.questions.closing_options import CLOSING_IDS, staying_last
from quizprop.questions.declarations import ChoiceDraft, DeclarationError, MistakeDraft, PartDraft, Redraw
from quizprop.questions.stream import Stream


class OptionShuffler(Struct):
    """Orders one paper's options, so that over a class the right one takes each place equally often."""

    draw: Stream
    seed: tuple[object, ...]  # the same on all papers
    paper: int
    printed: Mapping[str, list[str]]  # the options of each part, if this paper was printed before

    def turn(self, count: int, *purpose: object) -> int:
        """Pick from range(count), so that each run of that many papers gets every value once."""
        run, place = divmod(self.paper, count)
        return Stream(*self.seed, *purpose, run).shuffled(range(count))[place]

    def arrange(
        self, name: str, texts: Mapping[Any, str], right: Any = None, last: Sequence[Any] = ()
    ) -> list[Any]:
        """The ids in printing order: with `right` at its turn, and those in `last` at the end."""
        ids = self.draw.shuffled([id for id in texts if right is None or id != right])
        ids = [id for id in ids if id not in last]
        if right is not None and right not in last:
            ids.insert(self.turn(len(ids) + 1, name, "position"), right)
        ids += last
        printed = self.printed.get(name, [])
        if sorted(printed) == sorted(texts.values()):
            ids.sort(key=lambda id: printed.index(texts[id]))  # a corrected key must not move the options
        return ids


def lay_out(part: ChoiceDraft, texts: Mapping[Any, str], shuffler: OptionShuffler) -> PartDraft:
    """Put a choice's options in their printed order, and make its rule. `texts` has them by id."""
    for id in (*part.right, *part.follows, *(id for picks in part.mistakes.values() for id in picks)):
        if id not in texts:
            raise DeclarationError(f"the part {part.name!r} has no option {id!r}", part.name)
    if part.kind == "order":
        texts = {id: texts[id] for id in part.right}
    if len(set(texts.values())) < len(texts):
        raise Redraw(f"two options of {part.name!r} coincide", part.name)
    single = part.right[0] if part.kind == "one" else None
    last = [] if part.kind == "order" else _last(texts)
    ids = shuffler.arrange(part.name, texts, single, last) if part.shuffle else list(texts)
    if part.kind == "order" and part.name not in shuffler.printed and _gives_away(ids, list(part.right)):
        raise Redraw(f"the items of {part.name!r} are printed in order, or nearly", part.name)

    def rule(picks: Sequence[Any]) -> Choice | Order:
        options, indexes = [texts[id] for id in ids], [ids.index(id) for id in picks]
        if part.kind == "order":
            return Order(options, right=indexes)
        return Choice(options, right=sorted(indexes), many=part.kind == "many")

    mistakes = [MistakeDraft(id, rule(picks)) for id, picks in part.mistakes.items()]
    conditions = f"[{', '.join(part.follows.get(id, 'False') for id in ids)}]" if part.follows else ""
    option_ids = plain_data(ids) if part.is_followed else []
    return PartDraft(part.name, part.weight, rule(part.right), mistakes, conditions, option_ids=option_ids)


def _last(texts: Mapping[Any, str]) -> list[Any]:
    """The ids of the options that stay at the end."""
    stays = staying_last(tuple(texts.values()))
    return [id for id, by_words in zip(texts, stays, strict=True) if by_words or id in CLOSING_IDS]


def _gives_away(printed: list[Any], right: list[Any]) -> bool:
    """Whether items are printed in the right order or, if there are four or more, with only one out of place."""
    shorter = ([[id for id in ids if id != moved] for ids in (printed, right)] for moved in right)
    return printed == right or (len(right) > 3 and any(first == second for first, second in shorter))
