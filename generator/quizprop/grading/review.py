"""The answers that need a person, in groups of identical ones, and settling them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from quizprop.grading.entries import Override, Points, ScriptId
from quizprop.grading.points import read_points, worth
from quizprop.grading.records import Records
from quizprop.grading.requests import override_of
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.questions.question import Part

Group = list[tuple[ScriptId, PartScore]]


def answer_id(id: str, part: Part, answer: str | ScriptId) -> str:
    """The same for identical answers to the same question. The letter keeps Excel from reading a number."""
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
    groups: dict[str, Group] = defaultdict(list)
    for script in scripts:
        for score in script.parts if script.provisional else ():
            if score.verdict == "review":
                groups[group_id(script.id, score)].append((script.id, score))
    return groups


def decide_group(group: Group, typed_points: str, reason: str, records: Records, note: str = "") -> None:
    """Give the same points to a group from `open_groups`, over whatever was decided before."""
    records.decide(points_for(group, typed_points, reason, note, alone=is_personal(group[0][1])))


def points_for(group: Group, typed_points: str, reason: str, note: str, alone: bool) -> Points | Override:
    """A decision for the group's answer, or for its one script `alone`."""
    script, score = group[0]
    points = read_points(typed_points, worth(score.part.points))
    if alone:
        return override_of(script, score, points, reason, note)
    codes = sorted({member.paper for _, member in group})
    return Points(
        part=score.id, papers=codes, answer=score.answer or "", points=points, reason=reason, note=note
    )


def _digest(what: object) -> str:
    return hashlib.sha256(msgspec.json.encode(what)).hexdigest()
