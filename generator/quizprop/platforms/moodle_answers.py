"""One cell of Moodle's Responses report, as the answers that the student would have written on paper."""

import re
from collections.abc import Sequence

from quizprop.platforms.answers_back import Typed, from_boxes, may_be_cut, plain_text
from quizprop.platforms.attempts import Asked
from quizprop.platforms.cloze import CHOSEN_LETTER
from quizprop.platforms.fields import Form, Pick
from quizprop.platforms.page import in_page_order

NO_RESPONSE = ("", "-")
FIRST_BOX = re.compile(r"(\D{0,30})1(\D{0,10}?[:：])")  # "part 1:", in the site's language
_SEE_MOODLE = "Look at the attempt in Moodle."
_DAMAGED = "Moodle drops text between < and > from every download but the HTML table."


def read_cell(cell: str, asked: Asked, is_html: bool) -> dict[str, Typed]:
    """Read a response into answers, by part letter."""
    parts = [form.part for form in asked.forms]
    if cell in NO_RESPONSE:
        return {part.letter: Typed("") for part in parts}
    forms = in_page_order(asked.question, asked.forms)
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
    """Read the texts of a part's fields as one answer."""
    field, text = form.fields[0], texts[0]
    if not any(texts):
        return Typed("")
    if isinstance(field, Pick):
        # Options made for the export are known by their text: a corrected key changes their order.
        made = [a for a, shown in zip(field.answers, field.options, strict=False) if _shows(shown, text)]
        chosen = made if field.answers else CHOSEN_LETTER.findall(text)
        return (
            Typed(", ".join(chosen)) if chosen else Typed(text, f"This is not an option now. {_SEE_MOODLE}")
        )
    return from_boxes(form, texts)


def _shows(markdown: str, text: str) -> bool:
    """Whether `text` is what Moodle's report makes of this Markdown."""
    return "".join(plain_text(markdown).split()) == "".join(text.split())


def _doubted_if_damaged(form: Form, typed: Typed, is_html: bool) -> Typed:
    return Typed(typed.text, _DAMAGED) if not is_html and may_be_cut(form, typed) else typed
