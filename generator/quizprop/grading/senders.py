"""Whose the files in a platform's download are. The platform's word decides, and never the file's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from quizprop.course.identity import Names, name_words
from quizprop.errors import excerpt
from quizprop.grading.entries import Answers, Entry
from quizprop.grading.people import People
from quizprop.papers.key import Paper
from quizprop.responses.submission import Sender, Submission

_TO_TELL_APART = {
    "Moodle": "Moodle's grading worksheet, given with the zip, would tell.",
    "Canvas": "A roster that is Canvas's gradebook export would tell.",
}


def recall_senders(submissions: Sequence[Submission], entries: Iterable[Entry]) -> None:
    """Give each sender the id and address that a grading worksheet gave on an earlier run."""
    known = {one.sender: one.sender_signs for one in entries if isinstance(one, Answers) and one.sender_signs}
    for one in submissions:
        if one.sender and not one.sender.signs and (signs := known.get(one.sender.account)):
            one.sender = one.sender._replace(id=signs[0], contact=signs[1])


def sign_submissions(submissions: Sequence[Submission], people: People) -> None:
    """Give each of one download's submissions its sender's id, and a query if it may not be theirs to hand in."""
    roster = _Roster(people)
    sent = [(one, one.sender, people.paper(one.paper)) for one in submissions if one.sender]
    called = {sender: roster.candidates(sender, paper) for _, sender, paper in sent}
    namesakes: dict[str, set[Sender]] = defaultdict(set)
    for _, sender, _ in sent:
        namesakes[sender.name].add(sender)

    for one, sender, paper in sent:
        owner, candidates = paper.student if paper else "", called[sender]
        one.name = one.contact = ""
        if one.paper and not paper:
            one.query = f"{one.place} is for paper {excerpt(one.paper)}, which is not one of these papers."
            one.paper, one.answers = "", {}
        if owner in candidates:
            one.student = owner
            if len(candidates) > 1:  # their papers cannot tell them apart: they may have mixed those up too
                one.query = (
                    f"{one.place} has their paper, but {sender} may be another student of that name. "
                    f"{_TO_TELL_APART[sender.platform]}"
                )
        elif len(candidates) == 1:
            one.student = candidates[0]
            if paper and owner:
                one.query = f"{one.place} answers paper {paper.id}, which was made for {owner}."
        elif owner:
            one.student = owner
            one.query = f"{one.place} has their paper, but comes from {sender}, who is not known to be them."
        else:
            name = sender.name if sender.name and len(namesakes[sender.name]) == 1 else str(sender)
            one.student, one.contact, one.name = sender.id or sender.contact or name, sender.contact, name


class _Roster:
    """The class, by all that a platform may know a student by."""

    def __init__(self, people: People) -> None:
        self._people = people
        self._names = Names({student: paper.name for student, paper in people.roster.items()})
        self._by_canvas_id = {p.aliases.get("canvas_id"): student for student, p in people.roster.items()}
        self._by_letters: dict[str, dict[str, None]] = defaultdict(dict)
        for student, paper in people.roster.items():
            for name in (paper.name, *paper.former_names):
                for letters in _run_together(name):
                    self._by_letters[letters][student] = None

    def candidates(self, sender: Sender, paper: Paper | None) -> list[str]:
        """The students whom the sender may be. A name that is only alike counts with that student's paper."""
        known = [self._people.student(sender.contact), self._people.student(sender.id)]
        if sender.platform == "Canvas":
            known.append(self._by_canvas_id.get(sender.number, ""))
        if student := next(filter(None, known), ""):
            return [student]
        letters = re.sub(r"(?<!\d)0+(?=\d)", "", "".join(name_words(sender.name)))  # words drop their zeros
        if named := self._names.called(sender.name) or list(self._by_letters[letters]):
            return named
        alike = self._names.like(sender.name)
        return alike if paper and alike == [paper.student] else []


def _run_together(name: str) -> Iterator[str]:
    """The name as Canvas may write it: with no spaces, and from whichever word starts the family name."""
    words = name_words(name)
    return ("".join(words[start:] + words[:start]) for start in range(len(words)))
