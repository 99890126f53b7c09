"""What `quizprop scan` says in the terminal about a run."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import get_args

import click

from quizprop.errors import counted, one_line, some
from quizprop.grading.accounts import Fate, Outcome
from quizprop.jobs.scan import Scanned

_LISTED = 20  # lines about one kind of trouble


def show_results(scanned: Scanned, name: str) -> None:
    if counts := scanned.counts:
        tally = ", ".join(f"{counts[fate]:,} {fate}" for fate in get_args(Fate) if counts[fate])
        click.secho(f"{counted(len(scanned.pages), 'page')}: {tally}.", bold=True)
    if others := [page for page in scanned.pages if page.outcome == "not a sheet"]:
        click.echo(one_line(f"Not a sheet: {_places(others)}."))
    for lines in (_strays(scanned), _waiting(scanned), _missing(scanned)):
        _warn(list(lines))

    parts = [part for script in scanned.scripts for part in script.parts]
    reviews = sum(part.verdict == "review" for part in parts)
    if scanned.scripts:
        marked = sum(part.by_machine and not part.is_open for part in parts)
        unread = sum(part.needs_reading for part in parts)
        later = f", and up to {reviews - unread:,} to review after that" if reviews > unread else ""
        click.secho(
            f"{counted(len(scanned.scripts), 'script')} on record: {counted(marked, 'answer')} marked "
            f"by machine, {unread:,} left for a person to read{later}.",
            bold=True,
        )
    mark, grade = (shlex.join(["quizprop", command, name]) for command in ("mark", "grade"))
    if reviews or scanned.unplaced or scanned.unnamed:
        click.echo(f"Next, to settle what waits: {mark}\nThen, for the marks: {grade}")
    elif scanned.scripts:
        click.echo(f"Next, for the marks: {grade}")
    else:
        click.echo("No answer sheet of this exam is on record.")


def _warn(lines: list[str]) -> None:
    if len(lines) > _LISTED:
        lines[_LISTED - 1 :] = [f"… and {len(lines) - _LISTED + 1:,} more."]
    for line in lines:
        click.secho(one_line(line), fg="yellow", err=True)


def _strays(scanned: Scanned) -> Iterator[str]:
    foreign = defaultdict(list)
    for page in scanned.pages:
        if page.outcome == "another exam's":
            foreign[page.detail].append(page)
    for exam, pages in foreign.items():
        if exam:
            command = shlex.join(["quizprop", "scan", exam, *dict.fromkeys(page.source for page in pages)])
            yield f"Of {exam}, and not read here: {_places(pages)}. Run: {command}"
        else:
            yield f"Of an exam that is not in this course: {_places(pages)}."
    waiting = {page.digest for page in scanned.unplaced}
    for page in scanned.pages:
        if page.outcome == "unreadable" and page.digest not in waiting:
            yield f"{page.place} cannot be read, but another scan shows the same page."
        elif page.outcome == "repeated with differences":
            yield f"{page.place} repeats {page.detail}. The answers that differ wait for a person."
        elif page.outcome == "left out":
            yield f"{page.place} is left out. {page.detail}"


def _waiting(scanned: Scanned) -> Iterator[str]:
    for page in scanned.unplaced:
        if page.why not in scanned.broken:  # those end the run as its error
            paper = f" (page {page.page} of paper {page.paper})" if page.paper else ""
            yield f"{page.place}{paper} waits for a person. {page.why}"
    for paper, why in scanned.unnamed.items():
        yield f"Paper {paper} has no student yet. {why}"


def _missing(scanned: Scanned) -> Iterator[str]:
    for script, name, pages, is_whole in scanned.missing:
        if not is_whole:
            yield f"Missing: page {', '.join(map(str, pages))} of {f'{name}, ' if name else ''}{script}."
    if absent := [one.script.student for one in scanned.missing if one.is_whole]:
        yield f"No sheet yet from {counted(len(absent), 'student')}: {some(absent, 40)}."


def _places(pages: Iterable[Outcome]) -> str:
    """List pages by file, with runs of numbers as ranges."""
    places = []
    for source, group in groupby(pages, lambda page: page.source):
        first, *rest = group
        numbers = enumerate(page.number for page in (first, *rest))
        runs = ([number for _, number in run] for _, run in groupby(numbers, lambda pair: pair[1] - pair[0]))
        ranges = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
        places.append(f"{source}, pages {some(ranges)}" if rest else first.place)
    return some(places, 5, "; ")
