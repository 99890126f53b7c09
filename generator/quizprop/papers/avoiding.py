"""What an exam avoids: finding the earlier assessments, and noticing an edit of `avoid` after printing."""

from collections.abc import Collection
from functools import cached_property

from msgspec.structs import replace

from quizprop.course.folders import Folders
from quizprop.errors import QuizpropError
from quizprop.papers.earlier import Earlier, answers, find_sittings, statements, times_set
from quizprop.papers.exam_file import ExamFile
from quizprop.papers.past import Past


class Avoiding:
    """Works out the past of the exam in these folders. Nothing is read until it is asked for."""

    def __init__(self, exam_file: ExamFile, own: Folders, seed: str) -> None:
        self._exam, self._own, self._seed = exam_file, own, seed
        self.notes: list[str] = []

    def past(self, seen: Past | None = None) -> Past:
        """The past as it is today, without its answers. The teacher may have `seen` picks, which are then kept."""
        avoid = self._exam.avoid
        named = None if avoid is None else {name: _digests(found) for name, found in self._named.items()}
        bank = self._exam.bank
        return Past(
            taught=bank.taught_names if bank.taught else (),  # reading `taught` reports a misspelt name
            avoid=named,
            times_set=seen.times_set if seen and seen.avoid == named else times_set(self._sittings),
            statements=statements(self._sittings),
        )

    def with_answers(self, past: Past, templates: Collection[str]) -> Past:
        """Add what these templates have given before."""
        return replace(past, answers=answers(self._sittings, templates))

    def followed(self, saved: Past) -> Past | None:
        """A saved past under today's names for what it avoids, which may have moved. None if that is other papers."""
        was, now = saved.avoid, self._exam.avoid
        if not was or not now:
            return saved if (was is None, not was) == (now is None, not now) else None
        named = {name: was[name] if name in was else _digests(self._read(name)) for name in now}
        gone = {digest for name in was.keys() - named.keys() for digest in was[name]}
        added = [set(named[name]) for name in named.keys() - was.keys()]
        has_moved = gone <= set().union(*added) and all(digests & gone for digests in added)
        return replace(saved, avoid=named) if has_moved else None

    @cached_property
    def _named(self) -> dict[str, list[Earlier]]:
        return {name: self._read(name) for name in self._exam.avoid or ()}

    @cached_property
    def _sittings(self) -> list[Earlier]:
        """All that is avoided, each once: what the file names, and the course's own unless it names nothing."""
        found = [one for named in self._named.values() for one in named]
        for folders in () if self._exam.avoid == [] else self._exam.bank.course.sittings():
            try:
                found += self._others([folders])
            except (QuizpropError, OSError):
                self.notes.append(f"{folders.key_file} cannot be read, so what it asked may be asked again.")
        return list({one.digest: one for one in found}.values())

    def _read(self, name: str) -> list[Earlier]:
        with self._exam.blaming("avoid"):
            return self._others(find_sittings(name, self._exam.bank.course, self._exam.path.parent))

    def _others(self, sittings: list[Folders]) -> list[Earlier]:
        """Read those that are not this exam's own. A copy of it in another course is another exam."""
        here = self._own.root.resolve()
        read = [
            (one.root.resolve() == here, Earlier(one))
            for one in sittings
            if not (one.is_same(self._own) and one.root.resolve() == here)
        ]
        return [one for is_here, one in read if not (is_here and one.seed == self._seed)]


def _digests(sittings: list[Earlier]) -> list[str]:
    return [one.digest for one in sittings]
