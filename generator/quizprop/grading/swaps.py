"""Scripts whose answers fit another paper far better than their own."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from quizprop.grading.entries import ScriptId
from quizprop.grading.scores import ScriptScore
from quizprop.papers.index import Papers
from quizprop.questions.question import Part

MIN_GAIN = 3  # parts that only the other paper's key makes right
GAIN_PER_LOSS = 3  # and this many for each that only the script's own paper makes right
FALSE_ALARM_ODDS = 20_000  # against an honest script fitting any other paper this well
ODDS_IF_SUSPECT = 20  # the same, where there is another reason for doubt
_COMMON = 40  # an answer that more papers share than this points to none of them
_UNSEEN = 100  # answers that no paper has, which is what makes a match count in a small class
_NUMBER = re.compile(r"\d+(?:\.\d+)?|\.\d+")
_GROUPING = re.compile(r"[, ](?<=\d.)(?<!\b0.)(?=\d{3}\b)")


class Swap(NamedTuple):
    script: ScriptId
    fits: str  # the other paper's code
    right_there: int
    right_here: int


def find_swaps(
    papers: Papers, scripts: Iterable[ScriptScore], suspects: Container[ScriptId] = ()
) -> list[Swap]:
    """Find such scripts. A table of the keys proposes one other paper for each, and only that one is marked."""
    keys = _Keys(papers)
    swaps = (
        _check(script, keys, ODDS_IF_SUSPECT if script.id in suspects else FALSE_ALARM_ODDS)
        for script in scripts
        if len(keys.papers) > 1
    )
    return [swap for swap in swaps if swap]


class _Keys:
    """Every paper's printed answers as numbers that stand for them: a row a label, and a column a paper."""

    def __init__(self, papers: Papers) -> None:
        self.papers, self.column = papers.key.papers, papers.place
        self._row = {label: row for row, label in enumerate(papers.labels)}
        self._answers: dict[str, int] = defaultdict(count(1).__next__)  # 0 is a label that the paper lacks
        self._signatures: dict[Hashable, int] = defaultdict(count(1).__next__)

    @cached_property
    def _exact(self) -> np.ndarray:
        table = [[0] * len(self.papers) for _ in self._row]
        for column, paper in enumerate(self.papers):
            for part in paper.parts:
                table[self._row[part.label]][column] = self._answers[part.answer]
        return np.array(table, dtype=np.int32)

    @cached_property
    def _rough(self) -> np.ndarray:
        exact = self._exact  # which lists the answers
        signatures = [0, *(self._signatures[_signature(text)] for text in self._answers)]
        return np.array(signatures, np.int32).take(exact)

    def differences(self, labels: list[str], code: str) -> np.ndarray:
        """For each paper, in how many of these parts its key is not that of the paper with this code."""
        rows = self._exact.take(list(map(self._row.__getitem__, labels)), axis=0)
        return np.asarray((rows != rows[:, self.column[code], None]).sum(axis=0, dtype=np.int16))

    def alike(self, answers: dict[str, str]) -> np.ndarray:
        """For each answer, which papers have a key like it."""
        rows = self._rough[[self._row[label] for label in answers]]
        signatures = [self._signatures.get(_signature(text), -1) for text in answers.values()]
        return np.asarray(rows == np.array(signatures, np.int32)[:, None])


def _signature(text: str) -> Hashable:
    """A rough form that two spellings of one answer mostly share: whole numbers exactly, others to two digits."""
    numbers = _NUMBER.findall(_GROUPING.sub("", text[:40]))[:3]
    return tuple(map(_roughly, numbers)) or text[:200].casefold()


def _roughly(number: str) -> str:
    return f"{float(number):.2g}" if "." in number else number


def _check(script: ScriptScore, keys: _Keys, odds: float) -> Swap | None:
    """The paper that the script fits far better than its own, if luck cannot explain that."""
    right, missed = [], {}
    for score in script.parts:
        if score.paper != script.id.paper:
            return None
        if score.verdict == "right" and not score.carried:
            right.append(score.part.label)
        elif score.answer:
            missed[score.part.label] = score.answer
    if len(missed) < MIN_GAIN:
        return None
    lost = keys.differences(right, script.id.paper)
    possible = lost <= len(missed) // GAIN_PER_LOSS
    possible[keys.column[script.id.paper]] = False
    if not possible.any():
        return None
    alike = keys.alike(missed)
    votes = alike[alike.sum(axis=1) <= max(_COMMON, len(keys.papers) // 8)].sum(axis=0) * possible
    if votes[best := int(votes.argmax())] < MIN_GAIN:
        return None
    least = max(MIN_GAIN, GAIN_PER_LOSS * lost[best])
    if alike[:, best].sum() < least / 3:  # most right answers look like their key
        return None
    other = keys.papers[best]
    fitting = [
        [p for p in question.parts if p.label in missed and p.rule.mark(missed[p.label]).verdict == "right"]
        for question in other.questions
    ]
    if (gained := sum(map(len, fitting))) < least:
        return None
    evidence = sum(_surprise(parts, keys) for parts in fitting if parts)
    ways_to_be_lucky = (len(keys.papers) - 1) * math.comb(len(fitting), sum(map(bool, fitting)))
    if evidence < math.log(odds * ways_to_be_lucky):
        return None
    return Swap(script.id, other.id, gained + len(right) - int(lost[best]), len(right))


def _surprise(parts: list[Part], keys: _Keys) -> float:
    """The log of the odds against hitting these keys of one question by luck."""
    shared = keys.alike({part.label: part.answer for part in parts}).sum(axis=1)
    chances = [
        1 / len(part.options) if part.options else papers / (len(keys.papers) + _UNSEEN)
        for part, papers in zip(parts, shared, strict=True)
    ]
    return -math.log(min(chances)) + 0.5 * (len(parts) - 1)  # the other parts follow from the same numbers
