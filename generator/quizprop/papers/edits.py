"""Telling an edit of the exam file, which would change saved papers, from a change of their templates."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizprop.answers import Integer, Number
from quizprop.papers.key import Key
from quizprop.papers.printed import unwrapped
from quizprop.papers.settings import Settings
from quizprop.papers.terms import Terms
from quizprop.papers.variants import Blueprint
from quizprop.questions.drawing import matches_pin
from quizprop.questions.question import Question

REDRAWS_TRIED, PAPERS_TRIED = 20, 10
# The first two are not printed, and a change of the others shows in another setting.
_NO_EDITS = ("short_credit", "deadline", "figures", "sources")


def layout_edit(saved: Key, blueprint: Blueprint, settings: Settings) -> str:
    """In words, an edit that shows whatever the templates are; empty if there is none."""
    for name in settings.__struct_fields__:
        if name not in _NO_EDITS and getattr(settings, name) != getattr(saved.settings, name):
            return _setting_edit(name, saved.settings, settings)
    if edit := structure_edit(saved, blueprint):
        return edit
    for question, slot in zip(saved.papers[0].by_slot, blueprint.slots, strict=True):
        if question.section != slot.section:
            return f"the section of {_name(question)} was {question.section!r}"
    for number, paper in enumerate(saved.papers):
        if [q.slot for q in blueprint.arrange(number, paper.by_slot)] != [q.slot for q in paper.questions]:
            return f"'shuffle' is not what it was ({str(not blueprint.shuffle).lower()})"
    return ""


def _setting_edit(name: str, saved: Settings, today: Settings) -> str:
    if name in saved.sources and saved.sources[name] == today.sources.get(name):
        return f"a file of {name!r} is not what it was"
    if name == "logo" and saved.logo and name not in saved.sources:
        return "'logo' is not what it was (the course's)"
    was = saved.sources.get(name, getattr(saved, name))
    return f"{name!r} is not what it was ({str(was)[:60]!r})"


def structure_edit(saved: Key, blueprint: Blueprint) -> str:
    """An edit that changes the questions, the kinds of their parts, or their points."""
    questions = saved.papers[0].by_slot
    if len(questions) != len(blueprint.slots):
        return f"they had {len(questions)} questions and would have {len(blueprint.slots)}"
    for question, slot in zip(questions, blueprint.slots, strict=True):
        if question.template != slot.id:
            return f"question {question.slot + 1} was {question.template} and would be {slot.id}"
        if slot.terms.points is not None and round(slot.terms.points, 6) != question.points:
            return f"the points of {_name(question)} were {question.points:g}"
        has_numbers = any(isinstance(part.rule, Integer | Number) for part in question.parts)
        has_choices = any(part.option_values for part in question.parts)
        if has_numbers if slot.multiple_choice else has_choices:
            return f"'multiple_choice' of {_name(question)} was {str(has_choices).lower()}"
    return ""


def terms_edit(saved: Key, blueprint: Blueprint, slots: Sequence[int]) -> str:
    """For the slots that no longer print alike: an edit that is the cause, if there is one."""
    for question in (saved.papers[0].by_slot[slot] for slot in slots):
        now = blueprint.slots[question.slot].terms
        was = saved.terms[question.slot] if saved.terms else _likely_terms(saved, blueprint, question)
        if was.points is not None and now.points is None:
            return f"the points of {_name(question)} were {was.points:g}"
        if was.redraw != now.redraw:
            return f"'redraw' of {_name(question)} was {was.redraw}"
        if was.parts != now.parts:
            return f"'parts' of {_name(question)} is not what it was ({was.parts or 'all'})"
        if was.network != now.network:
            if was.model == now.model and was.input != now.input:
                return f"'input' of {_name(question)} is not what it was ({was.input or 'none'})"
            return f"'model' of {_name(question)} is not what it was ({was.model or 'none'})"
        if was.pin.keys() != now.pin.keys() or not all(
            matches_pin(was.pin[name], now.pin[name]) for name in was.pin
        ):
            return f"'pin' of {_name(question)} is not what it was ({was.pin or 'none'})"
    return ""


def _likely_terms(saved: Key, blueprint: Blueprint, question: Question) -> Terms:
    """For a key that does not record its terms: the exam file's, unless the papers show otherwise."""
    slot = blueprint.slots[question.slot]
    if slot.terms.parts or slot.terms.model:  # such a key has neither
        return replace(slot.terms, parts=[], model="", network="", input="")
    asked = [paper.by_slot[question.slot] for paper in saved.papers]
    givens = [each.given for each in asked]
    common = {name: value for name, value in givens[0].items() if all(g.get(name) == value for g in givens)}
    if not all(matches_pin(common.get(name), value) for name, value in slot.terms.pin.items()):
        return replace(slot.terms, pin={name: common[name] for name in slot.terms.pin if name in common})

    def looks(terms: Terms, count: int) -> list[str]:
        """The first papers' questions as today's template gives them on these terms."""
        other = blueprint.with_slot(question.slot, slot.with_terms(terms))
        return [_look(other.replay(asked[number], saved.sitting, number)) for number in range(count)]

    printed = [_look(question) for question in asked[:PAPERS_TRIED]]
    if looks(slot.terms, len(printed)) == printed:
        return slot.terms
    has_own_weights = any(part.rule.needs_marker for part in question.parts)
    if question.points != len(question.parts) and not has_own_weights:
        with_points = replace(slot.terms, points=question.points)
        if looks(with_points, len(printed)) == printed:
            return with_points
    redrawn = [replace(slot.terms, redraw=redraw) for redraw in range(REDRAWS_TRIED)]
    for terms in redrawn:
        if looks(terms, 1) == printed[:1] and looks(terms, len(printed)) == printed:
            # A template that hardly varies can match by chance.
            others = [tuple(look) for other in redrawn if any(look := looks(other, len(printed)))]
            return terms if len(set(others)) == len(others) else slot.terms
    return slot.terms


def _look(question: Question | str) -> str:
    """Enough of a question to know its draw again; empty for a fault."""
    if isinstance(question, str):
        return ""
    parts = [
        (unwrapped(part.prompt), [*map(unwrapped, part.options)], part.points) for part in question.parts
    ]
    return repr([unwrapped(question.text), parts])


def _name(question: Question) -> str:
    return f"question {question.slot + 1} ({question.template})"
