"""Finding a script by its paper code, its student's id, or part of a name."""

from quizprop.course.identity import Names, name_words
from quizprop.errors import QuizpropError, excerpt
from quizprop.jobs.mark import Desk, Tally
from quizprop.tables.table import folded
from quizprop.web.desk.steps import Outcome, Place


def matching_scripts(desk: Desk, text: str) -> list[Tally]:
    """Find scripts by any part of a code, id or name. A whole one hides those that only contain it."""
    if found := exact_matches(desk, text):
        return found
    typed = folded(text[:200]).replace(",", " ").split()
    words = [word for piece in typed for word in ([piece] if piece.isdigit() else name_words(piece))]
    return [
        tally
        for tally in (desk.scripts() if words else ())
        if all(word in _search_text(*tally.score.id, tally.score.name) for word in words)
    ]


def exact_matches(desk: Desk, text: str) -> list[Tally]:
    """Find scripts by a whole paper code, id, address or name. Started ones hide those that are not."""
    wanted = folded(text[:200])
    if paper := desk.people.paper(wanted):
        found = [tally for tally in desk.scripts() if tally.score.id.paper == paper.id]
    else:
        student = folded(desk.people.anyone(wanted))
        found = [tally for id, tally in desk.tallies.items() if student and folded(id.student) == student]
        found.sort(key=lambda tally: desk.papers.by_code[tally.score.id.paper].withdrawn)
    return [tally for tally in found if tally.started] or found[:1]


def listed_scripts(desk: Desk, query: str) -> list[Tally]:
    """List the scripts that match or, without a query, those left to enter, with started ones first."""
    if query:
        return matching_scripts(desk, query) or _similar_names(desk, query)
    left = (
        tally
        for tally in desk.expected()
        if tally.left or tally.score.dispute or (desk.people.roster and not tally.score.id.student)
    )
    return sorted(left, key=lambda tally: not tally.started)


def sat_by_others(desk: Desk, tally: Tally) -> list[str]:
    """List who else has a script on the paper that was printed for this student, who has none yet."""
    if tally.started:
        return []
    paper = tally.score.id.paper
    return [
        id.student or "someone" for id, other in desk.tallies.items() if id.paper == paper and other.started
    ]


def list_id(tally: Tally) -> str:
    """Name a script's row in the list of scripts."""
    return "@".join(tally.score.id)


def opening_place(tally: Tally) -> Place:
    """Give the place where a script opens: its first part that is not entered."""
    return Place(
        "script", tally.score.id, next((s.id for s in tally.parts if s.verdict == "not entered"), "")
    )


def find(desk: Desk, text: str) -> Outcome:
    """Open the one script that matches, or list several. A misspelt name opens nothing by itself."""
    if not (found := matching_scripts(desk, text)) and not _similar_names(desk, text):
        raise QuizpropError(f"No paper code, student id or name matches {excerpt(text)}.")
    return Outcome(opening_place(found[0]) if len(found) == 1 else Place(query=text))


def _similar_names(desk: Desk, text: str) -> list[Tally]:
    """Find the scripts whose student's name this may be a misspelling of."""
    words = name_words(text)
    if len(words) < 2 or any(map(str.isdigit, text)):
        return []
    scripts = {list_id(tally): tally for tally in desk.scripts()}
    names = {id: tally.score.name or tally.score.id.student for id, tally in scripts.items()}
    return [scripts[id] for id in Names(names).like(text) if len(name_words(names[id])) >= len(words)]


def _search_text(paper: str, student: str, name: str) -> str:
    words = name_words(name)
    return " ".join(
        [folded(paper), folded(student), folded(name), *name_words(student), *words, "".join(words)]
    )
