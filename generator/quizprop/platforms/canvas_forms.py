"""What Canvas can mark. It draws from each pool apart, so a question's parts must stay in one item.

An item has one numeric range, or one set of options, or several blanks that are compared as text.
"""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from string import ascii_uppercase

from msgspec.structs import replace

from quizprop.answers.rounding import DECIMAL, to_decimal, unit_at
from quizprop.platforms.fields import Field, Form, NumberBox, Pick, TextBox
from quizprop.platforms.forms import TYPED_LETTERS, by_hand
from quizprop.platforms.pools import Pool, Variant
from quizprop.platforms.spellings import letter_spellings, number_spellings

KEPT_PLACE = -4  # Classic Quizzes cuts numbers off after four decimals


def adapt(form: Form) -> Form:
    match form.fields:
        case [TextBox(is_code=True) as box]:
            right = {text.lower() for text in box.right}
            if any(mistake.answer.lower() in right for _, mistake in box.mistakes):
                return by_hand(form.part, "code in which only letter case tells a mistake from the key")
            return replace(form, change=f"{form.change}; letter case is ignored")
    return form


def fit(pool: Pool) -> tuple[Pool, int]:
    """The pool in Canvas's forms, and the power of ten by which a lone number's answer is multiplied."""
    # One scale for the whole pool says less about any one answer.
    places = [
        box.place
        for v in pool.variants
        if isinstance(box := lone_field(v), NumberBox) and box.place is not None
    ]
    needed = max([0, *(KEPT_PLACE + 1 - place for place in places)])
    scale = -(-needed // 3) * 3
    variants = [replace(v, forms=[_fitted(form, v, scale) for form in v.forms]) for v in pool.variants]
    return Pool(pool.label, variants), scale


def lone_field(variant: Variant) -> Field | None:
    fields = [field for form in variant.forms for field in form.fields]
    return fields[0] if len(fields) == 1 else None


def has_dropdowns(variant: Variant) -> bool:
    return all(isinstance(field, Pick) and not field.many for form in variant.forms for field in form.fields)


def accepted(field: Field, form: Form) -> Sequence[str]:
    """The texts that a blank takes as right."""
    if isinstance(field, NumberBox):
        return number_spellings(field, percent=getattr(form.part.rule, "unit", "") == "%")
    if isinstance(field, Pick):
        return letter_spellings(", ".join(ascii_uppercase[index] for index in field.right))
    return list({text.lower(): text for text in reversed(field.right)}.values())[::-1]


def number_range(value: float, place: int | None, scale: int) -> tuple[Decimal, Decimal]:
    """Canvas includes both ends, so they are the outermost numbers inside our own range that it can hold."""
    centre = DECIMAL.scaleb(to_decimal(value), scale)
    if place is None:
        return centre, centre
    unit, step = unit_at(place + scale), unit_at(max(KEPT_PLACE, place + scale - 3))
    low = DECIMAL.subtract(centre, unit).quantize(step, ROUND_FLOOR, DECIMAL)
    high = DECIMAL.add(centre, unit).quantize(step, ROUND_CEILING, DECIMAL)
    return DECIMAL.add(low, step), DECIMAL.subtract(high, step)


def _fitted(form: Form, variant: Variant, scale: int) -> Form:
    alone = lone_field(variant) is not None
    match form.fields:
        case [NumberBox()] if alone and scale:
            instruction = f"{form.instruction}; then **multiply by $10^{{{scale}}}$** and type the result"
            return _also(form, f"the answer is typed multiplied by 10^{scale}", instruction)
        case [NumberBox(), *_] if not alone:
            return _also(
                form, "a number is matched against a list of spellings, so it must be rounded as asked"
            )
        case [Pick(many=True)] if alone:
            return _also(form, "each wrong tick cancels a right one")
        case [Pick() as pick] if not alone:
            form = replace(form, listed=pick.options)
            if pick.many:
                return _also(form, "select-all is typed as letters, and is all or nothing", TYPED_LETTERS)
            if not has_dropdowns(variant):
                return _also(form, "the option is typed as a letter", "type the letter of one option")
    return form


def _also(form: Form, change: str, instruction: str = "") -> Form:
    changes = "; ".join(filter(None, [form.change, change]))
    return replace(form, change=changes, instruction=instruction or form.instruction)
