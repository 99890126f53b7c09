"""The one way from a key, answers and decisions to a script's marks."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from itertools import chain
from string import ascii_uppercase
from typing import Literal

from msgspec import Struct

from quizprop.answers.choice import in_letters
from quizprop.answers.mark import Mark, Verdict
from quizprop.answers.numeric import Numeric
from quizprop.grading.entries import Accept, Answers, Decision, Override, ScriptId
from quizprop.grading.readings import is_resaved, mark_despite_doubts, reconciled
from quizprop.grading.records import Records, Script
from quizprop.grading.spreadsheets import ALTERED_KINDS, spreadsheet_doubt
from quizprop.marking.marks import mark_question
from quizprop.papers.index import Papers
from quizprop.questions.question import Part, Question

Marks = dict[int, dict[str, Mark]]  # one script's, by each question's place in it and then by label
_ZERO = Decimal(0)
_TICK = re.compile(r"(?:^|\. )(Met|Not met): ")  # as `comments.finding` words it


class PartScore(Struct, gc=False):
    id: str  # class-wide
    label: str  # as printed; the id where a platform took the questions from several papers
    paper: str  # the paper that the question comes from
    question: Question
    part: Part
    answer: str | None
    out_of: Decimal
    points: Decimal | None = None  # none while it is open, or if it was dropped
    verdict: Verdict | Literal["not entered", "dropped"] = "not entered"
    reason: str = "No answer has been entered."
    mistake: str = ""
    carried: bool = False
    conflict: bool = False  # sources disagree about the answer
    doubted: bool = False  # what the student wrote is not known for sure, as in a conflict
    personal: bool = False  # its question has a conflict, so it cannot be decided with other scripts
    decisions: tuple[Decision, ...] = ()  # those that set the points, or that conflict
    otherwise: Decimal = Decimal(0)  # what the answer earns without them

    @property
    def is_open(self) -> bool:
        return self.verdict in ("review", "not entered")

    @property
    def needs_reading(self) -> bool:
        """Whether it waits for a marker to say what the student wrote."""
        return self.doubted and self.verdict == "review"

    @property
    def explanation(self) -> str:
        """Of the named mistake, as Markdown."""
        return next((m.explanation for m in self.part.mistakes if m.id == self.mistake), "")


class ScriptScore(Struct):
    id: ScriptId
    name: str
    parts: list[PartScore]  # in the order printed
    total: Decimal
    out_of: Decimal
    provisional: bool
    dispute: str = ""  # why the script may be somebody else's


def mark_scripts(papers: Papers, scripts: Sequence[Script]) -> list[Marks]:
    """The slow half of scoring, which needs no decisions and so can be done in another process."""
    marks: list[Marks] = [{} for _ in scripts]
    by_slot = defaultdict(list)
    short_credit = papers.key.settings.short_credit
    for as_read, found in zip(scripts, marks, strict=True):
        script = reconciled(as_read, papers)
        typed = {code: _typed(script, papers.ids(code)) for code in script.codes}
        for place, (code, question) in enumerate(papers.questions(script.id.paper, script.variants)):
            if script.doubts:
                found[place] = mark_despite_doubts(
                    question, typed[code], script, papers.ids(code), short_credit
                )
            else:
                by_slot[question.slot].append((question, typed[code], found, place))
    # One question on all the scripts, then the next: the same code runs a tenth faster when it runs again at once.
    for question, answers, found, place in chain.from_iterable(by_slot.values()):
        found[place] = mark_question(question, answers, short_credit)
    return marks


def _typed(script: Script, ids: dict[str, str]) -> dict[str, str]:
    """The answers that are to be marked as they stand, by one paper's labels."""
    answers, doubts = script.answers, script.doubts
    return {label: answers[id] for label, id in ids.items() if id in answers and id not in doubts}


def score_script(papers: Papers, script: Script, records: Records, marks: Marks | None = None) -> ScriptScore:
    """Reads its arguments and changes nothing. `marks` are from `mark_scripts`, if that has been run."""
    script = reconciled(script, papers)
    marks = mark_scripts(papers, [script])[0] if marks is None else marks
    answers, decided = script.answers, records.decided_parts
    scores = []
    total = out_of = _ZERO
    for place, (code, question) in enumerate(papers.questions(script.id.paper, script.variants)):
        ids, marked = papers.ids(code), marks[place]
        personal = bool(script.conflicts) and any(ids[p.label] in script.conflicts for p in question.parts)
        for part in question.parts:
            id, worth = ids[part.label], earned(part.points, 1)
            label, answer = id if script.variants else part.label, answers.get(id)
            score = PartScore(id, label, code, question, part, answer, worth, personal=personal)
            if id in script.doubts:
                score.verdict, score.reason = "review", script.doubts[id]
                score.conflict, score.doubted = id in script.conflicts, True
            elif answer is not None:
                mark = marked[part.label]
                score.verdict, score.reason = mark.verdict, mark.reason
                score.mistake, score.carried = mark.mistake, mark.carried
                if mark.verdict != "review":
                    score.points = worth if mark.credit == 1 else earned(part.points, mark.credit)
                if part.kind in ALTERED_KINDS and mark.verdict in ("wrong", "partial"):
                    _doubt_the_spreadsheet(score, answer, records.answers_of(script.id))
            if id in decided:
                _apply_decisions(score, script, records)
            scores.append(score)
            total, out_of = total + (score.points or _ZERO), out_of + score.out_of
    provisional = bool(script.dispute) or any(score.is_open for score in scores if score.points is None)
    return ScriptScore(script.id, script.name, scores, total, out_of, provisional, script.dispute)


@cache
def earned(points: float, share: float) -> Decimal:
    """A share of a part's points, to the hundredth. Totals add these up, and are never rounded."""
    whole = Decimal(str(points))
    if share >= 1:
        return whole
    return min(whole, (whole * Decimal(f"{share:.12g}")).quantize(Decimal("0.01"), ROUND_HALF_UP))


@cache
def show_points(points: Decimal | None) -> str:
    return "" if points is None else f"{points.normalize():f}"


def _doubt_the_spreadsheet(score: PartScore, text: str, entries: list[Answers]) -> None:
    doubt = spreadsheet_doubt(score.part, text)
    if doubt and all(entry.row for entry in entries if entry.answers.get(score.id) == text):
        score.points, score.verdict, score.mistake = None, "review", ""
        score.reason, score.doubted = doubt, True


def _apply_decisions(score: PartScore, script: Script, records: Records) -> None:
    """A drop comes first; after it, the narrower decision wins."""
    answer, rulings = score.answer or "", records.rulings
    if dropped := rulings("drop", score.id):
        score.points, score.out_of, score.decisions = None, Decimal(0), tuple(dropped)
        score.verdict, score.reason = "dropped", "This part was dropped for the whole class."
        return
    if answer and score.verdict != "right" and score.id not in script.doubts:
        if accepted := [d for d in rulings("accept", score.id, score.paper) if _accepts(d, score, answer)]:
            _award(score, accepted, score.out_of, "The teacher accepts this answer too.")
        elif credited := rulings("credit", score.id, score.mistake):
            share = credited[0].value
            reason = f"The teacher gives {share:.0%} for this mistake."
            _award(score, credited, earned(score.part.points, float(share)), reason)
    if overrides := _about_answer(rulings("override", score.id, *script.id), score):
        _award(score, overrides, overrides[0].value, "Marked by the teacher.")
        if not answer and score.points:
            _doubt_points_for_blank(score, records.blanks(script.id, score.id))
    elif answer and (given := rulings("points", score.id, score.paper, answer)):
        _award(score, given, given[0].value, "Marked by the teacher.")


def _about_answer(overrides: list[Decision], score: PartScore) -> list[Decision]:
    """The overrides that were given for this answer, or else for another spelling of it."""
    answer = score.answer or ""
    given_for = [(one, one.answer) for one in overrides if isinstance(one, Override)]
    return [one for one, text in given_for if text == answer] or [
        one for one, text in given_for if is_resaved(score.question, score.part, text, answer)
    ]


def _doubt_points_for_blank(score: PartScore, blanks: list[Answers]) -> None:
    """One marker gave points where another, unknown to the first, saw no answer."""
    for blank in blanks:
        if all(
            blank.id not in one.replaces and (blank.via, blank.source) != (one.via, one.source)
            for one in score.decisions
        ):
            given = f"{show_points(score.points)} ({score.decisions[0].place})"
            score.points, score.verdict = None, "review"
            score.reason = f"Decisions disagree: {given} or blank ({blank.place})."
            return


def _award(score: PartScore, decisions: list[Decision], points: Decimal, reason: str) -> None:
    score.decisions, score.otherwise = tuple(decisions), score.points or Decimal(0)
    if len(decisions) > 1 and (disagreement := _disagreement(decisions)):
        score.points, score.verdict, score.reason = None, "review", disagreement
        return
    score.points, score.reason, score.carried = min(points, score.out_of), reason, False
    score.verdict = "right" if score.points == score.out_of else "partial" if points else "wrong"


def _disagreement(decisions: list[Decision]) -> str:
    """How decisions on one subject differ: in their points, or in the criteria that earn them. Else empty."""
    rivals = " or ".join(f"{show_points(one.value)} ({one.place})" for one in decisions)
    if len({decision.value for decision in decisions}) > 1:
        return f"Decisions disagree: {rivals}."
    ticks = {tuple(_TICK.findall(decision.reason)) for decision in decisions} - {()}
    return f"Decisions disagree on the criteria that are met: {rivals}." if len(ticks) > 1 else ""


def _accepts(decision: Decision, score: PartScore, answer: str) -> bool:
    assert isinstance(decision, Accept)
    part = score.part
    if answer == decision.answer and not decision.options:
        return True
    try:
        # A letter means another option on another paper.
        letters = ", ".join(ascii_uppercase[part.options.index(option)] for option in decision.options)
        rule = part.rule.with_answer(letters or decision.answer)
        if isinstance(rule, Numeric):
            return rule.mark(answer, score.question.asked(part)).verdict == "right"
        if part.options:
            answer = in_letters(answer, part.options, score.question.asked(part))
        return rule.mark(answer).verdict == "right"
    except ValueError:
        return False
