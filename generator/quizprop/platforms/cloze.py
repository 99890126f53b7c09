"""The blanks of a Moodle cloze question, and their syntax: `{weight:TYPE:=right~%50%half#feedback}`."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape
from string import ascii_uppercase
from typing import NamedTuple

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
_TEXT_WIDTH, _NUMBER_WIDTH, _ENTRY_WIDTH = 24, 12, 6
_CODE_WIDTH_STEP, _BOX_PADDING = 12, 3
# An option cannot hold a figure or a block, and `<` would cost a CSV download the text after it.
_UNFIT_OPTION = re.compile(r"!\[|\n\n|```|<|;\s*[A-Z]\)")


class Alternative(NamedTuple):
    """An answer that a blank knows, as Moodle stores it."""

    percent: int
    answer: str  # a number, a pattern for typed text, or an option's HTML
    feedback: str = ""  # HTML
    tolerance: str = "0"  # of a number


class Blank(NamedTuple):
    """One box or set of options. The first alternative that matches wins, and the first right one shows as the key."""

    weight: int
    type: str  # such as NUMERICAL or MULTICHOICE_V
    alternatives: list[Alternative]

    @property
    def source(self) -> str:
        """The blank as it is written in a question's text."""
        return f"{{{self.weight}:{self.type}:{'~'.join(map(self._written, self.alternatives))}}}"

    def _written(self, alternative: Alternative) -> str:
        percent, answer, feedback, tolerance = alternative
        if self.type == "NUMERICAL":
            answer = f"{answer}:{tolerance}"
        elif self.type.startswith("SHORTANSWER"):
            answer = _escaped(escape(answer, quote=False))
        else:
            answer = _escaped_html(answer)
        return (
            ("=" if percent == 100 else f"%{percent}%")
            + answer
            + (feedback and f"#{_escaped_html(feedback)}")
        )


def adapt(form: Form) -> Form:
    """Change a form that a cloze question cannot hold."""
    match form.fields:
        case [TextBox() as box] if "~" in box.right[0]:
            return essay_form(form.part, "code with a ~")  # no escape for it works in every Moodle release
        case [Pick() as pick] if not pick.answers and any(map(_UNFIT_OPTION.search, pick.options)):
            return replace(form, listed=pick.options)
    return form


def blanks(forms: Sequence[Form], short_credit: float) -> list[list[Blank]]:
    """Make the blanks of each of a question's forms."""
    result = []
    weights = _weights([(form.part.points, len(form.fields)) for form in forms])
    for form, weight in zip(forms, weights, strict=True):
        listed = [list(_alternatives(field, form, short_credit)) for field in form.fields]
        decoys = _decoys(form.fields[0], listed)
        result.append([Blank(weight, _blank_type(form), [*alternatives, *decoys]) for alternatives in listed])
    return result


def sized(field: Field, placeholder: str) -> str:
    """Narrow a code box to what its key and named mistakes need: its longest spelling would wrap the listing."""
    if not isinstance(field, TextBox) or not field.is_code:
        return placeholder
    longest = max(map(len, [field.right[0], *(mistake.answer for _, mistake in field.mistakes)]))
    width = _rounded_width(longest) + _BOX_PADDING
    return f'<span style="display:inline-block;max-width:{width}ch">{placeholder}</span>'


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


def _blank_type(form: Form) -> str:
    field = form.fields[0]
    if isinstance(field, Pick):
        across = "_H" if form.listed else "" if field.many else "_V"
        return ("MULTIRESPONSE" if field.many else "MULTICHOICE") + across
    if isinstance(field, TextBox):
        return "SHORTANSWER_C" if field.is_code else "SHORTANSWER"
    return "NUMERICAL"


def _decoys(field: Field, listed: list[list[Alternative]]) -> list[Alternative]:
    """A long wrong answer that hides the key's length, since a box is as wide as its longest answer."""
    if isinstance(field, Pick):
        return []
    longest = max(len(one.answer) for alternatives in listed for one in alternatives)
    if isinstance(field, NumberBox):
        width = max(_NUMBER_WIDTH if len(listed) == 1 else _ENTRY_WIDTH, longest)
        return [Alternative(0, "-" + "9" * (min(width, 15) - 1))]
    if field.is_code:
        return [Alternative(0, "?" * _rounded_width(longest))]
    return [Alternative(0, "?" * max(_TEXT_WIDTH, longest))]


def _rounded_width(characters: int) -> int:
    return math.ceil(characters / _CODE_WIDTH_STEP) * _CODE_WIDTH_STEP


def _alternatives(field: Field, form: Form, short_credit: float) -> Iterator[Alternative]:
    """List the answers that a field knows."""
    if isinstance(field, NumberBox):
        yield from _numbers(field, short_credit)
    elif isinstance(field, TextBox):
        yield from (Alternative(100, _pattern(text)) for text in field.right if "~" not in text)
        for texts, mistake in field.mistakes:
            listed = texts if mistake.credit else texts[:2]  # any other spelling loses only the feedback
            usual = [text for text in dict.fromkeys(listed) if "~" not in text and "\n" not in text]
            yield from (
                Alternative(_percent(mistake.credit), _pattern(text), _feedback(mistake)) for text in usual
            )
    else:
        # As on paper, ticking everything earns nothing.
        cost = -math.ceil(100 / (len(field.options) - len(field.right) or 1)) if field.many else 0
        for index, option in enumerate(field.options):
            letter = "" if field.answers else f"{ascii_uppercase[index]}) "
            named = field.mistakes.get(index)
            percent = 100 if index in field.right else _percent(named.credit) if named else cost
            shown = _shown(letter + ("" if form.listed else html_of(option)))
            yield Alternative(percent, shown, _feedback(named))


def _numbers(box: NumberBox, short_credit: float) -> Iterator[Alternative]:
    if box.place is not None:
        yield Alternative(100, _number(box.value, box.place))
    yield _range(100, box.value, box.place)
    for mistake in box.mistakes:
        place = last_place(mistake.value, box.digits, box.decimals)
        yield _range(_percent(mistake.credit), mistake.value, place, _feedback(mistake))
    if box.place is not None and short_credit:
        short = round_half_away(box.value, decimals=-box.place - 1)
        if abs(short - box.value) > 0.99 * 10.0**box.place and is_one_short(
            short, box.value, box.place, box.decimals
        ):
            feedback = _shown(escape(translated(ONE_DIGIT_SHORT), quote=False))
            yield Alternative(_percent(short_credit), show(short), feedback)


def _range(percent: int, value: float, place: int | None, feedback: str = "") -> Alternative:
    """A value and its tolerance, which stops a thousandth of a unit short because Moodle includes both ends."""
    if place is None:
        return Alternative(percent, show(value), feedback)
    return Alternative(percent, _number(value, place - 3), feedback, f"{0.999 * 10.0**place:.3g}")


def _number(value: float, place: int) -> str:
    return f"{round_half_away(value, decimals=-place):.12g}"


def _percent(credit: float) -> int:
    """Credit as a whole percentage: old releases read no other."""
    return round(100 * credit)


def _feedback(mistake: Mistake | None) -> str:
    return _shown(html_of(mistake.explanation)) if mistake else ""


def _pattern(text: str) -> str:
    """The pattern that matches only this text. To Moodle, `*` is a wildcard."""
    return text.strip().replace("*", r"\*")


def _shown(html: str) -> str:
    """HTML to show in a blank, where no escape for `~` works in every release."""
    return unfiltered(" ".join(html.split())).replace("~", "&#126;")


def _escaped_html(html: str) -> str:
    """Escape HTML for a blank's source. Moodle decodes its entities once, before the browser does."""
    return _escaped(html.replace("&", "&amp;"))


def _escaped(text: str) -> str:
    """Escape what would end an alternative. The closing space keeps a final backslash from swallowing the delimiter."""
    return text.replace("}", r"\}").replace("#", r"\#") + " "
