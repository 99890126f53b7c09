"""Marking a written answer by its criteria, and the findings that result."""

from collections.abc import Container

from quizprop.answers import Written
from quizprop.grading.entries import Decision, Finding
from quizprop.locale import message
from quizprop.questions.question import Part


def criteria(part: Part) -> list[str]:
    """What a written answer is marked on. Other kinds have no criteria."""
    if not isinstance(part.rule, Written):
        return []
    return part.rule.rubric or [message("Says what the model answer says.")]


def findings_for(part: Part, met: Container[int]) -> list[Finding]:
    """A finding for each criterion, given the numbers, from 1, of those that are met."""
    assert isinstance(part.rule, Written)
    return [Finding(criterion, number in met) for number, criterion in enumerate(part.rule.rubric or [""], 1)]


def findings_and_comment(decision: Decision, part: Part) -> tuple[list[Finding], str]:
    """A decision's findings, and the marker's own words.

    Logs from before `Decision.findings` spell the findings out at the start of the reason, always in English.
    """
    if decision.findings or not isinstance(part.rule, Written):
        return decision.findings, decision.reason
    findings, comment = [], decision.reason
    for criterion in part.rule.rubric or [""]:
        words = criterion.removesuffix(".") or "Says what the model answer says"
        for met, spelt_out in (True, f"Met: {words}."), (False, f"Not met: {words}."):
            if comment.startswith(spelt_out):
                findings.append(Finding(criterion, met))
                comment = comment.removeprefix(spelt_out).lstrip()
    return findings, comment
