"""The answers that need a person, in groups of identical ones, and settling them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec

from quizprop.grading.entries import Override, Points, ScriptId
from quizprop.grading.points import Award, read_points, worth
from quizprop.grading.records import Records
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.questions.question import Part

Group = list[tuple[ScriptId, PartScore]]


def answer_id(id: str, part: Part, answer: str | ScriptId) -> str:
    """An id that identical answers to one question share. Its letter keeps Excel from reading a number."""
    return f"r{_digest([id, part.prompt, part.rule, answer])[:12]}"


def group_id(script: ScriptId, score: PartScore) -> str:
    """The answer's id, and after a dash the rival decisions, so that points are known to settle just those."""
    id = answer_id(score.id, score.part, script if is_personal(score) else score.answer or "")
    return f"{id}-{_digest(sorted(one.id for one in score.decisions))[:4]}" if score.decisions else id


def is_personal(score: PartScore) -> bool:
    """Whether what is decided holds for this script alone. Answers on paper are not known to be identical."""
    overridden = any(isinstance(one, Override) for one in score.decisions)
    return score.personal or score.doubted or not score.answer or overridden


def open_groups(scripts: Iterable[ScriptScore]) -> dict[str, Group]:
    """The answers that wait for review, by the id of their group."""
    groups: dict[str, Group] = defaultdict(list)
    for script in scripts:
        for score in script.parts if script.provisional else ():
            if score.verdict == "review":
                groups[group_id(script.id, score)].append((script.id, score))
    return groups


def decide_group(group: Group, award: Award, records: Records) -> None:
    """Give the same points to a group from `open_groups`, over whatever was decided before."""
    records.decide(points_for(group, award, alone=is_personal(group[0][1])))


def points_for(group: Group, award: Award, alone: bool) -> Points | Override:
    """Make a decision for the group's answer, or for its one script `alone`."""
    script, score = group[0]
    if alone:
        return override_of(script, score, award)
    return Points(papers=sorted({member.paper for _, member in group}), **_awarded(score, award))


def override_of(script: ScriptId, score: PartScore, award: Award) -> Override:
    """Make a decision for one script's answer as it now stands."""
    return Override(paper=script.paper, student=script.student, **_awarded(score, award))


def _awarded(score: PartScore, award: Award) -> dict[str, Any]:
    """The fields that `Points` and `Override` share. Raises QuizpropError if the points do not suit the part."""
    return {
        "part": score.id,
        "answer": score.answer or "",
        "points": read_points(award.points, worth(score.part.points)),
        "reason": award.reason,
        "note": award.note,
        "findings": list(award.findings),
    }


def _digest(what: object) -> str:
    return hashlib.sha256(msgspec.json.encode(what)).hexdigest()
