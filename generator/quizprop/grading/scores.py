"""The one way from a key, answers and decisions to a script's marks."""

from decimal import Decimal
from string import ascii_uppercase
from typing import Literal

from msgspec import Struct

from quizprop.answers.mark import Verdict
from quizprop.grading.entries import Accept, Answers, Decision, Override, ScriptId
from quizprop.grading.marking import mark_answers
from quizprop.grading.points import earned, show_points, worth
from quizprop.grading.readings import is_resaved, reconciled
from quizprop.grading.records import Records, Script
from quizprop.grading.rubric import findings_and_comment
from quizprop.grading.spreadsheets import spreadsheet_doubt
from quizprop.locale import gettext, message
from quizprop.papers.index import Papers, part_id
from quizprop.questions.former_ids import known_ids
from quizprop.questions.question import Part, Question


class PartScore(Struct, gc=False):
    """One part of one script: its answer, its points, and how they came about."""

    id: str  # class-wide
    label: str  # as printed; the id where a platform took the questions from several papers
    paper: str  # the paper that the question comes from
    question: Question
    part: Part
    answer: str | None
    out_of: Decimal
    points: Decimal | None = None  # none while it is open, or if it was dropped
    verdict: Verdict | Literal["not entered", "dropped"] = "not entered"
    reason: str = message("No answer has been entered.")
    mistake: str = ""
    carried: bool = False
    conflict: bool = False  # sources disagree about the answer
    doubted: bool = False  # what the student wrote is not known for sure, as in a conflict
    personal: bool = False  # it is reviewed alone, not with identical answers, as its question has a conflict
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
        """The named mistake's explanation, as Markdown."""
        return next((m.explanation for m in self.part.mistakes if m.id == self.mistake), "")

    @property
    def mistake_ids(self) -> tuple[str, ...]:
        """The ids by which a credit may name the mistake, today's first. Papers of one exam may differ in it."""
        return known_ids(self.question.template, self.mistake)

    @property
    def mistake_name(self) -> str:
        """The mistake's short name: the catalogue's, or else the words of its id."""
        name = next((m.name for m in self.part.mistakes if m.id == self.mistake), "")
        if not name and self.mistake and self.question.is_pool:
            return gettext("Misjudged a statement")
        return name or self.mistake_ids[0].replace("-", " ").replace("_", " ").capitalize()


class ScriptScore(Struct):
    """One script's points, by part and in all."""

    id: ScriptId
    name: str
    parts: list[PartScore]  # in the order printed
    total: Decimal
    out_of: Decimal
    provisional: bool
    dispute: str = ""  # why the script may be somebody else's


def score_script(papers: Papers, script: Script, records: Records) -> ScriptScore:
    """Mark a script's answers, apply the decisions about them, and add up the points."""
    script = reconciled(script, papers)
    scores = [
        score
        for code, question in papers.questions(script.id.paper, script.variants)
        for score in _score_question(script, code, question, papers.key.settings.short_credit)
    ]
    for score in scores:
        if score.verdict in ("wrong", "partial"):
            _doubt_the_spreadsheet(score, records.answers_of(script.id))
        if score.id in records.decided_parts:
            _apply_decisions(score, script, records)
    total = sum((score.points for score in scores if score.points), Decimal(0))
    out_of = sum((score.out_of for score in scores), Decimal(0))
    provisional = bool(script.dispute) or any(score.is_open for score in scores)
    return ScriptScore(script.id, script.name, scores, total, out_of, provisional, script.dispute)


def _score_question(script: Script, code: str, question: Question, short_credit: float) -> list[PartScore]:
    """Score each part by the key alone. `code` is the paper that the question comes from."""
    ids = {part.label: part_id(question, part) for part in question.parts}
    marks = mark_answers(script, question, ids, short_credit)
    personal = not script.conflicts.keys().isdisjoint(ids.values())
    scores = []
    for id, part in zip(ids.values(), question.parts, strict=True):
        label, answer = id if script.variants else part.label, script.answers.get(id)
        score = PartScore(id, label, code, question, part, answer, worth(part.points), personal=personal)
        if id in script.doubts:
            score.verdict, score.reason = "review", script.doubts[id]
            score.conflict, score.doubted = id in script.conflicts, True
        elif answer is not None:
            mark = marks[part.label]
            score.verdict, score.reason = mark.verdict, mark.reason
            score.mistake, score.carried = mark.mistake, mark.carried
            score.points = None if mark.verdict == "review" else earned(part.points, mark.credit)
        scores.append(score)
    return scores


def _doubt_the_spreadsheet(score: PartScore, entries: list[Answers]) -> None:
    """Send a lost mark to review if its text came only from a spreadsheet, which may have changed it."""
    text = score.answer or ""
    doubt = spreadsheet_doubt(score.part, text)
    if doubt and all(entry.row for entry in entries if entry.answers.get(score.id) == text):
        score.points, score.verdict, score.mistake = None, "review", ""
        score.reason, score.doubted = doubt, True


def _credits(score: PartScore, records: Records) -> list[Decision]:
    """The credit in force for the score's mistake. One that names today's id comes before one that names the former."""
    return next(filter(None, (records.rulings("credit", score.id, id) for id in score.mistake_ids)), [])


def _apply_decisions(score: PartScore, script: Script, records: Records) -> None:
    """Let the teacher's decisions set the points. A drop comes first; after it, the narrower decision wins."""
    answer, rulings = score.answer or "", records.rulings
    if dropped := rulings("drop", score.id):
        score.points, score.out_of, score.decisions = None, Decimal(0), tuple(dropped)
        score.verdict, score.reason = "dropped", message("This part was dropped for the whole class.")
        return
    if answer and score.verdict != "right" and score.id not in script.doubts:
        if accepted := [d for d in rulings("accept", score.id, score.paper) if _accepts(d, score, answer)]:
            _award(score, accepted, score.out_of, message("The teacher accepts this answer too."))
        elif credited := _credits(score, records):
            share = credited[0].value
            reason = message("The teacher gives {share} for this mistake.", share=f"{share:.0%}")
            _award(score, credited, earned(score.part.points, float(share)), reason)
    if overrides := _about_answer(rulings("override", score.id, *script.id), score):
        _award(score, overrides, overrides[0].value, message("Marked by the teacher."))
        if not answer and score.points:
            _doubt_points_for_blank(score, records.blanks(script.id, score.id))
    elif answer and (given := rulings("points", score.id, score.paper, answer)):
        _award(score, given, given[0].value, message("Marked by the teacher."))


def _about_answer(overrides: list[Decision], score: PartScore) -> list[Decision]:
    """The overrides that were given for this answer, or else for another spelling of it."""
    answer = score.answer or ""
    given_for = [(one, one.answer) for one in overrides if isinstance(one, Override)]
    return [one for one, text in given_for if text == answer] or [
        one for one, text in given_for if is_resaved(score.question, score.part, text, answer)
    ]


def _doubt_points_for_blank(score: PartScore, blanks: list[Answers]) -> None:
    """Send the part to review if one marker gave points where another, unknown to the first, saw no answer."""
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
    """Give the points that these decisions set, or send the part to review if they disagree."""
    score.decisions, score.otherwise = tuple(decisions), score.points or Decimal(0)
    if len(decisions) > 1 and (disagreement := _disagreement(decisions, score.part)):
        score.points, score.verdict, score.reason = None, "review", disagreement
        return
    score.points, score.reason, score.carried = min(points, score.out_of), reason, False
    score.verdict = "right" if score.points == score.out_of else "partial" if points else "wrong"


def _disagreement(decisions: list[Decision], part: Part) -> str:
    """How decisions on one subject differ: in their points, or in the criteria that earn them. Else empty."""
    rivals = " or ".join(f"{show_points(one.value)} ({one.place})" for one in decisions)
    if len({decision.value for decision in decisions}) > 1:
        return f"Decisions disagree: {rivals}."
    ticks = {tuple(findings_and_comment(decision, part)[0]) for decision in decisions} - {()}
    return f"Decisions disagree on the criteria that are met: {rivals}." if len(ticks) > 1 else ""


def _accepts(decision: Decision, score: PartScore, answer: str) -> bool:
    """Whether the answer is right by the second key that the decision gives."""
    assert isinstance(decision, Accept)
    part = score.part
    if answer == decision.answer and not decision.options:
        return True
    try:
        # A letter means another option on another paper.
        letters = ", ".join(ascii_uppercase[part.options.index(option)] for option in decision.options)
        return part.rule.means(answer, letters or decision.answer, score.question.asked(part))
    except ValueError:
        return False
