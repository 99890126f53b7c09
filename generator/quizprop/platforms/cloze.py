"""Moodle's syntax for the blanks of a cloze question: `{weight:TYPE:=right~%50%half#feedback}`."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape
from string import ascii_uppercase

from msgspec.structs import replace

from quizprop.answers.array import ONE_DIGIT_SHORT
from quizprop.answers.precision import is_one_short, last_place
from quizprop.answers.rounding import round_half_away, show
from quizprop.locale import translated
from quizprop.platforms.fields import Field, Form, NumberBox, Pick, TextBox
from quizprop.platforms.forms import essay_form
from quizprop.platforms.moodle_filters import unfiltered
from quizprop.platforms.page import html_of
from quizprop.questions.question import Mistake

MAX_WEIGHT = 9_999  # of a question: Moodle's marks have five digits before the point
CHOSEN_LETTER = re.compile(r"(?:^|;)\s*([A-Z])\)")
_BLANK = re.compile(r"(\{\d+:[A-Z_]+:.*?(?<!\\)\})")
_CODE_WIDTH, _TEXT_WIDTH, _NUMBER_WIDTH, _ENTRY_WIDTH = 24, 24, 12, 6
# An option cannot hold a figure or a block, and `<` would cost a CSV download the text after it.
_UNFIT_OPTION = re.compile(r"!\[|\n\n|```|<|;\s*[A-Z]\)")

Alternative = tuple[float, str, str]  # the credit, the answer as written in the blank, and feedback


def adapt(form: Form) -> Form:
    """Change a form that a cloze question cannot hold."""
    match form.fields:
        case [TextBox() as box] if "~" in box.right[0]:
            return essay_form(form.part, "code with a ~")  # no escape for it works in every Moodle release
        case [Pick() as pick] if not pick.answers and any(map(_UNFIT_OPTION.search, pick.options)):
            return replace(form, listed=pick.options)
    return form


def blanks(forms: Sequence[Form], short_credit: float) -> list[list[str]]:
    """Write the blanks of each of a question's forms."""
    fields = [field for form in forms for field in form.fields]
    code = [text for field in fields if isinstance(field, TextBox) and field.is_code for text in field.right]
    code_width = max([_CODE_WIDTH, *map(len, code)])
    result = []
    weights = _weights([(form.part.points, len(form.fields)) for form in forms])
    for form, weight in zip(forms, weights, strict=True):
        listed = [list(_alternatives(field, form, short_credit)) for field in form.fields]
        blank_type, decoy = _blank_type(form, listed, code_width)
        written = ("~".join([*map(_written, alternatives), *decoy]) for alternatives in listed)
        result.append([f"{{{weight}:{blank_type}:{text}}}" for text in written])
    return result


def unfiltered_around_blanks(html: str) -> str:
    """Apply `unfiltered` to all but the blanks. Moodle takes those out first, so no span may enclose one."""
    pieces = _BLANK.split(html)
    pieces[::2] = map(unfiltered, pieces[::2])
    return "".join(pieces)


def outside_blanks(html: str) -> str:
    """Escape text that Moodle would take for a blank, or for its own placeholder."""
    return re.sub(r"\{(?=#|\d*:[A-Z])", "&#123;", html)


def _weights(parts: list[tuple[float, int]]) -> list[int]:
    """The weight of one field of each part, given its points and number of fields. Moodle takes only whole ones."""
    shares = [Fraction(str(points)) / fields for points, fields in parts]
    scale = Fraction(math.lcm(*(share.denominator for share in shares)))
    total = sum(Fraction(str(points)) for points, _ in parts)
    if total * scale > MAX_WEIGHT:
        scale = MAX_WEIGHT / Fraction(total)
    return [max(round(share * scale), 1) for share in shares]


def _blank_type(form: Form, listed: list[list[Alternative]], code_width: int) -> tuple[str, list[str]]:
    """The type of a form's blanks, and any decoy to add to their answers.

    A box is as wide as its longest answer, so a long wrong one hides how long the key is.
    """
    field = form.fields[0]
    if isinstance(field, Pick):
        across = "_H" if form.listed else "" if field.many else "_V"
        return ("MULTIRESPONSE" if field.many else "MULTICHOICE") + across, []
    if isinstance(field, TextBox):
        width = code_width if field.is_code else max(_TEXT_WIDTH, *map(len, field.right))
        return "SHORTANSWER_C" if field.is_code else "SHORTANSWER", ["%0%" + "?" * width]
    longest = max(len(text.partition(":")[0]) for alternatives in listed for _, text, _ in alternatives)
    width = max(_NUMBER_WIDTH if len(listed) == 1 else _ENTRY_WIDTH, longest)
    return "NUMERICAL", [f"%0%-{'9' * (min(width, 15) - 1)}:0"]


def _alternatives(field: Field, form: Form, short_credit: float) -> Iterator[Alternative]:
    """List the answers that a blank knows. The first that matches wins, and the first right one is shown as the key."""
    if isinstance(field, NumberBox):
        yield from _numbers(field, short_credit)
    elif isinstance(field, TextBox):
        yield from ((1, _typed(text), "") for text in field.right if "~" not in text)
        for texts, mistake in field.mistakes:
            listed = texts if mistake.credit else texts[:2]  # any other spelling loses only the feedback
            usual = [text for text in dict.fromkeys(listed) if "~" not in text and "\n" not in text]
            yield from ((mistake.credit, _typed(text), _feedback(mistake)) for text in usual)
    else:
        # As on paper, ticking everything earns nothing. Old releases read only whole percentages.
        cost = -math.ceil(100 / (len(field.options) - len(field.right) or 1)) / 100 if field.many else 0
        for index, option in enumerate(field.options):
            letter = "" if field.answers else f"{ascii_uppercase[index]}) "
            named = field.mistakes.get(index)
            credit = 1 if index in field.right else named.credit if named else cost
            yield credit, _shown(letter + ("" if form.listed else html_of(option))), _feedback(named)


def _numbers(box: NumberBox, short_credit: float) -> Iterator[Alternative]:
    if box.place is not None:
        yield 1, f"{_number(box.value, box.place)}:0", ""
    yield 1, _range(box.value, box.place), ""
    for mistake in box.mistakes:
        place = last_place(mistake.value, box.digits, box.decimals)
        yield mistake.credit, _range(mistake.value, place), _feedback(mistake)
    if box.place is not None and short_credit:
        short = round_half_away(box.value, decimals=-box.place - 1)
        if abs(short - box.value) > 0.99 * 10.0**box.place and is_one_short(
            short, box.value, box.place, box.decimals
        ):
            yield short_credit, f"{show(short)}:0", _shown(escape(translated(ONE_DIGIT_SHORT), quote=False))


def _range(value: float, place: int | None) -> str:
    """A value and its tolerance, which stops a thousandth of a unit short because Moodle includes both ends."""
    return f"{show(value)}:0" if place is None else f"{_number(value, place - 3)}:{0.999 * 10.0**place:.3g}"


def _number(value: float, place: int) -> str:
    return f"{round_half_away(value, decimals=-place):.12g}"


def _written(alternative: Alternative) -> str:
    credit, answer, feedback = alternative
    return ("=" if credit >= 1 else f"%{round(100 * credit)}%") + answer + (feedback and f"#{feedback}")


def _feedback(mistake: Mistake | None) -> str:
    return _shown(html_of(mistake.explanation)) if mistake else ""


def _typed(text: str) -> str:
    """Escape an answer to be typed. The closing space keeps a final backslash from swallowing the delimiter."""
    return re.sub(r"[*}#]", r"\\\g<0>", escape(text, quote=False)) + " "


def _shown(html: str) -> str:
    """Escape HTML to show in a blank. Moodle decodes its entities once, before the browser does."""
    html = unfiltered(" ".join(html.split())).replace("~", "&#126;").replace("&", "&amp;")
    return html.replace("}", r"\}").replace("#", r"\#") + " "
