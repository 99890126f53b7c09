"""Choosing the templates of an exam's questions, where its file leaves a choice."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from quizprop.papers.giveaways import Giveaways
from quizprop.papers.past import Past
from quizprop.questions.stream import Stream


class Wanted(NamedTuple):
    """One question of the exam file."""

    choices: Sequence[str]  # the templates that it may be
    redraw: int = 0


class Picker:
    """Picks templates that are not on the paper yet, answer no other question, and are new to the class."""

    def __init__(self, seed: str, past: Past, giveaways: Giveaways) -> None:
        self._seed, self._past, self._giveaways = seed, past, giveaways
        self._taught_at = {_topic(name): place for place, name in enumerate(past.taught, 1)}
        self._chances: dict[str, int] = {}

    def pick(self, wanted: Sequence[Wanted]) -> list[str]:
        """A template for each question."""
        ids, misfits = self._pick(wanted, tight=set())
        if misfits:  # an early favourite may have ruled out several later ones
            others, fewer = self._pick(wanted, tight={tuple(wanted[place].choices) for place in misfits})
            return others if len(fewer) < len(misfits) else ids
        return ids

    def _pick(self, wanted: Sequence[Wanted], tight: set[tuple[str, ...]]) -> tuple[list[str], list[int]]:
        """The picks, and the places of those that repeat or answer another.

        Questions whose choices are `tight` pick first, and each rules out as few of those choices as it can.
        """
        ids = {place: one.choices[0] for place, one in enumerate(wanted) if len(one.choices) == 1}
        scarce, misfits = {id for choices in tight for id in choices}, []
        left = [
            (tuple(one.choices) not in tight, place) for place, one in enumerate(wanted) if place not in ids
        ]
        for is_free, place in sorted(left):
            paper = Counter(ids.values())
            ranked = self._ranked(wanted[place], paper, set() if is_free else scarce)
            fit = self._first_fit(ranked, paper, wanted[place].redraw)
            ids[place] = fit or min(
                ranked, key=lambda id: len(self._giveaways.listed_with(id) & paper.keys())
            )
            if not fit or fit in paper:
                misfits.append(place)
        return [ids[place] for place in range(len(wanted))], misfits

    def _ranked(self, wanted: Wanted, paper: Counter[str], scarce: set[str]) -> list[str]:
        """The choices that the paper has least often, the best first."""
        topics = Counter(map(_topic, paper.elements()))

        def rank(id: str) -> tuple[int, tuple[int, int], tuple[int, ...], int]:
            ruled_out = len(self._giveaways.listed_with(id) & scarce)
            # Topics take turns, or else the last one taught would fill the paper.
            recency = (topics[_topic(id)], -self._taught_at.get(_topic(id), 0)) if self._taught_at else ()
            return ruled_out, self._past.times_set.get(id, (0, 0)), recency, self._chance(id)

        fewest = min(paper[id] for id in wanted.choices)
        return sorted((id for id in wanted.choices if paper[id] == fewest), key=rank)

    def _first_fit(self, ranked: list[str], paper: Counter[str], redraw: int) -> str:
        """The first that neither answers the paper nor is answered by it, if any. A redraw takes a later one."""
        fitting = (id for id in ranked if not self._giveaways.clashes(id, paper))
        if not redraw:
            return next(fitting, "")
        ids = list(fitting)
        return ids[redraw % len(ids)] if ids else ""

    def _chance(self, id: str) -> int:
        if id not in self._chances:
            self._chances[id] = Stream(self._seed, id, 0).integer(0, 2**32)
        return self._chances[id]


def _topic(name: str) -> str:
    return name.partition("/")[0]
