"""The desk's screens as HTML, which the page puts in place whole."""

from collections import Counter
from itertools import groupby

from flask import render_template

from quizprop.grading.comments import warning
from quizprop.jobs.mark import Desk
from quizprop.web.desk.cases import Case, case_at
from quizprop.web.desk.finding import listed_scripts
from quizprop.web.desk.handwriting import unread_cases
from quizprop.web.desk.home import MOST_LISTED, MOST_SHELVED, MOST_SHOWN, chores, shelves
from quizprop.web.desk.naming import nameless_scripts
from quizprop.web.desk.pages import pages_at, set_aside
from quizprop.web.desk.reviewing import waiting_groups
from quizprop.web.desk.script import followed_through
from quizprop.web.desk.skimming import contact_sheets, sheet_number
from quizprop.web.desk.steps import Outcome

Shown = dict[str, object]
AHEAD = 4  # crops that are loaded before their turn


def screen(desk: Desk, outcome: Outcome, link: str = "") -> str:
    """Draw the screen that a step has led to. `link` is that of an appeal page which the step opens."""
    expected = desk.expected()
    unread = sum(len(tally.unread) for tally in expected)
    return render_template(
        f"{outcome.place.view}.html",
        desk=desk,
        place=outcome.place,
        note=outcome.note,
        link=link,
        scripts=len(expected),
        entered=sum(not tally.left for tally in expected),
        unread=unread,
        reviews=sum(len(tally.decidable) for tally in expected),
        **_SCREENS[outcome.place.view](desk, outcome),
    )


def _home(desk: Desk, outcome: Outcome) -> Shown:
    query, questions = outcome.place.query, desk.papers.key.papers[0].by_slot
    return {
        "found": listed_scripts(desk, query),
        "chores": {} if query else chores(desk),
        "unplaced": [] if query else list(desk.loose_ends.unplaced.values()),
        "nameless": {} if query else nameless_scripts(desk),
        "aside": 0 if query else len(set_aside(desk)),
        "shelves": [] if query else shelves(desk),
        "most": MOST_LISTED,
        "most_shelved": MOST_SHELVED,
        "most_shown": MOST_SHOWN,
        "left": Counter(slot for tally in desk.expected() for slot in tally.left),
        "questions": [q for q in questions if not desk.questions or q.slot + 1 in desk.questions],
    }


def _script(desk: Desk, outcome: Outcome) -> Shown:
    tally = desk.tallies[outcome.place.script]
    by_id = {score.id: score for score in tally.parts}
    unknown = (s for s in tally.parts if s.verdict == "not entered" or s in tally.unread)
    return {
        "tally": tally,
        "warning": warning,
        "questions": [list(scores) for _, scores in groupby(tally.parts, lambda s: s.question.slot)],
        "current": by_id.get(outcome.place.at),
        "last": by_id.get(outcome.entered),
        "carried": {score.id: followed_through(tally, score) for score in unknown},
        "missing": desk.missing_pages(tally.score.id) if tally.left else [],
    }


def _review(desk: Desk, outcome: Outcome) -> Shown:
    groups, at = waiting_groups(desk), outcome.place.at
    first = max(0, list(groups).index(at) - 3) if at in groups else 0
    return {"groups": groups, "near": list(groups.items())[first : first + 12]}


def _handwriting(desk: Desk, outcome: Outcome) -> Shown:
    cases = unread_cases(desk)
    case, ids = cases.get(outcome.place.at), list(cases)
    index = ids.index(case.id) if case else 0
    return {
        "case": case,
        "carried": followed_through(*case) if case else "",
        "ahead": [cases[id] for id in (ids[index + 1 :] + ids[:index])[:AHEAD]],
        "last": case_at(desk, outcome.entered),
        "by_part": Counter(one.score.id for one in cases.values()),
    }


def _skim(desk: Desk, outcome: Outcome) -> Shown:
    sheets = contact_sheets(desk)
    cards: list[Case] = sheets[sheet_number(sheets, outcome.place.at)] if sheets else []
    return {"sheets": sheets, "cards": cards}


def _page(desk: Desk, outcome: Outcome) -> Shown:
    at = outcome.place.at
    return {
        "digests": pages_at(desk, outcome.place),
        "page": desk.scans.pages.get(at),
        "waiting": desk.loose_ends.unplaced.get(at),
        "missing": desk.loose_ends.missing,
    }


def _naming(desk: Desk, outcome: Outcome) -> Shown:
    return {"nameless": nameless_scripts(desk), "missing": desk.loose_ends.missing}


_SCREENS = {
    "home": _home,
    "script": _script,
    "review": _review,
    "handwriting": _handwriting,
    "skim": _skim,
    "page": _page,
    "naming": _naming,
}
