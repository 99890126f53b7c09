"""Scripts whose answers fit another paper far better than their own."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from quizprop.grading.entries import ScriptId
from quizprop.grading.papers import Papers
from quizprop.grading.scores import ScriptScore
from quizprop.papers.key import Paper
from quizprop.questions.question import Part

MIN_GAIN = 3  # parts that only the other paper's key makes right
FALSE_ALARM_ODDS = 5000  # against an honest script fitting any other paper this well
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
    suspects = [script for script in scripts if _is_suspect(script)]
    if len(papers.by_code) < 2 or not suspects:
        return []
    index: _Index = defaultdict(list)
    for paper in papers.key.papers:
        for part in paper.parts:
            index[part.label, _signature(part.answer)].append(paper.id)
    swaps = (_check(script, index, papers) for script in suspects)
    return [swap for swap in swaps if swap]


def _is_suspect(script: ScriptScore) -> bool:
    missed = sum(bool(s.answer) and (s.verdict != "right" or s.carried) for s in script.parts)
    return missed >= MIN_GAIN and all(score.paper == script.id.paper for score in script.parts)


def _signature(text: str) -> Hashable:
    """Mostly equal for two spellings of one answer: whole numbers exactly, others to two digits."""
    if text.isdecimal():
        return (text,)
    numbers = _NUMBER.findall(_GROUPING.sub("", text[:200]))
    return tuple(f"{float(n):.2g}" if "." in n else n for n in numbers) or text[:200].casefold()


def _check(script: ScriptScore, index: _Index, papers: Papers) -> Swap | None:
    votes: dict[str, float] = defaultdict(float)
    for score in script.parts:
        if score.answer and (score.verdict != "right" or score.carried):
            codes = index.get((score.part.label, _signature(score.answer)), ())
            for code in codes if len(codes) <= max(_COMMON, len(papers.by_code) // 8) else ():
                votes[code] += 1 + 1 / len(codes)
    votes.pop(script.id.paper, None)
    best = max(votes, key=votes.__getitem__, default=None)
    return _compare(script, papers.by_code[best], index, papers) if best and votes[best] > MIN_GAIN else None


def _compare(script: ScriptScore, other: Paper, index: _Index, papers: Papers) -> Swap | None:
    typed = {score.part.label: score.answer for score in script.parts if score.answer}
    here = {s.part.label for s in script.parts if s.verdict == "right" and not s.carried}
    there = {
        p.label for p in other.parts if p.label in typed and p.rule.mark(typed[p.label]).verdict == "right"
    }
    gained = there - here
    if len(gained) < max(MIN_GAIN, 3 * len(here - there)):
        return None
    fitting = [[part for part in question.parts if part.label in gained] for question in other.questions]
    evidence = sum(_surprise(parts, index, len(papers.by_code)) for parts in fitting if parts)
    ways_to_be_lucky = (len(papers.by_code) - 1) * math.comb(len(fitting), sum(map(bool, fitting)))
    enough = evidence >= math.log(FALSE_ALARM_ODDS * ways_to_be_lucky)
    return Swap(script.id, other.id, len(there), len(here)) if enough else None


def _surprise(parts: list[Part], index: _Index, papers: int) -> float:
    """The log of the odds against hitting these keys of one question by luck."""
    chances = [
        1 / len(part.options)
        if part.options
        else len(index[part.label, _signature(part.answer)]) / (papers + _UNSEEN)
        for part in parts
    ]
    return -math.log(min(chances)) + 0.5 * (len(parts) - 1)  # the other parts follow from the same numbers
