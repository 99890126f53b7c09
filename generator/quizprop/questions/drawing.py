"""Drawing a question from a template: try the random streams until they give a fair one."""

from collections import Counter
from math import inf
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.frameworks import Framework
from quizprop.questions.assemble import assemble
from quizprop.questions.bank import Template
from quizprop.questions.declarations import PartDraft, Redraw, UnsuitableModel
from quizprop.questions.draft import Draft
from quizprop.questions.fairness import require_writable, unfairness
from quizprop.questions.framework_choice import implied_framework
from quizprop.questions.limits import NO_LIMITS, Limits
from quizprop.questions.loading import blame, locate_declaration, run_build
from quizprop.questions.multiple_choice import as_multiple_choice
from quizprop.questions.options import OptionShuffler
from quizprop.questions.parts import only_parts
from quizprop.questions.question import Question
from quizprop.questions.stream import Stream

MAX_TRIES = 300
LAST_TRIES = 3000  # for a pinned question, after which any true draw will do

Steering = dict[str, dict[int, list[int]]]  # stream → call → the indexes that it must pick
Planted = dict[str, dict[int, dict[int, Any]]]  # stream → call → place → the value that it must give


class Recipe(Struct, frozen=True):
    """One question of a quiz or exam: everything that its papers have in common."""

    template: Template
    seed: str
    sitting: int = 0  # another sitting has the same form and new numbers
    multiple_choice: bool = False
    pins: dict[str, Any] = {}
    steering: Steering = {}
    planted: Planted = {}
    free: dict[str, Any] = {}  # the pins that may lie outside what the template draws
    tolerated: float = 0  # how many flaws the pins force on a draw
    parts: tuple[str, ...] = ()  # the names of those that are asked; empty for all
    model: Network | None = None
    exam: bool = False  # a pool then draws from its exam side
    limits: Limits = NO_LIMITS  # which of a pool's statements it may ask

    @property
    def framework(self) -> Framework:
        """A question about someone's model follows that model's framework."""
        return self.model.framework if self.model else self.template.framework


def question_seed(seed: str, template: str, occurrence: int = 0, redraw: int = 0) -> str:
    """The seed of one question. It leaves out the question's place, so swapping one leaves the others alone."""
    return f"{seed}/{template}/{occurrence}/{redraw}"


def draw(recipe: Recipe, paper: int = 0, first_attempt: int = 0) -> Question:
    """Draw this paper's question, trying again until it is as fair as its pins allow."""
    try:
        return draw_fairly(recipe, paper, first_attempt)
    except QuizpropError:
        if not recipe.pins:
            raise
    return draw_fairly(replace(recipe, tolerated=inf), paper, first_attempt, LAST_TRIES)


def draw_fairly(recipe: Recipe, paper: int = 0, first_attempt: int = 0, tries: int = MAX_TRIES) -> Question:
    """Draw this paper's question with no more flaws than the recipe tolerates."""
    reasons: Counter[tuple[str, str]] = Counter()
    for attempt in range(first_attempt, first_attempt + tries):
        try:
            return try_draw(recipe, paper, attempt, new_draft(recipe, paper, attempt))
        except Redraw as redraw:
            reasons[str(redraw), redraw.name] += 1
    reason, name = reasons.most_common(1)[0][0]
    raise QuizpropError(
        f"{locate_declaration(recipe.template, name)}: no fair question in {tries} tries, as {reason}.",
        "Pin other values, or fewer." if recipe.pins else "",
    )


def replay(recipe: Recipe, paper: int, saved: Question) -> Question | None:
    """Draw a printed question again by today's template, fair or not. None if the template cannot."""
    try:
        return try_draw(
            recipe, paper, saved.attempt, new_draft(recipe, paper, saved.attempt, strict=False), saved
        )
    except Redraw:
        return None


def new_draft(recipe: Recipe, paper: int, attempt: int, strict: bool = True) -> Draft:
    """An empty draft with the random streams of this attempt. Unless `strict`, `q.require` always passes."""
    steering, planted = recipe.steering, recipe.planted
    form = Stream(recipe.seed, "form", steer=steering.get("form"), planted=planted.get("form"))
    numbers = Stream(
        recipe.seed, recipe.sitting, paper, attempt, steer=steering.get("draw"), planted=planted.get("draw")
    )
    tolerated = inf if recipe.model else recipe.tolerated
    return Draft(
        form,
        numbers,
        recipe.model,
        strict,
        tolerated=tolerated,
        pins=recipe.free,
        asked=recipe.parts,
        framework=recipe.framework,
    )


def try_draw(recipe: Recipe, paper: int, attempt: int, q: Draft, saved: Question | None = None) -> Question:
    """Run the template on an empty draft. Raises Redraw if this attempt will not do."""
    judged = saved is None and recipe.model is None
    printed = {part.name: part.options for part in saved.parts} if saved else {}
    shuffler = OptionShuffler(q.draw, (recipe.seed, recipe.sitting), paper, printed)
    if recipe.model and not recipe.template.front.own_model:
        raise QuizpropError(
            f"{recipe.template.id} is not a question that can be set on a model.",
            "Those that can have `own_model = true`, and the manual's page on your own model lists them.",
        )
    try:
        if recipe.model:
            _require_usable(recipe.template, recipe.model)
        run_build(recipe.template, q)
        # First, since a pin that cannot be steered fails most attempts. A pool has no givens yet.
        _require_pins(q, {name: value for name, value in recipe.pins.items() if name in q.givens})
        parts = [part for part in q.parts if isinstance(part, PartDraft)]
        for flaw in unfairness(parts, q.givens) if judged else ():
            q.count_flaw(flaw)
        if saved is None and (recipe.free or (recipe.pins and recipe.tolerated)):
            require_writable(parts)
        strict = judged and not recipe.tolerated
        question = assemble(recipe.template, q, shuffler, recipe.sitting, strict, recipe.exam, recipe.limits)
    except Redraw:
        raise
    except UnsuitableModel as needs:
        raise QuizpropError(
            f"{recipe.template.id} cannot be set on this model.", f"It needs a model {needs}."
        ) from None
    except Exception as error:  # a teacher's template can fail in any way
        if (recipe.free or recipe.planted) and saved is None:  # and so can a pin make it
            raise Redraw(f"the question cannot be worked out ({blame(recipe.template, error)})") from error
        raise QuizpropError(blame(recipe.template, error)) from error
    _require_pins(q, recipe.pins)
    if recipe.multiple_choice:
        question.parts = as_multiple_choice(question, shuffler, saved)
    question.attempt = attempt
    return only_parts(question, recipe.parts, recipe.template.prose) if recipe.parts else question


def _require_usable(template: Template, model: Network) -> None:
    """Refuse a model of a kind that the template was not written for."""
    is_for_one = template.front.framework or implied_framework(template.id, template.prose, template.code)
    if is_for_one and model.framework is not template.framework:
        raise UnsuitableModel(f"in {template.framework}")
    if not (model.is_chain or template.front.any_model):
        has_shapes = model.input_shape or model.no_chain
        how = "" if has_shapes else ' (give one, as in --input 3x32x32, or input = "3x32x32" in an exam file)'
        raise UnsuitableModel(
            f"that is a plain chain of the usual layers, each used once, with an input shape{how}"
        )


def _require_pins(q: Draft, pins: dict[str, Any]) -> None:
    """Raise Redraw unless the draft's givens have the pinned values."""
    for name, value in pins.items():
        if not matches_pin(q.givens.get(name), value):
            raise Redraw(f"{name} does not come out as pinned beside the other givens", name)


def matches_pin(given: Any, pinned: Any) -> bool:
    """Whether a given has the value that an exam file pins, whatever its letter case."""
    if isinstance(given, str) and isinstance(pinned, str):
        return given.casefold() == pinned.casefold()
    return bool((list(given) if isinstance(given, tuple) else given) == pinned)
