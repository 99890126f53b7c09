from decimal import Decimal

import pytest

from quizprop import Array, Choice, Code, Integer, Number, QuizpropError, Written, export
from quizprop.questions.question import Mistake
from tests.platforms.canvas_reader import read_canvas
from tests.platforms.conftest import part, question, save_key


@pytest.mark.parametrize(
    ("rule", "low", "high", "scale"),
    [
        (Number(0.693147), "0.6922", "0.6941", 0),
        (Number(0.25), "0.2491", "0.2509", 0),
        (Integer(13002), "13002", "13002", 0),
        (Number(0.0), "0", "0", 0),
        (Number(-0.0413), "-41.3999", "-41.2001", 3),
        (Number(2.5e-7), "0.2491", "0.2509", 6),
    ],
)
def test_a_lone_number_is_a_range_that_survives_four_decimals(exported, rule, low, high, scale):
    item = exported("canvas", part(rule))
    assert item.kind == "numerical_question"
    assert item.range == [Decimal(low), Decimal(high)]
    assert (rf"multiply by \(10^{{{scale}}}\)" in item.html) == bool(scale) == bool(exported.changes)


def test_one_scale_serves_a_whole_pool(tmp_path):
    save_key(tmp_path, [[question(part(Number(value)))] for value in (0.5, 2e-5)])
    (pool,) = read_canvas(export("exam", "canvas", root=tmp_path).path)[1].values()
    assert [item.grade([text]) for item, text in zip(pool, ["500000", "20"], strict=True)] == [1, 1]


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        (Number(0.693147), ["0.693", ".693", "0.694", "0.6931", "0.693147"], ["0.69", "0.692", "693"]),
        (Number(0.5), ["0.5", "0.50", "0.500", ".5", "0.5000"], ["0.501", "5"]),
        (Number(-2.0), ["-2", "-2.0", "-2.00"], ["2"]),
        (Number(4.1268e-5), ["0.0000413", "4.13e-5", "4.13E-05"], ["0", "4.13"]),
        (Number(123456.0), ["123000", "123,000", "1.23e5", "123456"], ["120000"]),
        (Number(69.31, decimals=1, unit="%"), ["69.3", "69.3%"], ["0.693"]),
        (Number(-0.0001, decimals=2), ["0", "0.00"], ["0.01"]),
        (Integer(13002), ["13002", "13,002", "13 002"], ["13"]),
        (Choice(["x", "y", "z"], [0, 2], many=True), ["A, C", "a,c", "AC"], ["A", "A, B, C"]),
    ],
)
def test_a_blank_lists_the_spellings_of_a_right_answer(exported, rule, right, wrong):
    item = exported("canvas", part(rule), part(Integer(1)))
    assert [item.grade([text, "0"]) for text in right + wrong] == [0.5] * len(right) + [0] * len(wrong)
    assert {rule.mark(text).verdict for text in right} == {"right"}


def test_an_arrays_entries_may_be_rounded_together_or_each_by_itself(exported):
    item = exported("canvas", part(Array([12.345, 0.00123456], digits=3)))
    assert item.grade(["12.3", "0.0"]) == item.grade(["12.3", "0.00123"]) == 1


def test_choices_keep_canvas_own_forms_where_they_can(exported):
    one, many = Choice(["x", "y"], [1]), Choice(["x", "y", "z"], [0, 2], many=True)
    assert exported("canvas", part(one)).kind == "multiple_choice_question"
    assert exported("canvas", part(many)).kind == "multiple_answers_question"
    item = exported("canvas", part(one), part(Choice(["x", "y"], [0])))
    assert (item.kind, item.grade(["B", "A"]), item.grade(["B", "B"])) == (
        "multiple_dropdowns_question",
        1,
        0.5,
    )


def test_a_mistake_of_letter_case_alone_is_marked_by_a_person(exported):
    item = exported("canvas", part(Code("f(flag=___)", "False"), Mistake("lower", "false", "Capitalize it.")))
    assert item.kind == "essay_question"
    assert "letter case" in exported.changes[0][1]


def test_unequal_shares_are_listed(exported):
    exported("canvas", part(Integer(1), points=3), part(Integer(2)), part(Written("Why.")))
    assert ("1", "every box earns the same share, whatever its part's points") in exported.changes
    assert list(exported.pools) == ["Q001 (4 points)", "Q001c (1 point)"]


def test_text_past_the_cap_is_never_cut_silently(exported):
    exported("canvas", part(Integer(1)), solution="word " * 4000)
    assert "too long" in exported.changes[0][1]
    with pytest.raises(QuizpropError, match="Canvas takes 16,384"):
        exported("canvas", part(Integer(1)), text="word " * 4000)


def test_solutions_stay_hidden_after_an_attempt(tmp_path):
    save_key(tmp_path, [[question(part(Integer(1), points=2.5))]], title='A "<quiz>"')
    settings = read_canvas(export("exam", "canvas", root=tmp_path).path)[0]
    assert (settings["hide_results"], settings["show_correct_answers"]) == ("always", "false")
    assert (settings["title"], settings["points_possible"]) == ('A "<quiz>"', "2.5")
