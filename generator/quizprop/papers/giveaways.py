"""Questions that answer one another: those that are listed, and those that show in what they print."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, permutations

from msgspec import Struct

from quizprop.course.settings_file import parse_toml, place, read_text
from quizprop.errors import QuizpropError, excerpt, some
from quizprop.papers.shown_answers import Print, shared_answer, shown_answer
from quizprop.papers.slots import model_of
from quizprop.papers.terms import Terms
from quizprop.questions.bank import BUNDLED, Bank, template_id
from quizprop.questions.drawing import Recipe, draw, question_seed
from quizprop.questions.question import Question

LIST_FILE = "giveaways.toml"
SAMPLES = 2  # papers that are compared: a number on one of them alone is there by chance
MOST_NAMED = 5
LISTED_SAMPLES = 20  # for a pair that is known to show on some papers


class _Listed(Struct, forbid_unknown_fields=True):
    template: str
    answers: list[str] = []  # in a way that takes a reader to see
    prints_answers_of: list[str] = []  # on some papers, where `shown_answer` finds it


class _List(Struct, forbid_unknown_fields=True):
    """What `templates/giveaways.toml` may say."""

    giveaway: list[_Listed] = []


class Giveaways:
    """Says which templates should not share a paper that is drawn from this seed.

    `on_model` has the terms of those that would be set on the teacher's model.
    """

    def __init__(
        self, bank: Bank, seed: str, exam: bool = False, on_model: Mapping[str, Terms] | None = None
    ) -> None:
        self._bank, self._seed, self._exam = bank, seed, exam
        self._on_model = on_model or {}
        self._samples: dict[str, list[Print]] = {}

    def clashes(self, id: str, others: Iterable[str]) -> bool:
        """Whether a question from this template would answer one from the others, or be answered by it."""
        others = set(others)
        if not self.listed_with(id).isdisjoint(others):
            return True
        # The bank's pairs are all listed, so only the course's own templates and models need to be drawn.
        unlisted = others if id in self._own else others & self._own
        return any(self._shows(id, other) or self._shows(other, id) for other in sorted(unlisted - {id}))

    def listed_with(self, id: str) -> set[str]:
        """The templates that are listed as answering this one, or as answered by it."""
        return self._partners.get(id, set())

    def notes(self, papers: Sequence[Sequence[Question]]) -> Iterator[str]:
        """A line for each question that answers others, given each paper's questions in one order."""
        prints = [list(map(Print, questions)) for questions in zip(*papers[:LISTED_SAMPLES], strict=True)]
        answered: dict[int, list[str]] = {}
        for giver, asker in permutations(range(len(prints)), 2):
            pair = papers[0][giver].template, papers[0][asker].template
            count = LISTED_SAMPLES if pair in self._listed else SAMPLES
            shown = shown_answer(prints[giver][:count], prints[asker][:count])
            if shown or self._listed.get(pair):
                proof = f" by printing {excerpt(shown)}" if shown else ""
                answered.setdefault(giver, []).append(f"question {asker + 1} ({pair[1]}){proof}")
        for giver, askers in answered.items():
            listed = some(askers, MOST_NAMED, "; ")
            yield f"Question {giver + 1} ({papers[0][giver].template}) can give away {listed}."
        for first, second in combinations(range(len(prints)), 2):
            if number := shared_answer(prints[first][:SAMPLES], prints[second][:SAMPLES]):
                yield f"Questions {first + 1} and {second + 1} ask for the same number, such as {number}."

    def _shows(self, giver: str, asker: str) -> bool:
        givers, askers = self._sample(giver), self._sample(asker)
        return bool(givers and askers and (shown_answer(givers, askers) or shared_answer(givers, askers)))

    def _sample(self, id: str) -> list[Print]:
        if id not in self._samples:
            try:
                model = model_of(self._on_model.get(id, Terms()))
                recipe = Recipe(
                    self._bank.template(id), question_seed(self._seed, id), model=model, exam=self._exam
                )
                self._samples[id] = [Print(draw(recipe, paper)) for paper in range(SAMPLES)]
            except QuizpropError:  # its fault is reported if it is asked
                self._samples[id] = []
        return self._samples[id]

    def _known(self, name: str) -> str:
        """The id of a listed template. Only a name that is none is looked up, for the error."""
        id = template_id(name)
        return id if id in self._bank.all_ids else self._bank.template(name).id

    @cached_property
    def _own(self) -> set[str]:
        own = set(self._on_model)
        for id in self._bank.own_ids:
            with suppress(QuizpropError):
                if self._bank.is_own(id):
                    own.add(id)
        return own

    @cached_property
    def _listed(self) -> dict[tuple[str, str], bool]:
        """Each template with one that it answers, by the bank's list and the course's; true if on every paper."""
        pairs: dict[tuple[str, str], bool] = {}
        for path in (folder / LIST_FILE for folder in (BUNDLED, self._bank.course.templates)):
            text = read_text(path) if path.exists() else ""
            for index, entry in enumerate(parse_toml(text, _List, path).giveaway if text else ()):
                try:
                    giver = self._known(entry.template)
                    pairs = {(giver, self._known(name)): False for name in entry.prints_answers_of} | pairs
                    pairs |= {(giver, self._known(name)): True for name in entry.answers}
                except QuizpropError as error:
                    where = place(path, text, "giveaway", index)
                    raise QuizpropError(f"{where}: {error.message}", error.hint) from None
        return pairs

    @cached_property
    def _partners(self) -> dict[str, set[str]]:
        partners: dict[str, set[str]] = {}
        for pair in self._listed:
            for one, other in (pair, pair[::-1]):
                partners.setdefault(one, set()).add(other)
        return partners
