"""A key's papers, and the ids by which the same part is known on all of them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property

from quizprop.course.identity import name_key
from quizprop.errors import QuizpropError, did_you_mean, some
from quizprop.papers.key import Key, Paper
from quizprop.questions.question import Part, Question
from quizprop.tables.table import folded

_QUESTION = (
    "q|question|part|problem|exercise|task|no|answer|aufgabe|frage|exercice|pregunta|questão|domanda|câu|soal|"
    "вопрос|задание|(?:คำถาม)?ข้อ(?:ที่)?|คำถาม(?:ที่)?|សំណួរ(?:ទី)?|第|[问問][题題]?|[题題]目?|[設質]問|문제|문항"
)
_AFTER = "[题題问問번]"
_LABEL = re.compile(
    rf"(?:{unicodedata.normalize('NFKC', _QUESTION)})?[\s.#_]*0*(\d{{1,4}})(?:\s*{_AFTER})?"
    rf"(?:[\s.\-_]*[(\[]?([a-z]{{1,2}})(?![0-9a-zÀ-ɏḀ-ỹ])|(?<={_AFTER})|(?![^\W_]))"
)


def part_id(question: Question, part: Part) -> str:
    """The label that the part has when questions are in the exam file's order."""
    return f"{question.slot + 1}{part.letter}"


def printed_parts(paper: Paper) -> Iterator[tuple[str, Question, Part]]:
    return (
        (part_id(question, part), question, part) for question in paper.questions for part in question.parts
    )


def parts_by_id(paper: Paper) -> dict[str, Part]:
    """A paper's parts as the exam file orders and numbers them, whatever its own order."""
    return {part_id(question, part): part for question in paper.by_slot for part in question.parts}


class Papers:
    """A key, indexed by paper code and by part."""

    def __init__(self, key: Key) -> None:
        self.key = key
        self.by_code = {paper.id: paper for paper in key.papers}
        self.place = {paper.id: place for place, paper in enumerate(key.papers)}
        self._ids: dict[str, dict[str, str]] = {}

    def ids(self, code: str) -> dict[str, str]:
        """For one paper, the class-wide id of each printed label."""
        if code not in self._ids:
            self._ids[code] = {part.label: id for id, _, part in printed_parts(self.by_code[code])}
        return self._ids[code]

    @cached_property
    def labels(self) -> set[str]:
        """Every label that is printed on some paper."""
        return set().union(*map(self.ids, self.by_code))

    @cached_property
    def part_ids(self) -> list[str]:
        ids = set[str]().union(*(self.ids(code).values() for code in self.by_code))
        return sorted(ids, key=lambda id: (int(re.sub(r"\D", "", id)), len(id), id))

    @cached_property
    def shuffled(self) -> bool:
        return any(q.slot != place for paper in self.key.papers for place, q in enumerate(paper.questions))

    def has(self, codes: set[str]) -> bool:
        return codes <= self.by_code.keys()

    def questions(self, code: str, variants: Mapping[int, str]) -> list[tuple[str, Question]]:
        """The questions that a script answers, each with the code of the paper that it comes from."""
        if not variants:
            return [(code, question) for question in self.by_code[code].questions]
        codes = [
            (variants.get(question.slot, code), question.slot) for question in self.by_code[code].by_slot
        ]
        return [(c, q) for c, slot in codes for q in self.by_code[c].questions if q.slot == slot]

    def everywhere(self, id: str) -> dict[str, Part]:
        """One part as it is on each paper."""
        return {paper.id: part for paper in self.key.papers for i, _, part in printed_parts(paper) if i == id}

    def parts_of_question(self, text: str) -> list[str]:
        """The ids of all parts of the question that a teacher means by `5` or `Q5`; none for any other text."""
        match = _LABEL.fullmatch(folded(text[:200]).strip(" .)"))
        if not match or match[2]:
            return []
        return [id for id in self.part_ids if int(re.sub(r"\D", "", id)) == int(match[1])]

    def named_part(self, text: str) -> str:
        """The id that a teacher means by `3a`, `Q3a` or `3 (a)`."""
        if id := read_label(text, set(self.part_ids)):
            return id
        raise QuizpropError(f"There is no part {text!r}.", f"The parts are {', '.join(self.part_ids)}.")


def read_label(text: str, known: set[str]) -> str:
    """The known label that the text starts with. A bare number will do for a question with one part."""
    if not (match := _LABEL.match(folded(text[:200]))):
        return ""
    number, letter = int(match[1]), match[2] or ""
    if f"{number}{letter}" in known:
        return f"{number}{letter}"
    # Two letters that are no label are the first word of a title: "Q1 Is the…".
    alone = f"{number}a" in known and f"{number}b" not in known
    return f"{number}a" if alone and len(letter) != 1 else ""


def find_paper(key: Key, who: str, exam: str) -> Paper:
    """The one paper with this code, student id or name. `exam` names the key in errors."""
    found = [paper for paper in key.papers if who.casefold() in map(str.casefold, _names(paper))] or [
        paper for paper in key.papers if name_key(who) in map(name_key, _names(paper))
    ]
    if len(found) > 1:
        owners = some([f"{paper.id} ({paper.student})" for paper in found])
        raise QuizpropError(f"Several papers of {exam} match {who!r}: {owners}.", "Give the code or the id.")
    if not found:
        near = did_you_mean(who, (name for paper in key.papers for name in _names(paper)))
        raise QuizpropError(f"No paper of {exam} matches {who!r}.", near or "Give the paper's code.")
    return found[0]


def _names(paper: Paper) -> list[str]:
    return list(filter(None, [paper.id, paper.student, paper.name]))
