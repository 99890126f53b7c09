"""The comments that markers have already written on a part, to use again."""

from collections import Counter
from typing import NamedTuple

from quizprop.grading.entries import Decision, Override, Points, ScriptId
from quizprop.grading.points import show_points
from quizprop.grading.rubric import findings_and_comment
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk

MOST_OFFERED = 8


class Remark(NamedTuple):
    comment: str
    mark: str  # the ticks or points that last went with it, as they are typed
    uses: int


def earlier_remarks(desk: Desk, score: PartScore) -> list[Remark]:
    """List the part's comments, commonest first. Notes, and comments that name anybody, are left out."""
    if score.id not in desk.records.decided_parts:
        return []
    uses: Counter[str] = Counter()
    latest: dict[str, Decision] = {}
    for entry in desk.records.entries.values():
        is_about_part = isinstance(entry, Override | Points) and entry.part == score.id
        if is_about_part and entry.id not in desk.records.undone:
            assert isinstance(entry, Decision)
            if comment := findings_and_comment(entry, score.part)[1]:
                uses[comment] += 1
                latest[comment] = entry
    return [
        Remark(comment, _as_typed(latest[comment], score), count)
        for comment, count in uses.most_common(MOST_OFFERED)
        if not desk.comments.other_named(latest[comment], ScriptId("", ""), score)
    ]


def _as_typed(decision: Decision, score: PartScore) -> str:
    findings = findings_and_comment(decision, score.part)[0]
    # Papers may have different questions in one slot, and ticks mean something only on the same rubric.
    if findings and [one.criterion for one in findings] == (getattr(score.part.rule, "rubric", None) or [""]):
        return "".join(str(number) for number, one in enumerate(findings, 1) if one.met) or "0"
    return f"#{show_points(decision.value)}"
