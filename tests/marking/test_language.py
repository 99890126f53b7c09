"""Every reason for a mark can be put into the student's language."""

import ast
import random
import re
from pathlib import Path

import pytest

from benchmarks.classroom import answers
from quizprop import Array, Number
from quizprop.answers import typed
from quizprop.locale import translated
from quizprop.marking.marks import mark_question
from quizprop.questions.drawing import Recipe, draw
from tests.answers import test_bank_answers, test_cases, test_sentences
from tests.bundled import TEMPLATES, for_each
from tests.marking.test_marks import part, question
from tests.pseudo_language import english_in, pseudo_language


def english_left(mark, rule, text):
    """The English in a translated reason, but for a template's own words and quoted input."""
    if mark.mistake:
        return set()
    with pseudo_language():
        reason = translated(mark.reason)
    numpy_error = re.findall("cannot reshape .*", mark.reason)  # quoted as NumPy words it
    quoted = [text, *numpy_error, getattr(rule, "unit", ""), *getattr(rule, "variables", ())]
    return english_in(re.sub("`[^`]*`", "", reason)) - english_in(" ".join(quoted))


def assert_translated(drawn, texts):
    marks = mark_question(drawn, texts)
    for one in drawn.parts:
        mark = marks[one.label]
        assert not english_left(mark, one.rule, texts.get(one.label, "")), mark.reason


@for_each(TEMPLATES)
def test_a_class_is_told_nothing_in_english(template):
    own, other = (draw(Recipe(template, "1"), paper) for paper in range(2))
    rng = random.Random(template.id)
    for _ in range(20):
        assert_translated(own, answers(own, other, 0.4, rng))


@pytest.mark.parametrize(
    "cases", [test_bank_answers.CASES, test_sentences.CASES], ids=["labels", "sentences"]
)
def test_untidy_answers_to_the_bank_are_told_nothing_in_english(cases):
    for (template, name), texts_by_verdict in cases.items():
        drawn = test_bank_answers.drawn(template)
        asked = next(one for one in drawn.parts if one.name == name)
        entries = re.findall(r"-?[\d.]+", asked.answer)
        for texts in texts_by_verdict.values():
            for text in texts:
                assert_translated(drawn, {asked.label: text.format(*entries, k=asked.answer)})


def test_untidy_answers_to_a_rule_alone_are_told_nothing_in_english():
    for case in test_cases.CASES:
        rule = test_cases.rule_of(case["key"])
        for text in (text for verdict, texts in case.items() if verdict != "key" for text in texts):
            assert not english_left(rule.mark(text), rule, text), (case["key"], text)


def test_no_reader_refuses_text_with_a_plain_string():
    """This covers the refusals that no sample answer meets."""
    for file in Path(typed.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Unreadable":
                assert not isinstance(node.args[0], ast.Constant | ast.JoinedStr), (file.name, node.lineno)


def test_partial_credit_on_earlier_answers_is_explained_in_two_whole_sentences():
    drawn = question([part("a", Number(2)), part("b", Array([4, 6], decimals=1), "[2 * a, 3 * a]")])
    mark = mark_question(drawn, {"a": "5", "b": "10, 7"})["b"]
    assert (mark.credit, mark.carried) == (0.5, True)
    assert mark.reason.endswith("right. This is judged on the earlier answers.")
    assert not english_left(mark, drawn.parts[1].rule, "")


def test_another_unit_is_refused_by_naming_the_unit_as_it_is_printed():
    rule = Number(35, unit="°C")
    assert rule.mark("35 kelvin").reason == "The answer names a unit, and this part asks for °C."
    assert Number(35).mark("35 kelvin").reason == "The answer names a unit, and this part asks for none."
