"""Submissions that wait for the teacher: listing them, and accepting or refusing them."""

import shlex
from collections import defaultdict
from collections.abc import Container, Iterator

from quizprop.errors import QuizpropError, some
from quizprop.grading.entries import Admission, Ground, ScriptId
from quizprop.grading.hand_ins import HandIn
from quizprop.grading.register import Register
from quizprop.papers.deadline import in_zone_of, show_time

_OPTIONS = {"late": "--accept-late", "paper": "--accept-paper"}


def admissions(who: str, ground: Ground | None, register: Register, reason: str) -> list[Admission]:
    """Accept a student's held submissions on one ground, or with none, refuse them. `all` is all that wait."""
    if who.casefold() == "all":
        meant = [one for one in register.hand_ins.held if not one.is_refused]
    else:
        meant = _held_of(who, ground, register)
    receipts: dict[tuple[ScriptId, Ground], dict[str, None]] = defaultdict(dict)
    for one in meant:
        for obstacle in one.obstacles:
            if ground in (None, obstacle):
                receipts[one.last.script, obstacle][one.last.receipt] = None
    return [
        Admission(
            paper=id.paper,
            student=id.student,
            ground=why,
            receipts=list(own),
            accepted=bool(ground),
            reason=reason,
        )
        for (id, why), own in receipts.items()
    ]


def held_problems(register: Register) -> Iterator[str]:
    """A line for each submission that waits, with what counts meanwhile and the options that settle it."""
    graded = {script.student for script in register.records.script_ids()}
    waiting = {
        (one.last.student, one.last.receipt): one for one in register.hand_ins.held if not one.is_refused
    }
    for one in waiting.values():
        who = shlex.quote(_who(one))
        accept = " ".join(f"{_OPTIONS[ground]} {who}" for ground in one.obstacles if ground in _OPTIONS)
        meanwhile = (
            "Their other answers count" if one.last.student in graded else "Their total is provisional"
        )
        remedy = (
            f"grade again with {accept}"
            if accept
            else "get the answers file or enter the answers at the desk"
        )
        yield f"{_who(one)}: {_cause(one, register)} {meanwhile} until you {remedy}, or give --refuse {who}"
    deadline = register.papers.key.settings.deadline
    if deadline and any("late" in one.obstacles for one in waiting.values()):
        yield (
            f"The deadline is {show_time(deadline)}. --accept-late all accepts every late submission. "
            "To extend it, change it in the exam file and run quizprop exam again; the papers stay as they are."
        )


def replacement_problems(register: Register, new: Container[str]) -> Iterator[str]:
    """Say who handed in again, where one of the two entries is `new`, and which answers that has emptied."""
    again: dict[str, None] = {}
    emptied = {}
    for earlier, later in register.hand_ins.replaced:
        if (earlier.last.id in new or later.last.id in new) and earlier.answers != later.answers:
            again[_who(later)] = None
            if parts := [part for part, text in earlier.answers.items() if text and not later.answers[part]]:
                emptied[later.last.place] = f"{_who(later)} left {some(parts)} blank"
    if again:
        yield f"Handed in more than once, so the latest in time counts: {some(list(again), 50)}."
    yield from (
        f"{place}: {what}, which an earlier submission had answered." for place, what in emptied.items()
    )


def _held_of(who: str, ground: Ground | None, register: Register) -> list[HandIn]:
    """The held submissions of a student, or of a paper's code. Raises QuizpropError if they never had any."""
    people, paper = register.people, register.people.paper(who)
    name = people.student(who) or ((paper.student or paper.id) if paper else people.anyone(who))
    held = [one for one in register.hand_ins.held if ground in (None, *one.obstacles)]
    own = [one for one in held if _who(one) == name]
    decided = [
        one
        for one in register.records.decisions()
        if isinstance(one, Admission) and name == (one.student or one.paper) and ground in (None, one.ground)
    ]
    if not own and (contrary := [one for one in decided if one.accepted and not ground]):
        raise QuizpropError(
            f"Decision {contrary[-1].id} is in force ({contrary[-1]}).",
            f"To refuse it after all, add --undo {contrary[-1].id}",
        )
    if not own and not decided:
        raise QuizpropError(
            f"{who!r} has no submission for {_OPTIONS.get(ground or '', '--refuse')}.",
            f"Those who have one: {some(list(dict.fromkeys(map(_who, held)))) or 'nobody'}.",
        )
    return own


def _who(one: HandIn) -> str:
    return one.last.student or one.last.paper


def _cause(one: HandIn, register: Register) -> str:
    entry, deadline = one.last, register.papers.key.settings.deadline
    causes = [entry.query] if one.obstacles != ["late"] else []
    if "late" in one.obstacles and deadline and one.time:
        time = in_zone_of(deadline, one.time).astimezone(deadline.tzinfo)
        causes.append(f"handed in late, at {show_time(time)} ({entry.place}).")
    elif "late" in one.obstacles:
        causes.append(f"handed in late, by Canvas's due date ({entry.place}).")
    return " ".join(causes)
