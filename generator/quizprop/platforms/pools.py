"""An exam as pools of variants, from each of which the platform draws one, and the tags that name them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from quizprop.errors import counted
from quizprop.papers.key import Key
from quizprop.platforms.fields import Field, Form
from quizprop.platforms.forms import form_of, joined_form, needs_joining
from quizprop.questions.question import Part, Question

# The paper's code, the question's number in the exam file, the parts asked, a check on the numbers,
# and any parts that are joined into one box. It is read back, so it is never translated.
TAG = re.compile(
    r"\[ref\s(?P<paper>[A-Z0-9]+)-(?P<number>\d{1,4})(?P<letters>[a-z]+)-(?P<check>[0-9a-f]{4})"
    r"(?:-(?P<joined>[a-z]+))?\]"
)

# Like `map`; the caller may spread the work over its cores.
Share = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


class Change(NamedTuple):
    """A part, or a whole question, that the platform asks or marks in another way than the paper."""

    part: str  # "3b" or "3", numbered as in the exam file
    template: str
    what: str


class Variant(Struct):
    """One paper's version of a question, or of the parts of it that are in one pool."""

    paper: str
    question: Question
    forms: list[Form]
    seed: str

    @property
    def fields(self) -> list[Field]:
        return [field for form in self.forms for field in form.fields]

    @property
    def is_essay(self) -> bool:
        return not self.forms[0].fields

    @property
    def name(self) -> str:
        letters = "".join(form.part.letter for form in self.forms)
        return f"{self.paper}-{self.question.slot + 1}{letters}"

    @property
    def tag(self) -> str:
        """The text that starts the question on the platform, by which a response finds its key."""
        joined = "".join(form.part.letter for form in self.forms if form.joined)
        return f"[ref {'-'.join(filter(None, [self.name, check_of(self.seed), joined]))}]"


class Pool(Struct):
    """Variants that are worth the same, of which the platform gives each student one."""

    label: str  # "3", or "3b" for an essay
    variants: list[Variant]

    @property
    def points(self) -> float:
        return round(sum(form.part.points for form in self.variants[0].forms), 6)

    @property
    def title(self) -> str:
        """The pool's name in the teacher's question bank. The number is padded, because Moodle sorts by name."""
        number = self.variants[0].question.slot + 1
        return f"Q{number:03}{self.label.removeprefix(str(number))} ({counted(self.points, 'point')})"

    def change(self, what: str, letter: str = "") -> Change:
        """Record a change to this pool's question, or to one of its parts."""
        question = self.variants[0].question
        return Change(f"{question.slot + 1}{letter}", question.template, what)

    def changes(self) -> Iterator[Change]:
        """How the pool's parts differ from those on paper."""
        changed = ((form.change, form.part.letter) for variant in self.variants for form in variant.forms)
        return (self.change(what, letter) for what, letter in dict.fromkeys(changed) if what)


def variants_by_question(key: Key) -> list[list[Variant]]:
    """Every question's variants, in the order of the exam file, and as yet without forms."""
    by_slot: dict[int, list[Variant]] = defaultdict(list)
    for paper in sorted(key.papers, key=lambda paper: paper.id):
        for question in () if paper.withdrawn else paper.questions:
            by_slot[question.slot].append(
                Variant(paper.id, question, [], variant_seed(key, paper.id, question))
            )
    return [by_slot[slot] for slot in sorted(by_slot)]


def pools_of(variants: Sequence[Variant], adapt: Callable[[Form], Form]) -> Iterator[Pool]:
    """Make the pools of one question. `adapt` changes a form that its platform cannot mark."""
    usual = [[form_of(part, variant.seed) for part in variant.question.parts] for variant in variants]
    # In all variants or none, so that no student gets an easier form.
    to_join = {form.part.letter for forms in usual for form in forms if needs_joining(form)}

    def final(form: Form) -> Form:
        return adapt(joined_form(form.part) if form.part.letter in to_join else form)

    formed = [
        Variant(v.paper, v.question, list(map(final, forms)), v.seed)
        for v, forms in zip(variants, usual, strict=True)
    ]
    return _split(str(variants[0].question.slot + 1), formed)


def variant_seed(key: Key, paper: str, question: Question) -> str:
    """A secret hash that changes with the question's numbers and boxes, but not with a corrected key or wording."""
    parts = [(part.kind, len(part.options)) for part in question.parts]
    facts = (key.seed, key.sitting, paper, question.template, question.attempt, question.given, parts)
    return hashlib.sha256(msgspec.json.encode(facts, order="sorted")).hexdigest()


def check_of(seed: str) -> str:
    """The part of a variant's seed that its tag shows."""
    return seed[:4]


def essay_content(question: Question, part: Part) -> bytes:
    """What an essay asks and expects, to tell whether two variants have the same one."""
    return msgspec.json.encode((question.text, question.figures, part.prompt, part.answer))


def _split(label: str, variants: Sequence[Variant]) -> Iterator[Pool]:
    """Make one pool of the parts that the platform marks, and one for each essay.

    No platform has an essay box inside a marked question. A part that is an essay in one variant is so in all.
    """
    essays = {f.part.letter: f.change for variant in variants for f in variant.forms if not f.fields}
    marked = [
        Variant(variant.paper, variant.question, forms, variant.seed)
        for variant in variants
        if (forms := [form for form in variant.forms if form.part.letter not in essays])
    ]
    if marked:
        yield Pool(label, marked)
    for letter, change in sorted(essays.items()):
        distinct = {
            essay_content(v.question, part): Variant(v.paper, v.question, [Form(part, change=change)], v.seed)
            for v in variants
            for part in v.question.parts
            if part.letter == letter
        }
        yield Pool(label + letter, list(distinct.values()))
