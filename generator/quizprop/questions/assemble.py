"""Joining what a template's Python declared with its Markdown, into a question."""

import math
import re
from types import SimpleNamespace
from typing import Any

import jinja2

from quizprop.answers import AnyAnswer, Array, Choice, Formula, Integer, Number, Order, Shape
from quizprop.answers.inputs import is_code, options_in
from quizprop.answers.numeric import Numeric
from quizprop.errors import did_you_mean
from quizprop.questions.bank import Template
from quizprop.questions.catalogue import mistake_names
from quizprop.questions.declarations import ChoiceDraft, MistakeDraft, PartDraft, Redraw
from quizprop.questions.draft import Draft, letter
from quizprop.questions.fairness import distinct_mistakes
from quizprop.questions.former_ids import known_ids
from quizprop.questions.limits import Limits
from quizprop.questions.options import OptionShuffler, lay_out
from quizprop.questions.outline import Item, ProseError, named_items, split_name
from quizprop.questions.parts import needs, reference
from quizprop.questions.pictures import Pictures
from quizprop.questions.pool import Pool, is_pool, written_part
from quizprop.questions.printing import KEEP_EXACT, Rounded
from quizprop.questions.prose import fill
from quizprop.questions.question import Mistake, Part, Question
from quizprop.questions.withheld import RightOption, Withheld
from quizprop.questions.working import Solution, split_solution

_TICK_BOX = re.compile(r"\[([ xX]?)\] +(.*)", re.S)
_LETTERS_OF = re.compile("\ue002(.*?)\ue003")


class _ByPart(SimpleNamespace):
    """What `key` and `part` are in a template's Markdown."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return jinja2.StrictUndefined(f"there is no part {name!r}. {did_you_mean(name, vars(self))}".strip())


def assemble(
    template: Template,
    q: Draft,
    shuffler: OptionShuffler,
    sitting: int,
    strict: bool,
    exam: bool,
    limits: Limits,
) -> Question:
    """Fill the template's Markdown in from a finished draft. Unless `strict`, unfair mistakes are left out."""
    pictures, file = Pictures(template.root), template.prose_file
    sections = pictures.place_all(_filled_sections(template, q), file)
    listed = named_items(sections.get("Parts", ""))
    prompts, explanations, hints = (
        _texts(sections.get(title, "")) for title in ("Parts", "Mistakes", "Hints")
    )

    pool = Pool(sections, q, sitting, exam, limits) if is_pool(sections) else None
    if pool:
        prompts = pool.prompts | prompts  # a translation may give the pool's prompts too
        explanations |= pool.explanations
    else:
        declared = {part.name for part in q.parts}
        q.parts.extend(
            _markdown_part(name, item, template.front.shuffle)
            for name, item in listed.items()
            if name not in declared
        )
    if not q.parts:
        raise ProseError("the question has no parts")

    drafts = [
        part
        if isinstance(part, PartDraft)
        else lay_out(part, pictures.place_all(_options(part, listed), file), shuffler)
        for part in q.parts
    ]
    rules = {part.name: part.rule for part in drafts}
    if not pool and (unknown := hints.keys() - rules.keys()):  # a pool's parts vary from paper to paper
        raise ProseError(f"there is a hint for {min(unknown)!r}, which is no part", f"- {min(unknown)}:")

    def with_letters(text: str) -> str:
        return _LETTERS_OF.sub(lambda match: _key_of_choice(rules[match[1]], q.asks(match[1])), text)

    explanations = {id: with_letters(text) for id, text in explanations.items()}
    parts = [
        _part(template, letter(index), part, prompts, explanations, strict)
        for index, part in enumerate(drafts)
    ]
    written = with_letters(sections.get("Solution", ""))
    solution = Solution("", pool.working(drafts), written) if pool else split_solution(written, rules)
    for part in parts:
        part.working, part.hint = solution.working.get(part.name, ""), hints.get(part.name, "")
    return Question(
        template=template.id,
        about=template.front.about,
        level=template.front.level,
        minutes=float(template.front.minutes),
        given=q.givens,
        steps=q.steps,
        text=sections[""],
        parts=parts,
        solution=solution.introduction,
        closing=solution.closing,
        figures=q.figures | pictures.shown_in([sections[""], solution.introduction, solution.closing, parts]),
    )


def _filled_sections(template: Template, q: Draft) -> dict[str, str]:
    keys = {part.name: _printed_key(part) for part in q.parts} | q.filled_listings
    letters = {
        part.name: reference(part.name) if q.asked else f"({letter(index)})"
        for index, part in enumerate(q.parts)
    }
    usual = {"asked": q.asks, "needs": needs if q.asked else lambda *names: "", "framework": q.framework}
    values = usual | q.values | {"key": _ByPart(**keys), "part": _ByPart(**letters), KEEP_EXACT: bool(q.pins)}
    return fill(template.prose, str(template.prose_file), values, _withheld(q))


def _key_of_choice(rule: AnyAnswer, is_asked: bool) -> str:
    """The letters of the right options, or their words if the paper does not list them."""
    if is_asked or not isinstance(rule, Choice | Order):
        return rule.text
    return "; ".join(options_in(rule.input)[index].rstrip(".") for index in rule.right)


def _texts(section: str) -> dict[str, str]:
    return {name: item.text for name, item in named_items(section).items()}


def _withheld(q: Draft) -> dict[str, Withheld]:
    """A stand-in for each name that holds an answer."""
    withheld = {"key": Withheld("key")} if q.parts else {}
    for part in q.parts:
        if isinstance(part, ChoiceDraft) and part.kind == "one":
            (id,) = part.right
            withheld[part.name] = RightOption(part.name, id, (part.options or {}).get(id))
        elif isinstance(part, ChoiceDraft) or not is_code(part.rule.input):  # a blank's name holds no value
            withheld[part.name] = Withheld(part.name)
    return withheld


def _printed_key(part: PartDraft | ChoiceDraft) -> Any:
    """What `<< key.NAME >>` prints."""
    if isinstance(part, ChoiceDraft):
        return f"\ue002{part.name}\ue003"  # the letters are known only once the options are laid out
    match part.rule:
        case Array(digits=int()) if part.rule.tolerance:  # the largest entry sets the last digit of all
            decimals = round(-math.log10(part.rule.tolerance))
            return Rounded(part.rule.rounded, decimals=decimals if 0 <= decimals <= 9 else None)
        case Number() | Array():
            return Rounded(part.rule.value, part.rule.digits, part.rule.decimals)
        case Integer():
            return part.rule.value
        case Shape():
            return tuple(part.rule.value)
        case Formula():
            return part.rule.latex
    return part.rule.text


def _markdown_part(name: str, item: Item, shuffle: bool) -> PartDraft | ChoiceDraft:
    """A part that needs no Python: tick boxes make a choice, and other nested items a written answer."""
    boxes = [box for child in item.children if (box := _TICK_BOX.fullmatch(child))]
    if not item.children:
        raise ProseError(
            f"the part {name!r} is not declared in Python and has no options or answer", f"{name}:"
        )
    if not boxes:
        return written_part(name, item)
    right = [index for index, box in enumerate(boxes) if box[1].strip()]
    if not right or len(boxes) < len(item.children):
        raise ProseError(f"each option of {name!r} needs [ ] or [x], and at least one [x]", f"{name}:")
    options = {index: box[2] for index, box in enumerate(boxes)}
    return ChoiceDraft(name, 1, "many" if len(right) > 1 else "one", right, options, shuffle)


def _options(part: ChoiceDraft, listed: dict[str, Item]) -> dict[Any, str]:
    if part.options is not None:
        return dict(part.options)
    return dict(map(split_name, listed[part.name].children)) if part.name in listed else {}


def _part(
    template: Template,
    label: str,
    part: PartDraft,
    prompts: dict[str, str],
    explanations: dict[str, str],
    strict: bool,
) -> Part:
    prompt = prompts.get(part.name, part.prompt)
    if prompt is None:
        raise ProseError(f"the part {part.name!r} is missing from '## Parts'", "## Parts")
    mistakes = part.mistakes
    if not strict or options_in(part.rule.input):  # other parts were found fair before filling
        mistakes = distinct_mistakes(part)
    if strict and len(mistakes) < len(part.mistakes):
        raise Redraw(f"a mistake of {part.name!r} passes as right, or two coincide", part.name)
    return Part(
        label=label,
        name=part.name,
        kind=part.rule.kind,
        points=float(part.weight),
        prompt=prompt,
        answer=part.rule.text,
        rule=part.rule,
        formula=part.formula,
        other_formula=part.other_formula,
        source=part.source,
        option_ids=part.option_ids,
        mistakes=[_mistake(template, mistake, explanations) for mistake in mistakes],
    )


def _mistake(template: Template, mistake: MistakeDraft, explanations: dict[str, str]) -> Mistake:
    # A course's older copy of a template's Markdown or Python may be paired with today's other half.
    ids = known_ids(template.id, mistake.id)
    explanation = next((explanations[id] for id in (mistake.id, *ids) if id in explanations), None)
    if explanation is None:
        raise ProseError(f"the mistake {mistake.id!r} is missing from '## Mistakes'", "## Mistakes")
    value = mistake.rule.value if isinstance(mistake.rule, Numeric) else None
    name = mistake_names(template.catalogues).get(ids[0], "")
    return Mistake(mistake.id, mistake.rule.text, explanation, value, mistake.formula, name=name)
