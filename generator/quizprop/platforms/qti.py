"""One variant as a QTI 1.2 item, in the shapes that Canvas itself exports."""

from html import escape
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple

from quizprop.locale import gettext
from quizprop.platforms.canvas_forms import accepted, has_dropdowns, lone_field, number_range
from quizprop.platforms.fields import NumberBox, Pick
from quizprop.platforms.page import Page, laid_out
from quizprop.platforms.pools import Variant

_FULL_MARKS = '<setvar action="Set" varname="SCORE">100</setvar>'
_TYPED = '<response_str ident="response1" rcardinality="Single"><render_fib{}><response_label ident="answer1"/></render_fib></response_str>'  # noqa: E501


class Body(NamedTuple):
    """The pieces of an item that depend on its type. The last three are XML."""

    question_type: str
    inputs: dict[str, str]  # what stands in the text for each part
    responses: str
    conditions: str = ""
    feedback: str = ""


def item(ident: str, variant: Variant, body: Body, text: str, solution: str, points: float) -> str:
    """Write a whole item. `text` and `solution` are HTML."""
    metadata = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in (("question_type", body.question_type), ("points_possible", points))
    )
    title = escape(gettext("Question {number}", number=variant.question.slot + 1))
    return (
        f'<item ident="{ident}" title="{title}">'
        f"<itemmetadata><qtimetadata>{metadata}</qtimetadata></itemmetadata>\n"
        f"<presentation>{_material(f'<div>{text}</div>')}{body.responses}</presentation>\n"
        '<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
        f"{_showing('<other/>', 'general_fb')}{body.conditions}</resprocessing>\n"
        f"{_feedback('general_fb', solution)}{body.feedback}</item>\n"
    )


def body_of(variant: Variant, page: Page, scale: int) -> Body:
    """Choose the type of item that can ask a variant, and write its inputs and how they are marked."""
    form, field = variant.forms[0], lone_field(variant)
    # Canvas puts a lone field below the text, so that only a note on the unit can stand in its place.
    own_box = {form.part.letter: ""}
    if isinstance(field, NumberBox) and form.unit:
        note = gettext("Answer in {unit}, and type the number alone.", unit=form.unit)
        own_box[form.part.letter] = escape(note, quote=False)
    if variant.is_essay:
        return Body("essay_question", {}, _TYPED.format(""))
    if isinstance(field, NumberBox):
        low, high = number_range(field.value, field.place, scale)
        test = (
            f'<vargte respident="response1">{low:f}</vargte><varlte respident="response1">{high:f}</varlte>'
        )
        return Body("numerical_question", own_box, _TYPED.format(' fibtype="Decimal"'), _right(test))
    if isinstance(field, Pick):
        return _choice(field, page)._replace(inputs=own_box)
    return _blanks(variant)


def _choice(pick: Pick, page: Page) -> Body:
    ids = [str(101 + index) for index in range(len(pick.options))]
    letters = ["" if pick.answers else f"{letter}) " for letter in ascii_uppercase]
    labels = "".join(
        _label(id, _material(letter + page.html(option)))
        for id, letter, option in zip(ids, letters, pick.options, strict=False)
    )
    responses = (
        f'<response_lid ident="response1" rcardinality="{"Multiple" if pick.many else "Single"}">'
        f"<render_choice>{labels}</render_choice></response_lid>"
    )
    if pick.many:
        tests = (_equals(id) if i in pick.right else f"<not>{_equals(id)}</not>" for i, id in enumerate(ids))
        return Body("multiple_answers_question", {}, responses, _right(f"<and>{''.join(tests)}</and>"))
    named = {ids[index]: page.html(mistake.explanation) for index, mistake in pick.mistakes.items()}
    conditions = "".join(_showing(_equals(id), f"{id}_fb") for id in named) + _right(
        _equals(ids[pick.right[0]])
    )
    feedback = "".join(_feedback(f"{id}_fb", html) for id, html in named.items())
    return Body("multiple_choice_question", {}, responses, conditions, feedback)


def _blanks(variant: Variant) -> Body:
    """The body for several fields: drop-down lists if all can be, or else blanks that are compared as text."""
    dropdowns, ids = has_dropdowns(variant), map(str, count(1001))
    share = 100 / len(variant.fields)
    inputs, responses, conditions = {}, [], []
    for form in variant.forms:
        names = [f"box_{form.part.letter}{number}" for number, _ in enumerate(form.fields, 1)]
        inputs[form.part.letter] = laid_out(form, [f"[{name}]" for name in names])
        for name, field in zip(names, form.fields, strict=True):
            texts, right = accepted(field, form), 0
            if dropdowns and isinstance(field, Pick):
                texts, right = ascii_uppercase[: len(field.options)], field.right[0]
            labels = dict(zip(texts, ids, strict=False))
            choices = "".join(_label(id, _material(text, "plain")) for text, id in labels.items())
            responses.append(
                f'<response_lid ident="response_{name}"><material><mattext>{name}</mattext></material>'
                f"<render_choice>{choices}</render_choice></response_lid>"
            )
            conditions.append(
                f"<respcondition><conditionvar>{_equals(labels[texts[right]], f'response_{name}')}</conditionvar>"
                f'<setvar action="Add" varname="SCORE">{share:.6g}</setvar></respcondition>'
            )
    question_type = "multiple_dropdowns_question" if dropdowns else "fill_in_multiple_blanks_question"
    return Body(question_type, inputs, "".join(responses), "".join(conditions))


def _material(text: str, text_type: str = "html") -> str:
    return f'<material><mattext texttype="text/{text_type}">{escape(text, quote=False)}</mattext></material>'


def _label(id: str, material: str) -> str:
    return f'<response_label ident="{id}">{material}</response_label>'


def _equals(id: str, response: str = "response1") -> str:
    return f'<varequal respident="{response}">{id}</varequal>'


def _right(test: str) -> str:
    """A condition that gives full marks if the test holds."""
    return f'<respcondition continue="No"><conditionvar>{test}</conditionvar>{_FULL_MARKS}</respcondition>'


def _showing(test: str, feedback: str) -> str:
    """A condition that shows some feedback if the test holds."""
    return (
        f'<respcondition continue="Yes"><conditionvar>{test}</conditionvar>'
        f'<displayfeedback feedbacktype="Response" linkrefid="{feedback}"/></respcondition>'
    )


def _feedback(ident: str, html: str) -> str:
    return f'<itemfeedback ident="{ident}"><flow_mat>{_material(html)}</flow_mat></itemfeedback>'
