"""Making a recipe that has the pins and the parts that a teacher asks for."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from msgspec.structs import replace

from quizprop.errors import QuizpropError
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.pinning import Pins, pin


def shaped(recipe: Recipe, pins: dict[str, Any], parts: Sequence[str] = ()) -> Recipe:
    """Return a recipe with these pins that asks these parts, by name or letter; or all, if there are none.

    It has the seed's own form if that will do, and else the nearest that does.
    """
    if recipe.model:
        draw(recipe)  # raises if the model does not suit the template
    if not parts:
        return pin(recipe, pins)
    wanted = [part.strip() for part in parts]
    pinned = Pins(recipe, pins)
    _require_one_meaning(wanted, pinned)
    unanswerable: list[QuizpropError] = []
    layouts: set[str] = set()
    for candidate in pinned.recipes():
        names = [part.name for part in draw(replace(candidate, sitting=0)).parts]
        layouts.add(
            ", ".join(f"({letter}) {name}" for letter, name in zip(ascii_lowercase, names, strict=False))
        )
        if chosen := _named(wanted, names):
            candidate = replace(candidate, parts=chosen)
            try:
                draw(replace(candidate, sitting=0))
                return candidate
            except QuizpropError as error:
                unanswerable.append(error)
    if unanswerable:
        raise unanswerable[0]
    raise QuizpropError(
        f"{recipe.template.id} has no form with the parts {', '.join(map(repr, parts))}.",
        f"It has: {'; or '.join(sorted(layouts)[:4])}.",
    )


def _named(wanted: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """The names that the teacher's words stand for among these, in the question's order. Empty if one is unknown."""
    by_name = {name.casefold(): name for name in names} | {name: name for name in names}
    by_letter = dict(zip(ascii_lowercase, names, strict=False))
    as_names = [by_name.get(word) or by_name.get(word.casefold().replace("-", "_")) for word in wanted]
    as_letters = [by_letter.get(re.sub(r"^\(?(.)\)$", r"\1", word.casefold())) for word in wanted]
    if all(as_names) and all(as_letters) and set(as_names) != set(as_letters):
        letters = ", ".join(f'"({letter})"' for letter, name in by_letter.items() if name in as_names)
        raise QuizpropError(
            f"{', '.join(map(repr, wanted))} could be the name or the letter of a part.",
            f"Put letters in brackets. The parts of those names are {letters}.",
        )
    either = [name or letter for name, letter in zip(as_names, as_letters, strict=True)]
    chosen = as_letters if all(as_letters) else either
    return tuple(name for name in names if name in chosen) if all(chosen) else ()


def _require_one_meaning(wanted: Sequence[str], pinned: Pins) -> None:
    """Refuse letters that stand for different parts in different forms, since the seed would decide."""
    survey = pinned.survey
    meanings = [
        (form, _named(wanted, [part.name for part in q.parts]))
        for form in survey.forms
        if all(len(picks) == 1 for picks in form.values())
        for q in survey.samples(survey.in_form(form))[:1]
    ]
    if len({names for _, names in meanings if names}) > 1:
        pinned.check()
        recipes = filter(None, (pinned.in_form(form) for form, _ in meanings))
        possible = sorted({_named(wanted, [part.name for part in draw(one).parts]) for one in recipes} - {()})
        if len(possible) > 1:
            lists = ["[" + ", ".join(f'"{name}"' for name in names) + "]" for names in possible]
            raise QuizpropError(
                f"those letters are different parts in different forms of {survey.recipe.template.id}.",
                f"Name the parts: {' or '.join(lists[:4])}.",
            )
