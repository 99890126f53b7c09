"""The standard that the bundled bank keeps."""

import re

from quizprop import check
from quizprop.questions.drawing import Recipe, draw
from tests.bundled import TEMPLATES, for_each


@for_each(TEMPLATES)
def test_check_finds_no_fault(template):
    assert check(template.id, draws=40, framework=template.framework.id).faults == []


def test_a_key_is_right_with_its_unit():
    for template in TEMPLATES:
        for paper in range(3):
            for part in draw(Recipe(template, f"units-{paper}")).parts:
                unit = getattr(part.rule, "unit", "")
                if unit not in ("", "%"):
                    assert part.rule.mark(f"{part.answer} {unit}").verdict == "right", (
                        template.id,
                        part.name,
                    )
                if named := re.search(r"\bin (nats|bits|KB|MB|pixels|positions)\b", part.prompt):
                    assert unit == named[1], (template.id, part.name)


def test_every_computed_template_teaches():
    for template in TEMPLATES:
        question = draw(Recipe(template, "teaches"))
        assert len(question.parts) > 1, template.id
        assert question.whole_solution, template.id
        assert not template.code or "## Mistakes" in template.prose, template.id


def test_every_template_can_be_set_as_multiple_choice():
    for template in TEMPLATES:
        questions = [draw(Recipe(template, "choice", multiple_choice=True), paper) for paper in range(8)]
        for part in (part for question in questions for part in question.parts if part.option_values):
            assert len(set(part.options)) == 4, template.id
