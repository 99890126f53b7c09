"""Scripts whose answers fit another paper far better than their own."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from quizprop.grading.entries import ScriptId
from quizprop.grading.papers import Papers
from quizprop.grading.scores import ScriptScore
from quizprop.questions.question import Part

MIN_GAIN = 3  # parts that only the other paper's key makes right
FALSE_ALARM_ODDS = 20_000  # against an honest script fitting any other paper this well
_COMMON = 40  # an answer that more papers share than this points to none of them
_UNSEEN = 100  # answers that no paper has, which is what makes a match count in a small class
_NUMBER = re.compile(r"\d*\.?\d+")
_GROUPING = re.compile(r"(?<=\d)(?<!\b0)[, ](?=\d{3}\b)")

_Index = dict[tuple[str, Hashable], list[str]]


class Swap(NamedTuple):
    script: ScriptId
    fits: str  # the other paper's code
    right_there: int
    right_here: int


def find_swaps(papers: Papers, scripts: Iterable[ScriptScore]) -> list[Swap]:
    """An index of the keys proposes one other paper per script, and only that one is marked."""
    on_one_paper = (s for s in scripts if all(score.paper == s.id.paper for score in s.parts))
    suspects = [script for script in on_one_paper if len(_missed(script)) >= MIN_GAIN]
    if len(papers.by_code) < 2 or not suspects:
        return []
    index: _Index = defaultdict(list)
    for paper in papers.key.papers:
        for part in paper.parts:
            index[part.label, _signature(part.answer)].append(paper.id)
    swaps = (_check(script, index, papers) for script in suspects)
    return [swap for swap in swaps if swap]


def _missed(script: ScriptScore) -> dict[str, str]:
    """The answers that are not this paper's key, by label as printed."""
    return {s.part.label: s.answer for s in script.parts if s.answer and (s.verdict != "right" or s.carried)}


@lru_cache(maxsize=50_000)
def _signature(text: str) -> Hashable:
    """Mostly equal for two spellings of one answer: whole numbers exactly, others to two digits."""
    numbers = _NUMBER.findall(_GROUPING.sub("", text[:40]))[:3]
    return tuple([f"{float(n):.2g}" if "." in n else n for n in numbers]) or text[:200].casefold()


def _check(script: ScriptScore, index: _Index, papers: Papers) -> Swap | None:
    missed = _missed(script)
    votes: Counter[str] = Counter()
    for label, answer in missed.items():
        if len(codes := index.get((label, _signature(answer)), ())) <= max(_COMMON, len(papers.by_code) // 8):
            votes.update(codes)
    votes.pop(script.id.paper, None)
    if not votes or (best := votes.most_common(1)[0])[1] < MIN_GAIN:
        return None
    other = papers.by_code[best[0]]
    here = {s.part.label: s.part.answer for s in script.parts if s.verdict == "right" and not s.carried}
    lost = sum(here.get(part.label, part.answer) != part.answer for part in other.parts)
    needed = max(MIN_GAIN, 3 * lost)
    if len(missed) < needed:
        return None
    fitting = [
        [p for p in question.parts if p.label in missed and p.rule.mark(missed[p.label]).verdict == "right"]
        for question in other.questions
    ]
    gained = sum(map(len, fitting))
    evidence = sum(_surprise(parts, index, len(papers.by_code)) for parts in fitting if parts)
    ways_to_be_lucky = (len(papers.by_code) - 1) * math.comb(len(fitting), sum(map(bool, fitting)))
    if gained < needed or evidence < math.log(FALSE_ALARM_ODDS * ways_to_be_lucky):
        return None
    return Swap(script.id, other.id, gained + len(here) - lost, len(here))


def _surprise(parts: list[Part], index: _Index, papers: int) -> float:
    """The log of the odds against hitting these keys of one question by luck."""
    chances = [
        1 / len(part.options)
        if part.options
        else len(index[part.label, _signature(part.answer)]) / (papers + _UNSEEN)
        for part in parts
    ]
    return -math.log(min(chances)) + 0.5 * (len(parts) - 1)  # the other parts follow from the same numbers
