"""One cell of Moodle's Responses report, as the answers that the student would have written on paper."""

import re
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple

from quizprop.answers import Number
from quizprop.answers.inputs import Grid
from quizprop.answers.rounding import show
from quizprop.answers.typed.plain import PLAIN
from quizprop.platforms.cloze import CHOSEN_LETTER
from quizprop.platforms.fields import Form, NumberBox, Pick, TextBox
from quizprop.platforms.forms import form_to_read
from quizprop.platforms.page import html_of, in_page_order
from quizprop.questions.question import Question

NO_RESPONSE = ("", "-")
FIRST_BOX = re.compile(r"(\D{0,30})1(\D{0,10}?[:：])")  # "part 1:", in the site's language
_SEE_MOODLE = "Look at the attempt in Moodle."
_DAMAGED = "Moodle drops text between < and > from every download but the HTML table."


class Typed(NamedTuple):
    """A student's answer to one part."""

    text: str
    doubt: str = ""  # why a person should mark it


def read_cell(
    cell: str, question: Question, letters: str, joined: str, seed: str, is_html: bool
) -> dict[str, Typed]:
    """Read a response into answers, by part letter.

    `letters` are the parts that this Moodle question asked, and `joined` those that it asked in one box.
    """
    parts = [part for part in question.parts if part.letter in letters]
    if cell in NO_RESPONSE:
        return {part.letter: Typed("") for part in parts}
    forms = in_page_order(question, [form_to_read(part, seed, part.letter in joined) for part in parts])
    if len(parts) == 1 and (parts[0].rule.needs_marker or not FIRST_BOX.match(cell)):
        return {parts[0].letter: _doubted_if_damaged(forms[0], Typed(cell), is_html)}  # an essay
    boxes = iter(_split(cell, sum(len(form.fields) for form in forms)))
    answers = {}
    for form in forms:
        own = [next(boxes) for _ in form.fields]
        texts = [text for text in own if text is not None]
        if not own or len(texts) < len(own):
            cause = _SEE_MOODLE if is_html else _DAMAGED
            answers[form.part.letter] = Typed(cell, f"The boxes cannot be told apart. {cause}")
        else:
            answers[form.part.letter] = _doubted_if_damaged(form, _as_on_paper(form, texts), is_html)
    return answers


def _split(cell: str, count: int) -> list[str | None]:
    """Each box's text, or None where a heading is missing or was typed by the student."""
    if not (first := FIRST_BOX.match(cell)):
        return [None] * count
    before, after = map(re.escape, first.groups())
    pieces = re.split(rf"(?:^|;\s*){before}([0-9]{{1,4}}){after}", cell)
    numbers = [int(number) for number in pieces[1::2]]
    following = [*numbers[1:], count + 1]
    boxes = {
        number: text.strip()
        for number, then, text in zip(numbers, following, pieces[2::2], strict=True)
        if then == number + 1 and numbers.count(number) == 1 and numbers.count(then) <= 1
    }
    return [boxes.get(number) if max(numbers) <= count else None for number in range(1, count + 1)]


def _as_on_paper(form: Form, texts: Sequence[str]) -> Typed:
    """Put the texts of a part's boxes together as one answer."""
    field, input, text = form.fields[0], form.part.rule.input, texts[0]
    if not any(texts):
        return Typed("")
    if isinstance(field, Pick):
        # Options made for the export are known by their text: a corrected key changes their order.
        made = [a for a, shown in zip(field.answers, field.options, strict=False) if _shows(shown, text)]
        chosen = made if field.answers else CHOSEN_LETTER.findall(text)
        return (
            Typed(", ".join(chosen)) if chosen else Typed(text, f"This is not an option now. {_SEE_MOODLE}")
        )
    if isinstance(input, Grid) and (boxes := [box for box in form.fields if isinstance(box, NumberBox)]):
        numbers = [_entry(text, box, form.unit) for text, box in zip(texts, boxes, strict=True)]
        shown = [number or f"«{text}»" for number, text in zip(numbers, texts, strict=True)]
        array = _bracketed(shown, input.shape)
        return Typed(array, "" if all(numbers) else "The boxes shown as « » are empty or cannot be read.")
    return Typed(text)


def _shows(markdown: str, text: str) -> bool:
    """Whether `text` is what Moodle's report makes of this Markdown."""
    return "".join(unescape(re.sub("<[^>]*>", "", html_of(markdown))).split()) == "".join(text.split())


def _entry(text: str, box: NumberBox, unit: str) -> str:
    """Read a box as a plain number, so that a decimal comma cannot pass for the gap between two entries."""
    if PLAIN.fullmatch(text):
        return text
    readings = Number(box.value, unit=unit, allow=box.allow).readings(text)
    return show(float(min(readings, key=lambda reading: abs(reading - box.value)))) if readings else ""


def _bracketed(texts: list[str], shape: tuple[int, ...]) -> str:
    """Write entries, given row after row, as nested lists of this shape."""
    for size in reversed(shape):
        texts = [f"[{', '.join(texts[start : start + size])}]" for start in range(0, len(texts), size)]
    return texts[0]


def _doubted_if_damaged(form: Form, typed: Typed, is_html: bool) -> Typed:
    """Send code to review if it is not right and the download may have dropped a piece of it."""
    match form.fields:
        case [TextBox(is_code=True) as box] if typed.text and not is_html:
            compares = any(re.search("[<>&]", text) for text in (typed.text, *box.right))
            if compares and form.part.rule.mark(typed.text).verdict != "right":
                return Typed(typed.text, _DAMAGED)
    return typed
