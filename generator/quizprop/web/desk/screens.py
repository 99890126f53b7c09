"""The desk's three screens as HTML, which the page puts in place whole."""

from collections import Counter
from itertools import groupby

from flask import render_template

from quizprop.grading.comments import warning
from quizprop.jobs.mark import Desk
from quizprop.web.desk.finding import listed_scripts
from quizprop.web.desk.home import MOST_LISTED, MOST_SHELVED, shelves
from quizprop.web.desk.reviewing import waiting_groups
from quizprop.web.desk.script import followed_through
from quizprop.web.desk.steps import Outcome


def screen(desk: Desk, outcome: Outcome, link: str = "") -> str:
    """Draw the screen that a step has led to. `link` is that of an appeal page which the step opens."""
    place, expected = outcome.place, desk.expected()
    shown: dict[str, object] = {
        "desk": desk,
        "place": place,
        "note": outcome.note,
        "link": link,
        "scripts": len(expected),
        "entered": sum(not tally.left for tally in expected),
        "reviews": sum(tally.reviews for tally in expected),
    }
    if place.view == "script":
        tally = desk.tallies[place.script]
        by_id = {score.id: score for score in tally.parts}
        shown |= {
            "tally": tally,
            "warning": warning,
            "questions": [list(scores) for _, scores in groupby(tally.parts, lambda s: s.question.slot)],
            "current": by_id.get(place.at),
            "last": by_id.get(outcome.entered),
            "carried": {s.id: followed_through(tally, s) for s in tally.parts if s.verdict == "not entered"},
        }
    elif place.view == "review":
        groups = waiting_groups(desk)
        first = max(0, list(groups).index(place.at) - 3) if place.at in groups else 0
        shown |= {"groups": groups, "near": list(groups.items())[first : first + 12]}
    else:
        questions = desk.papers.key.papers[0].by_slot
        shown |= {
            "found": listed_scripts(desk, place.query),
            "most": MOST_LISTED,
            "shelves": [] if place.query else shelves(desk),
            "most_shelved": MOST_SHELVED,
            "left": Counter(slot for tally in expected for slot in tally.left),
            "questions": [q for q in questions if not desk.questions or q.slot + 1 in desk.questions],
        }
    return render_template(f"{place.view}.html", **shown)
