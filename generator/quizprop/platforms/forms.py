"""How each kind of part is asked with number boxes, text boxes and options."""

from collections.abc import Callable, Sequence
from typing import Any

from quizprop.answers import Array, Choice, Code, Formula, Integer, Number, Order, Shape
from quizprop.answers.numeric import entries, shape_of
from quizprop.answers.precision import last_place
from quizprop.platforms.distractors import array_options, formula_options
from quizprop.platforms.fields import Form, NumberBox, Pick, TextBox
from quizprop.platforms.spellings import array_spellings, code_spellings, letter_spellings, list_spellings
from quizprop.questions.question import Mistake, Part
from quizprop.questions.stream import Stream

TYPED_LETTERS = "type the letters of all that apply, in alphabetical order with commas between them"


def form_of(part: Part, seed: str) -> Form:
    """The seed orders any options that are made here. Students must not be able to guess it."""
    match rule := part.rule:
        case Integer():
            return Form(part, [NumberBox(rule.value, None, mistakes=part.mistakes)], "digits only")
        case Number():
            place = last_place(rule.value, rule.digits, rule.decimals)
            box = NumberBox(rule.value, place, rule.digits, rule.decimals, part.mistakes)
            return Form(part, [box], rule.instruction)
        case Array() if rule.accept:
            options = array_options(rule, [m.answer for m in part.mistakes], Stream(seed, part.name))
            return _multiple_choice(part, options, seed, "choose the one that works", "an open answer")
        case Array():
            return _array(part, rule)
        case Shape():
            box_of_text = _text_box(part, lambda text: [text, *list_spellings(rule.with_answer(text).value)])
            instruction = "a tuple such as `(2, 3)` or `(2,)`, with `None` for a batch size that is not given"
            return Form(part, [box_of_text], instruction, "a shape is matched against a list of spellings")
        case Formula():
            options = formula_options(rule, [m.answer for m in part.mistakes])
            return _multiple_choice(part, options, seed, "choose one", "a formula")
        case Choice():
            named = {} if rule.many else {i: m for m in part.mistakes for i in rule.chosen(m.answer)}
            return Form(part, [Pick(rule.options, rule.right, named, rule.many)], rule.instruction)
        case Order():
            instruction = "all the letters in order, with commas between them"
            return Form(part, [_text_box(part, letter_spellings)], instruction, listed=rule.items)
        case Code():
            right = list(dict.fromkeys([rule.value.strip(), *code_spellings(rule)]))
            if "\n" in right[0]:
                return by_hand(part, "code of several lines")
            wrong = [([m.answer, m.answer.replace("'", '"')], m) for m in part.mistakes]
            change = "code is matched against a list of spellings, so check the answers marked wrong"
            return Form(part, [TextBox(right, wrong, is_code=True)], change=change)
    return by_hand(part, "a written answer")


def miscredits(form: Form) -> bool:
    """Whether a platform, which marks each box or tick apart, gives a named mistake other credit than we do."""
    part = form.part
    match part.rule, form.fields:
        case Choice(many=True) as rule, _:
            return any(m.credit or set(rule.chosen(m.answer)) & set(rule.right) for m in part.mistakes)
        case Array() as rule, [NumberBox(), *_]:
            fitting = [m for m in part.mistakes if shape_of(_value(m, rule)) == shape_of(rule.value)]
            return any(m.credit or _shares_an_entry(_value(m, rule), rule) for m in fitting)
    return False


def joined_form(part: Part) -> Form:
    """An array or a select-all in one box, where a named mistake can be told as a whole."""
    rule, why = part.rule, "is typed in one box and is all or nothing, or a named mistake would earn marks"
    if isinstance(rule, Array):
        box, instruction = _array_box(part, rule)
        return Form(part, [box], instruction, f"an array {why}", joined=True)
    box = _text_box(part, letter_spellings)
    return Form(part, [box], TYPED_LETTERS, f"select-all {why}", part.options, joined=True)


def by_hand(part: Part, what: str) -> Form:
    return Form(part, change=f"{what} is an essay question of its own, which you mark")


def _array(part: Part, rule: Array) -> Form:
    values = entries(rule.value)
    if rule.whole and rule.digits is None and rule.decimals is None:
        box, instruction = _array_box(part, rule)
        return Form(
            part, [box], instruction, "an all-or-nothing array is matched against a list of spellings"
        )
    place = last_place(max(map(abs, values)), rule.digits, rule.decimals)
    boxes = [NumberBox(value, place, rule.digits, rule.decimals) for value in values]
    change = "an all-or-nothing array earns marks entry by entry" * rule.whole
    return Form(part, boxes, rule.instruction, change, columns=shape_of(rule.value)[-1])


def _array_box(part: Part, rule: Array) -> tuple[TextBox, str]:
    """A box for all the entries, and its instruction."""
    wrong = [(array_spellings(rule.with_value(_value(m, rule)), m.answer), m) for m in part.mistakes]
    numbers = "numbers" if rule.instruction else "whole numbers"
    instruction = f"{len(entries(rule.value))} {numbers} with commas between them"
    if len(shape_of(rule.value)) > 1:
        instruction += ", row after row"
    if rule.instruction:
        instruction += f"; round each exactly as asked: {rule.instruction}"
    return TextBox(array_spellings(rule, part.answer), wrong), instruction


def _value(mistake: Mistake, rule: Array) -> Any:
    return rule.with_answer(mistake.answer).value if mistake.value is None else mistake.value


def _shares_an_entry(mistake: Any, rule: Array) -> bool:
    """Whether an entry of the mistake, however it is rounded, could earn something in the key's box."""
    reach = 6 * rule.tolerance  # the key one digit short is up to five units away, and rounding adds one
    pairs = zip(entries(mistake), entries(rule.value), strict=True)
    return any(abs(wrong - right) <= reach for wrong, right in pairs)


def _text_box(part: Part, spell: Callable[[str], Sequence[str]]) -> TextBox:
    def spelt(text: str) -> list[str]:
        return list(dict.fromkeys(spell(text)))

    return TextBox(spelt(part.answer), [(spelt(mistake.answer), mistake) for mistake in part.mistakes])


def _multiple_choice(part: Part, options: list[str], seed: str, instruction: str, what: str) -> Form:
    """The key is the first of the options."""
    if len(options) < 2:
        return by_hand(part, what)
    answers = Stream(seed, part.name, "order").shuffled(options)
    named = {answers.index(mistake.answer): mistake for mistake in part.mistakes}
    shown = [part.rule.shown(answer) for answer in answers]
    pick = Pick(shown, [answers.index(options[0])], named, answers=answers)
    return Form(part, [pick], instruction, f"{what} becomes multiple choice")
