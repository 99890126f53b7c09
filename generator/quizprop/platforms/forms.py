"""How a part is asked on a platform, with number boxes, text boxes and options.

This is the one place that tells the kinds apart, for those that a platform marks in a way of its own.
Any other kind is asked as its input suggests.
"""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Any

from quizprop.answers import Array, Code, Formula, Integer, Number, Shape
from quizprop.answers.escaping import literal
from quizprop.answers.inputs import Ordering, Selection, is_code, options_in
from quizprop.answers.numeric import entries, shape_of
from quizprop.answers.precision import last_place
from quizprop.locale import gettext, ngettext
from quizprop.platforms.distractors import array_options, formula_options
from quizprop.platforms.fields import Form, NumberBox, Pick, TextBox
from quizprop.platforms.spellings import array_spellings, code_spellings, letter_spellings, list_spellings
from quizprop.questions.question import Mistake, Part
from quizprop.questions.stream import Stream
from quizprop.render.wording import listed_notes

_JOINED = "is typed in one box and is all or nothing, or a named mistake would earn marks"


def form_of(part: Part, seed: str) -> Form:
    """Choose the fields that ask a part. The seed orders any options made here, so it must be secret."""
    match rule := part.rule:
        case Integer():
            return Form(part, [NumberBox(rule.value, None, mistakes=part.mistakes)], gettext("digits only"))
        case Number():
            place = last_place(rule.value, rule.digits, rule.decimals)
            box = NumberBox(rule.value, place, rule.digits, rule.decimals, part.mistakes)
            return Form(part, [box], rule.instruction)
        case Array() if rule.accept:
            options = array_options(rule, [m.answer for m in part.mistakes], Stream(seed, part.name))
            return _multiple_choice(
                part, options, seed, gettext("choose the one that works"), "an open answer"
            )
        case Array():
            return _array(part, rule)
        case Shape():
            return _shape(part, rule)
        case Formula():
            options = formula_options(rule, [m.answer for m in part.mistakes])
            return _multiple_choice(part, options, seed, gettext("choose one"), "a formula")
        case Code():
            return _code(part, rule)
    return _by_input(part)


def form_to_read(part: Part, seed: str, is_joined: bool) -> Form:
    """The form in which a part was answered. A text box has only the key's own spellings: the rest are slow to list."""
    if isinstance(rule := part.rule, Code):
        return Form(part, [TextBox([rule.value, *rule.also], is_code=True)])
    return Form(part, [TextBox([part.answer])]) if is_joined else form_of(part, seed)


def needs_joining(form: Form) -> bool:
    """Whether a platform, which marks each box or tick apart, gives a named mistake other credit than we do."""
    part = form.part
    match part.rule, form.fields:
        case _, [Pick(many=True) as pick]:
            return any(m.credit or set(_picked(part, m)) & set(pick.right) for m in part.mistakes)
        case Array() as rule, [NumberBox(), *_]:
            fitting = [m for m in part.mistakes if shape_of(_value(m, rule)) == shape_of(rule.value)]
            return any(m.credit or _shares_an_entry(_value(m, rule), rule) for m in fitting)
    return False


def joined_form(part: Part) -> Form:
    """Ask an array or a select-all in one box, where a named mistake can be recognised as a whole."""
    if isinstance(rule := part.rule, Array):
        return Form(
            part, [_array_box(part, rule)], _array_instruction(rule), f"an array {_JOINED}", joined=True
        )
    box, options = _text_box(part, letter_spellings), options_in(rule.input)
    return Form(part, [box], typed_letters_instruction(), f"select-all {_JOINED}", options, joined=True)


def essay_form(part: Part, what: str) -> Form:
    """Leave a part to a person. `what` tells the teacher what sort of answer needs that."""
    return Form(part, change=f"{what} is an essay question of its own, which you mark")


def typed_letters_instruction() -> str:
    return gettext("type the letters of all that apply, in alphabetical order with commas between them")


def _by_input(part: Part) -> Form:
    rule = part.rule
    if rule.needs_marker:
        return essay_form(part, "a written answer")
    match input := rule.input:
        case Selection():
            named = {} if input.many else {index: m for m in part.mistakes for index in _picked(part, m)}
            return Form(
                part, [Pick(input.options, _indexes(rule.cells), named, input.many)], rule.instruction
            )
        case Ordering():
            instruction = gettext("all the letters in order, with commas between them")
            return Form(part, [_text_box(part, letter_spellings)], instruction, listed=input.options)
    wrong = [(rule.with_answer(mistake.answer).spellings(), mistake) for mistake in part.mistakes]
    box = TextBox(rule.spellings(), wrong, is_code(input))
    change = "the answer is matched against a list of spellings, so check the answers marked wrong"
    return Form(part, [box], literal(rule.instruction), change)


def _picked(part: Part, mistake: Mistake) -> list[int]:
    """The options that a student who makes this mistake picks."""
    return _indexes(part.rule.with_answer(mistake.answer).cells)


def _indexes(letters: list[str]) -> list[int]:
    return [ascii_uppercase.index(letter) for letter in letters]


def _shape(part: Part, rule: Shape) -> Form:
    box = _text_box(part, lambda text: [text, *list_spellings(rule.with_answer(text).value)])
    instruction = gettext(
        "a tuple such as `(2, 3)` or `(2,)`, with `None` for a batch size that is not given"
    )
    return Form(part, [box], instruction, "a shape is matched against a list of spellings")


def _code(part: Part, rule: Code) -> Form:
    right = list(dict.fromkeys([rule.value.strip(), *code_spellings(rule)]))
    if "\n" in right[0]:
        return essay_form(part, "code of several lines")
    wrong = [([m.answer, m.answer.replace("'", '"')], m) for m in part.mistakes]
    change = "code is matched against a list of spellings, so check the answers marked wrong"
    return Form(part, [TextBox(right, wrong, is_code=True)], change=change)


def _array(part: Part, rule: Array) -> Form:
    if rule.whole and rule.digits is None and rule.decimals is None:
        change = "an all-or-nothing array is matched against a list of spellings"
        return Form(part, [_array_box(part, rule)], _array_instruction(rule), change)
    values = entries(rule.value)
    place = last_place(max(map(abs, values)), rule.digits, rule.decimals)
    boxes = [NumberBox(value, place, rule.digits, rule.decimals, allow=rule.allow) for value in values]
    change = "an all-or-nothing array earns marks entry by entry" if rule.whole else ""
    return Form(part, boxes, rule.instruction, change, columns=rule.input.columns)


def _array_box(part: Part, rule: Array) -> TextBox:
    """One box for all the entries."""
    wrong = [(array_spellings(rule.with_value(_value(m, rule)), m.answer), m) for m in part.mistakes]
    return TextBox(array_spellings(rule, part.answer), wrong)


def _array_instruction(rule: Array) -> str:
    """How to type all the entries into one box."""
    count, is_matrix = len(entries(rule.value)), len(shape_of(rule.value)) > 1
    if not rule.instruction:
        if is_matrix:
            return ngettext(
                "{count} whole number, row after row",
                "{count} whole numbers with commas between them, row after row",
                count,
            )
        return ngettext("{count} whole number", "{count} whole numbers with commas between them", count)
    if is_matrix:
        numbers = ngettext(
            "{count} number, row after row", "{count} numbers with commas between them, row after row", count
        )
    else:
        numbers = ngettext("{count} number", "{count} numbers with commas between them", count)
    # Translators: the instruction is a phrase of its own, such as "3 decimals".
    return listed_notes(
        numbers, gettext("round each exactly as asked: {instruction}", instruction=rule.instruction)
    )


def _value(mistake: Mistake, rule: Array) -> Any:
    return rule.with_answer(mistake.answer).value if mistake.value is None else mistake.value


def _shares_an_entry(mistake: Any, rule: Array) -> bool:
    """Whether an entry of the mistake, however it is rounded, could earn something in the key's box."""
    reach = 6 * rule.tolerance  # the key one digit short is up to five units away, and rounding adds one
    pairs = zip(entries(mistake), entries(rule.value), strict=True)
    return any(abs(wrong - right) <= reach for wrong, right in pairs)


def _text_box(part: Part, spell: Callable[[str], Sequence[str]]) -> TextBox:
    """A box that knows the key and each mistake by the spellings that `spell` gives for its text."""

    def spelt(text: str) -> list[str]:
        return list(dict.fromkeys(spell(text)))

    return TextBox(spelt(part.answer), [(spelt(mistake.answer), mistake) for mistake in part.mistakes])


def _multiple_choice(part: Part, options: list[str], seed: str, instruction: str, what: str) -> Form:
    """Ask a typed part as a choice among these answers, of which the first is the key."""
    if len(options) < 2:
        return essay_form(part, what)
    answers = Stream(seed, part.name, "order").shuffled(options)
    named = {answers.index(mistake.answer): mistake for mistake in part.mistakes}
    pick = Pick(list(map(part.rule.shown, answers)), [answers.index(options[0])], named, answers=answers)
    return Form(part, [pick], instruction, f"{what} becomes multiple choice")
