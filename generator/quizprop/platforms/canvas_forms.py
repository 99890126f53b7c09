"""What Canvas can mark. It draws from each pool apart, so a question's parts must stay in one item.

An item has one numeric range, or one set of options, or several blanks that are compared as text.
"""

from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from string import ascii_uppercase

from msgspec.structs import replace

from quizprop.answers.rounding import DECIMAL, to_decimal, unit_at
from quizprop.locale import gettext
from quizprop.platforms.fields import Field, Form, NumberBox, Pick, TextBox
from quizprop.platforms.forms import essay_form, typed_letters_instruction
from quizprop.platforms.pools import Pool, Variant
from quizprop.platforms.spellings import letter_spellings, number_spellings
from quizprop.render.wording import listed_notes

KEPT_PLACE = -4  # Classic Quizzes cuts numbers off after four decimals


def adapt(form: Form) -> Form:
    """Change a form that Canvas cannot mark as it is, whatever else its question asks."""
    match form.fields:
        case [TextBox(is_code=True) as box]:
            right = {text.lower() for text in box.right}
            if any(mistake.answer.lower() in right for _, mistake in box.mistakes):
                return essay_form(form.part, "code in which only letter case tells a mistake from the key")
            return replace(form, change=f"{form.change}; letter case is ignored")
    return form


def fit_pool(pool: Pool) -> tuple[Pool, int]:
    """Fit a pool to Canvas's items. Also give the power of ten by which a lone number's answer is multiplied."""
    # One scale for the whole pool says less about any one answer.
    scale = scale_for(map(lone_field, pool.variants))
    variants = [replace(v, forms=[_fitted(form, v, scale) for form in v.forms]) for v in pool.variants]
    return Pool(pool.label, variants), scale


def scale_for(fields: Iterable[Field | None]) -> int:
    """The power of ten, a multiple of three, that brings these numbers within the decimals that Canvas keeps."""
    places = [box.place for box in fields if isinstance(box, NumberBox) and box.place is not None]
    needed = max([0, *(KEPT_PLACE + 1 - place for place in places)])
    return -(-needed // 3) * 3


def lone_field(variant: Variant) -> Field | None:
    """The variant's only field. None if it has several, or none."""
    fields = variant.fields
    return fields[0] if len(fields) == 1 else None


def has_dropdowns(variant: Variant) -> bool:
    """Whether every field is a choice of one, so that all can be drop-down lists."""
    return all(isinstance(field, Pick) and not field.many for field in variant.fields)


def accepted(field: Field, form: Form) -> Sequence[str]:
    """The texts that a blank takes as right."""
    if isinstance(field, NumberBox):
        return number_spellings(field, percent=form.unit == "%")
    if isinstance(field, Pick):
        return letter_spellings(", ".join(ascii_uppercase[index] for index in field.right))
    return list({text.lower(): text for text in reversed(field.right)}.values())[::-1]


def number_range(value: float, place: int | None, scale: int) -> tuple[Decimal, Decimal]:
    """The lowest and highest right answers that Canvas can hold. Unlike our own range, it includes both ends."""
    centre = DECIMAL.scaleb(to_decimal(value), scale)
    if place is None:
        return centre, centre
    unit, step = unit_at(place + scale), unit_at(max(KEPT_PLACE, place + scale - 3))
    low = DECIMAL.subtract(centre, unit).quantize(step, ROUND_FLOOR, DECIMAL)
    high = DECIMAL.add(centre, unit).quantize(step, ROUND_CEILING, DECIMAL)
    return DECIMAL.add(low, step), DECIMAL.subtract(high, step)


def _fitted(form: Form, variant: Variant, scale: int) -> Form:
    """Fit a form to the one sort of item that its whole variant must be."""
    alone = lone_field(variant) is not None
    match form.fields:
        case [NumberBox()] if alone and scale:
            scaling = gettext("then **multiply by {factor}** and type the result", factor=f"$10^{{{scale}}}$")
            instruction = listed_notes(form.instruction, scaling)
            return _changed(form, f"the answer is typed multiplied by 10^{scale}", instruction)
        case [NumberBox(), *_] if not alone:
            return _changed(
                form, "a number is matched against a list of spellings, so it must be rounded as asked"
            )
        case [Pick(many=True)] if alone:
            return _changed(form, "each wrong tick cancels a right one")
        case [Pick() as pick] if not alone:
            form = replace(form, listed=pick.options)
            if pick.many:
                return _changed(
                    form, "select-all is typed as letters, and is all or nothing", typed_letters_instruction()
                )
            if not has_dropdowns(variant):
                return _changed(
                    form, "the option is typed as a letter", gettext("type the letter of one option")
                )
    return form


def _changed(form: Form, change: str, instruction: str = "") -> Form:
    """The form with one more change to tell the teacher of, and perhaps another instruction."""
    changes = "; ".join(filter(None, [form.change, change]))
    return replace(form, change=changes, instruction=instruction or form.instruction)
