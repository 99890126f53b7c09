"""One cell of Canvas's Student Analysis, as the answers that the student would have written on paper."""

import re
from collections import Counter
from decimal import Decimal
from string import ascii_uppercase

from quizprop.answers.rounding import DECIMAL
from quizprop.platforms.answers_back import Typed, from_boxes, may_be_cut, plain_text
from quizprop.platforms.attempts import Asked
from quizprop.platforms.canvas_forms import scale_for
from quizprop.platforms.fields import Form, NumberBox, Pick
from quizprop.tables.table import DateCell

_BETWEEN_BOXES = re.compile(r"(?<!\\),")  # a comma that was typed has a backslash before it
_CHOSEN_LETTER = re.compile(r"(?:^|(?<!\\),)([A-Z])\)")
_FACTOR = re.compile(r"\\\(10\^\{(\d{1,3})\}\\\)")
_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?([eE][-+]?\d{1,3})?")
_SEE_CANVAS = "Look at the attempt in Canvas."
_DAMAGED = f"Canvas drops text after < from its report. {_SEE_CANVAS}"


def read_cell(cell: str, asked: Asked, text: str) -> dict[str, Typed]:
    """Read a response into answers, by part letter. `text` is the question as the report shows it."""
    forms = asked.forms
    count = sum(len(form.fields) for form in forms)
    if not cell:
        return {form.part.letter: Typed("") for form in forms}
    if isinstance(cell, DateCell):
        return _all_in_doubt(forms, cell, "A spreadsheet made a date of this.")
    if count <= 1:
        return {forms[0].part.letter: _doubted_if_cut(forms[0], _alone(cell, asked, text))}
    boxes = [_unescaped(box) for box in _BETWEEN_BOXES.split(cell)]
    if len(boxes) != count:  # a drop-down that was left unset has no place in the cell
        return _all_in_doubt(forms, cell, "The boxes cannot be told apart.")
    texts = iter(boxes)
    return {
        form.part.letter: _doubted_if_cut(form, _among_others(form, [next(texts) for _ in form.fields], text))
        for form in forms
    }


def is_essay(asked: Asked) -> bool:
    """Whether this may be one of the parts that are drawn apart from the rest of their question."""
    first = asked.forms[0]
    return len(asked.forms) == 1 and (first.part.rule.needs_marker or first.part.kind == "code")


def _alone(cell: str, asked: Asked, text: str) -> Typed:
    """Read the response to an essay, or to a question of one field."""
    (form,) = asked.forms
    match form.fields:
        case []:
            return Typed(str(cell))
        case [NumberBox() as box]:
            number = _unscaled(cell, box, asked, text)
            return number if number.doubt else from_boxes(form, [number.text])
        case [Pick() as pick] if pick.answers:
            shown = (_squeezed(plain_text(option)) for option in pick.options)
            chosen = [
                answer
                for answer, option in zip(pick.answers, shown, strict=True)
                if option == _squeezed(cell)
            ]
            return Typed(chosen[0]) if len(chosen) == 1 else _no_option(cell)
        case [Pick() as pick]:
            letters = _CHOSEN_LETTER.findall(cell)
            if not letters:
                return _no_option(cell)
            ticked = Typed(", ".join(letters if pick.many else letters[:1]))
            hides_others = pick.many and any("<" in pick.options[i] for i in _indexes(letters, pick))
            is_doubtful = hides_others and form.part.rule.mark(ticked.text).verdict != "right"
            return Typed(ticked.text, _DAMAGED) if is_doubtful else ticked
    return Typed(_unescaped(cell))


def _among_others(form: Form, texts: list[str], text: str) -> Typed:
    """Read one part of a question that has several fields. There, options are answered by their letters."""
    field = form.fields[0]
    if not any(texts):
        return Typed("")
    if not isinstance(field, Pick) or not field.answers:
        return from_boxes(form, texts)
    # Options made for the export are checked against the question's text: a corrected key changes their order.
    letter = texts[0].strip("(). ").upper()
    for index in _indexes([letter], field):
        if _squeezed(f"{letter}.{plain_text(field.options[index])}") in _squeezed(text):
            return Typed(field.answers[index])
    return _no_option(texts[0])


def _unscaled(cell: str, box: NumberBox, asked: Asked, text: str) -> Typed:
    """Undo the power of ten by which the student was asked to multiply a small number.

    It is read from the question, since papers may have come and gone in the pool that decided it.
    """
    own_words = plain_text(asked.question.text) + plain_text(asked.forms[0].part.prompt)
    factors = Counter(_FACTOR.findall(text)) - Counter(_FACTOR.findall(own_words))
    if not factors and not scale_for([box]):
        return Typed(str(cell))
    if factors.total() != 1 or not _NUMBER.fullmatch(cell):
        return Typed(
            str(cell), f"This was to be multiplied by a power of ten, which cannot be undone. {_SEE_CANVAS}"
        )
    return Typed(f"{DECIMAL.scaleb(Decimal(cell.replace(',', '')), -int(next(iter(factors)))):f}")


def _indexes(letters: list[str], pick: Pick) -> list[int]:
    """The options that have these letters."""
    return [index for index, letter in enumerate(ascii_uppercase[: len(pick.options)]) if letter in letters]


def _unescaped(box: str) -> str:
    return box.replace("\\,", ",").strip()


def _squeezed(text: str) -> str:
    """The text without spaces, and without the signs that Canvas drops with its HTML."""
    return re.sub(r"""[\s<>&"']""", "", text)


def _no_option(text: str) -> Typed:
    return Typed(str(text), f"This is not an option now. {_SEE_CANVAS}")


def _all_in_doubt(forms: list[Form], cell: str, why: str) -> dict[str, Typed]:
    return {form.part.letter: Typed(str(cell), f"{why} {_SEE_CANVAS}") for form in forms}


def _doubted_if_cut(form: Form, typed: Typed) -> Typed:
    return Typed(typed.text, _DAMAGED) if may_be_cut(form, typed) else typed
