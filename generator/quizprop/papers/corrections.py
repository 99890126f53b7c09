"""What today's templates mean for saved papers, whose print never changes: at most a corrected key."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from quizprop.answers import Choice
from quizprop.papers.key import Paper
from quizprop.papers.printed import print_alike, structure, unwrapped
from quizprop.papers.variants import Blueprint
from quizprop.questions.former_ids import known_ids
from quizprop.questions.question import Part, Question


class Finding(Struct):
    """How a saved question compares with its replay."""

    slot: int
    prints_alike: bool
    corrected: Question | None = None  # it takes the saved one's place
    other_answers: list[str] = []  # the letters of the parts that the replay answers otherwise
    fault: str = ""  # why the template cannot be run


def compare(blueprint: Blueprint, numbered: tuple[int, Paper]) -> list[Finding]:
    """Replay a saved paper, given with its number. A question that comes out the same has no finding."""
    number, paper = numbered
    findings = []
    for saved in paper.questions:
        today = blueprint.replay(saved, *paper.origin(saved.slot, blueprint.sitting, number))
        if isinstance(today, str):
            findings.append(Finding(saved.slot, prints_alike=False, fault=today))
            continue
        finding = _finding(saved, today, blueprint.slots[saved.slot].is_own)
        if finding.corrected or not finding.prints_alike:
            findings.append(finding)
    return findings


def _finding(saved: Question, today: Question, is_own: bool) -> Finding:
    finding = Finding(saved.slot, print_alike([saved], [today]))
    if structure(saved) != structure(today):
        return finding
    pairs = list(zip(saved.parts, today.parts, strict=True))
    today = replace(today, level=saved.level, parts=[_as_labelled(now, was) for was, now in pairs])
    if print_alike([saved], [today]):
        if _is_corrected(saved, today, is_own):
            finding.corrected = today
            finding.other_answers = [was.letter for was, now in pairs if was.answer != now.answer]
    elif _same(saved.given, today.given):  # a correction, or else the new wording asks something else
        finding.other_answers = [was.letter for was, now in pairs if _has_other_answer(was, now)]
    return finding


def _has_other_answer(was: Part, now: Part) -> bool:
    """Whether a part that may print differently has another key. Other statements or essays do not count."""
    if was.option_values and isinstance(was.rule, Choice) and isinstance(now.rule, Choice):
        return was.options[was.rule.right[0]] != now.options[now.rule.right[0]]
    return not was.rule.needs_marker and was.options == now.options and was.answer != now.answer


def _as_labelled(part: Part, saved: Part) -> Part:
    """Give the part the saved one's label. Names for entries that were printed without any are left out."""
    rule = replace(part.rule, names=()) if part.entry_names and not saved.entry_names else part.rule
    return replace(part, label=saved.label, rule=rule)


def _is_corrected(saved: Question, today: Question, is_own: bool) -> bool:
    """Whether the key of a question that prints alike has changed in more than its layout and ids."""
    if is_own:
        return not _same(_without_layout(saved), _without_layout(today))
    # An upgrade may give a bundled template new ways of marking, which must not move marks unasked.
    if _answers(saved) != _answers(today):
        return True
    if _has_working(today) and not _has_working(saved):  # setting it out by part takes other words
        return False
    return _teaching(saved) != _teaching(today)


def _without_layout(question: Question) -> Question:
    """The question with its parts' working moved into its solution, and its mistakes under today's ids, unnamed."""

    def plain(part: Part) -> Part:
        mistakes = [
            replace(one, id=known_ids(question.template, one.id)[0], name="") for one in part.mistakes
        ]
        return replace(part, working="", mistakes=mistakes)

    return replace(
        question, solution=question.whole_solution, closing="", parts=list(map(plain, question.parts))
    )


def _answers(question: Question) -> object:
    return [
        (
            unwrapped(part.answer),
            [(one.answer, unwrapped(one.explanation), one.credit) for one in part.mistakes],
        )
        for part in question.parts
    ]


def _has_working(question: Question) -> bool:
    return any(part.working for part in question.parts)


def _teaching(question: Question) -> list[str]:
    return [unwrapped(text) for text in (question.whole_solution, *(part.hint for part in question.parts))]


def _same(saved: object, today: object) -> bool:
    """Compare two values as the key file would hold them, where a tuple is a list."""
    return msgspec.json.encode(saved) == msgspec.json.encode(today)


def corrected(paper: Paper, findings: list[Finding]) -> Paper:
    new = {finding.slot: finding.corrected for finding in findings}
    return replace(paper, questions=[new.get(question.slot) or question for question in paper.questions])


def finding_notes(findings: list[Finding], blueprint: Blueprint) -> Iterator[str]:
    """What the teacher should know of a class's findings."""
    by_template = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: finding.slot):
        by_template[blueprint.slots[finding.slot].id].append(finding)
    for template, found in by_template.items():
        taken = [finding for finding in found if finding.corrected]
        for letter, count in _letters(taken):
            yield f"The key of part ({letter}) of {template} changed on {count:,} papers: grade again."
        if taken and not _letters(taken):
            yield f"The solution or marking of {template} changed on {len(taken):,} papers: grade again."
        for letter, count in _letters([finding for finding in found if not finding.corrected]):
            yield (
                f"{template} now prints differently, and has another answer to part ({letter}) on {count:,} papers. "
                "Their key is NOT changed. If it is wrong, restore the old wording, or grade with --accept or --drop."
            )
        if fault := next((finding.fault for finding in found if finding.fault), ""):
            yield f"{template} cannot be used today: {fault}"


def _letters(findings: list[Finding]) -> list[tuple[str, int]]:
    return sorted(Counter(letter for finding in findings for letter in finding.other_answers).items())
