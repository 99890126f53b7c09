"""The teacher's decisions as they are typed, checked against the key before any is logged."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from string import ascii_lowercase

from quizprop.answers import Choice, Order
from quizprop.answers.inputs import is_code
from quizprop.errors import QuizpropError, did_you_mean, excerpt
from quizprop.grading.absences import new_absences
from quizprop.grading.entries import Accept, Credit, Decision, Drop, Entry, Ground, ScriptId, Undo
from quizprop.grading.held import admissions
from quizprop.grading.people import People
from quizprop.grading.points import Award, read_points
from quizprop.grading.records import Records
from quizprop.grading.register import Register
from quizprop.grading.review import override_of
from quizprop.grading.scores import score_script
from quizprop.papers.index import Papers, printed_parts
from quizprop.questions.former_ids import known_ids
from quizprop.questions.question import Part
from quizprop.tables.table import folded


@dataclass(frozen=True)
class Requests:
    """The options of `quizprop grade`. Parts are named as in marks.csv."""

    override: Sequence[tuple[str, str, str]] = ()  # student or paper code, part, points
    accept: Sequence[tuple[str, str]] = ()  # part, answer
    like: str = ""  # for `accept`: a student or paper with the question that is meant, or "all"
    credit: Sequence[tuple[str, str]] = ()  # mistake or part:mistake, share
    drop: Sequence[str] = ()  # parts, and the numbers of whole questions
    accept_late: Sequence[str] = ()  # students, or "all"
    accept_paper: Sequence[str] = ()  # the same, for files that answer another student's paper
    refuse: Sequence[str] = ()  # the same, for any submission that is held
    undo: Sequence[str] = ()  # decisions' ids
    forget: Sequence[str] = ()  # files of responses
    reason: str = ""
    note: str = ""  # for `override`: shown to markers alone
    absent: Sequence[str] = ()  # students, or "all" who have no script
    excuse: Sequence[str] = ()


def carry_out(requests: Requests, register: Register) -> None:
    """Add a decision for each request. Raises QuizpropError at the first that does not fit the key."""
    papers, people, records, reason = register.papers, register.people, register.records, requests.reason
    for id in requests.undo:
        records.add(_undo(id, records, reason))
    register.choose_hand_ins()
    _settle_held(requests, register)
    for who in requests.absent:
        records.add(*new_absences(who, register, reason))
    for who in requests.excuse:
        records.add(*new_absences(who, register, reason, excused=True))
    for part in requests.drop:
        records.decide(_drop(str(part), papers, reason))
    for mistake, share in requests.credit:
        for credit in _credits(mistake, str(share), papers, reason):
            records.decide(credit)
    for part, answer in requests.accept:
        everyone = requests.like.casefold() in ("", "all")
        like = requests.like.casefold() if everyone else _script(requests.like, people, records).paper
        records.add(_accept(papers.named_part(part), answer.strip(), like, papers, reason))
    for who, part, points in requests.override:
        script = records.script(_script(who, people, records))
        id = papers.named_part(part)
        score = next((s for s in score_script(papers, script, records).parts if s.id == id), None)
        if score is None:
            raise QuizpropError(f"Paper {script.id.paper} has no part {id}.")
        records.decide(override_of(script.id, score, Award(str(points), reason, requests.note)))


def _settle_held(requests: Requests, register: Register) -> None:
    """Accept and refuse held submissions. Named students come first, so that `all` means all the others."""
    options: dict[Ground | None, Sequence[str]]
    options = {"late": requests.accept_late, "paper": requests.accept_paper, None: requests.refuse}
    asked = [(who, ground) for ground, students in options.items() for who in dict.fromkeys(students)]
    for who, ground in sorted(asked, key=lambda pair: pair[0].casefold() == "all"):
        for admission in admissions(who, ground, register, requests.reason):
            register.records.decide(admission)
        register.choose_hand_ins()


def _drop(text: str, papers: Papers, reason: str) -> Drop:
    """One decision even for a whole question, so that one `--undo` brings it back."""
    codes = [papers.key.papers[0].id]
    if len(parts := papers.parts_of_question(text)) > 1:
        return Drop(part=parts[0].rstrip(ascii_lowercase), parts=parts, papers=codes, reason=reason)
    return Drop(part=papers.named_part(text), papers=codes, reason=reason)


def _undo(id: str, records: Records, reason: str) -> Entry:
    standing = [e for e in records.entries.values() if isinstance(e, Decision) and e.id not in records.undone]
    found = [decision.id for decision in standing if len(id) >= 4 and decision.id.startswith(id.lower())]
    if len(found) != 1:
        raise QuizpropError(f"No standing decision has the id {id!r}.", "--decisions lists them.")
    return Undo(entries=found, reason=reason)


def _script(who: str, people: People, records: Records) -> ScriptId:
    """By student, by paper code, or by both as STUDENT@CODE."""
    student, paper = people.student(who), people.paper(who)
    scripts = records.script_ids()
    found = [
        script
        for script in scripts
        if folded(script.student) == folded(people.anyone(who))
        or (paper and script.paper == paper.id)
        or folded(f"{script.student}@{script.paper}") == folded(who)
    ] or [script for script in scripts if folded(records.script(script).name) == folded(who)]
    if len(found) > 1:
        choices = ", ".join(f"{script.student}@{script.paper}" for script in found[:5])
        raise QuizpropError(f"{who!r} has {len(found)} scripts.", f"Name one of them: {choices}")
    if found:
        return found[0]
    if own := paper or people.roster.get(student):
        return ScriptId(own.id, own.student)
    raise QuizpropError(
        f"No student or paper is called {who!r}.", did_you_mean(who, (s.student for s in scripts))
    )


def _credits(text: str, share: str, papers: Papers, reason: str) -> list[Credit]:
    """Make the decisions for `MISTAKE` or `PART:MISTAKE`. They name it by today's id, whichever was typed."""
    part, _, mistake = text.rpartition(":")
    only = papers.named_part(part) if part else ""
    todays_ids = {
        (id, name): known_ids(question.template, name)[0]
        for paper in papers.key.papers
        for id, question, part in printed_parts(paper)
        for known in part.mistakes
        if only in ("", id)
        for name in (known.id, known_ids(question.template, known.id)[0])
    }
    parts = defaultdict(list)
    for id in papers.part_ids:
        if (id, mistake) in todays_ids:
            parts[todays_ids[id, mistake]].append(id)
    if not parts:
        names = sorted({name for _, name in todays_ids})
        hint = did_you_mean(mistake, names) or f"The mistakes are: {', '.join(names) or 'none'}."
        raise QuizpropError(f"No part has a mistake named {mistake!r}.", hint)
    given, codes = read_points(share, Decimal(1)), [papers.key.papers[0].id]
    return [
        Credit(mistake=id, parts=ids, share=given, papers=codes, reason=reason) for id, ids in parts.items()
    ]


def _accept(id: str, answer: str, like: str, papers: Papers, reason: str) -> Accept:
    parts = papers.everywhere(id)
    model = parts.get(like) or next(iter(parts.values()))
    codes = [code for code, part in parts.items() if like == "all" or _question(part) == _question(model)]
    ordered_alike = all(part.rule == model.rule for part in parts.values())
    if not like and not (len(codes) == len(parts) and ordered_alike):
        raise QuizpropError(
            f"Part {id} is not the same on every paper, so the answer may not suit them all.",
            "Add --like STUDENT for the papers with that student's question, or --like all.",
        )
    options = []
    try:
        second = model.rule.with_answer(answer)
        options = (
            [model.options[index] for index in second.right] if isinstance(second, Choice | Order) else []
        )
    except ValueError:
        if not is_code(model.rule.input):  # code that we cannot read is still matched letter for letter
            raise QuizpropError(f"{excerpt(answer)} cannot be read as an answer to part {id}.") from None
    return Accept(part=id, papers=codes, answer=answer, options=options, reason=reason)


def _question(part: Part) -> tuple[str, object]:
    """What makes two papers' parts the same question, whatever the order of their options."""
    return part.prompt, set(part.options) or part.rule
