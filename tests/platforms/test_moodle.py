import re

import pytest

from quizprop import (
    Array,
    Choice,
    Code,
    Formula,
    Integer,
    Number,
    Order,
    QuizpropError,
    Shape,
    Written,
    export,
)
from quizprop.course.folders import Folders
from quizprop.papers.key import load_key
from quizprop.platforms.moodle import moodle_xml
from quizprop.platforms.moodle_bank import question_bank
from quizprop.questions.figures import Column, Diagram
from quizprop.questions.question import Mistake
from tests.course import run
from tests.platforms.conftest import part, question, save_key
from tests.platforms.moodle_reader import read_moodle


@pytest.mark.parametrize(
    ("rule", "answers"),
    [
        (
            Number(0.693147),
            ["0.693", "0.694", "0.692", "0.695", "0.69", "0.7", "0.69314718", "6.93e-1", "-0.693"],
        ),
        (Number(0.25), ["0.25", "0.251", "0.249", "0.2509"]),
        (Number(0.99996), ["1", "1.00", "0.999", "1.01"]),
        (Number(0.0), ["0", "0.0", "0.001"]),
        (Number(-1.6049e-19), ["-1.60e-19", "-1.61e-19", "-1.62e-19", "0"]),
        (Number(6.0221e23), ["6.02e23", "6.03e+23", "6.04e23", "6e23"]),
        (Number(69.31, decimals=1, unit="%"), ["69.3", "69.3%", "69", "69.5"]),
        (Integer(13002), ["13002", "13,002", "13 002", "13003", "13"]),
    ],
)
def test_a_number_earns_what_our_own_rule_gives(exported, rule, answers):
    cloze = exported("moodle", part(rule))
    assert [cloze.grade([text]) for text in answers] == [rule.mark(text).credit for text in answers]


def test_a_mistake_gets_its_feedback_and_credit(exported):
    said = r"Use $\frac{1}{2}$ ~ not #2 & `a<b` \}"
    (blank,) = exported("moodle", part(Number(0.5), Mistake("twice", "2.00", said, 2.0, credit=0.25))).blanks
    matched = blank.match("2")
    assert matched.fraction == 0.25
    assert matched.feedback == r"Use \(\frac{1}{2}\) &#126; not #2 &amp; <code>a&lt;b</code> }"


def test_points_that_are_not_whole_keep_their_proportions(exported):
    cloze = exported("moodle", part(Integer(1), points=0.25), part(Array([1, 2, 3]), points=1.25))
    assert cloze.grade(["1", "0", "0", "0"]) == pytest.approx(0.25 / 1.5)
    assert cloze.grade(["0", "1", "0", "0"]) == pytest.approx(1.25 / 3 / 1.5)
    assert next(iter(exported.pools)).endswith("/Q001 (1.5 points)")


def test_weights_fit_moodles_marks(exported):
    parts = [part(Array(list(range(size))), points=0.37) for size in (7, 11, 13, 17)]
    assert sum(blank.weight for blank in exported("moodle", *parts).blanks) < 11_000


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        (
            Shape((None, 784)),
            ["(None, 784)", "(none,784)", "[None, 784]", "None, 784"],
            ["(784,)", "(1, 784)"],
        ),
        (Shape((8,)), ["(8,)", "(8)", "8"], ["(8, 1)"]),
        (Array([0, 1, 0], whole=True), ["0, 1, 0", "[0,1,0]", "0 1 0"], ["0, 0, 0"]),
        (Order(["x", "y", "z"], [2, 0, 1]), ["C, A, B", "cab", "C,A,B"], ["C, B, A"]),
        (Code("y = ___", "a * b", {"a": 2.0, "b": 3.0}), ["a * b", "a*b", "b * a"], ["a + b", "A * B"]),
        (Code("y = ___", "{'k': '#<&'}"), ["{'k': '#<&'}", '{"k": "#<&"}'], ["{'k': ''}"]),
    ],
)
def test_text_boxes_are_all_or_nothing(exported, rule, right, wrong):
    cloze = exported("moodle", part(rule))
    assert [cloze.grade([text]) for text in right + wrong] == [1] * len(right) + [0] * len(wrong)


def test_ticking_everything_earns_nothing(exported):
    cloze = exported("moodle", part(Choice(["=a", "%50%b", "c}", "d~"], [0, 1], many=True)))
    assert cloze.blanks[0].options == ["A) =a", "B) %50%b", "C) c}", "D) d~"]
    assert [cloze.grade([ticks]) for ticks in ([0, 1], [0], [0, 1, 2], [0, 1, 2, 3])] == [1, 0.5, 0.5, 0]


def test_options_that_a_blank_cannot_hold_are_lettered_above_it(exported):
    cloze = exported("moodle", part(Choice(["$a<b$", "```\nx\n```"], [1])))
    assert cloze.blanks[0].options == ["A)", "B)"]
    assert r"<b>A.</b> \(a&lt;b\)" in cloze.visible


@pytest.mark.parametrize("key", ["s * (1 - s)", "s", "-exp(-s)", "2 * lambda * s"])
def test_a_formula_has_one_right_option_among_four(exported, key):
    rule = Formula(key, {"s": (0.1, 0.9), "lambda": (1, 2)})
    (blank,) = exported("moodle", part(rule)).blanks
    assert len(set(blank.options)) == 4
    assert [one.answer for one in blank.alternatives if one.fraction] == [rf"\({rule.latex}\)"]
    assert exported.changes == [("1a", "a formula becomes multiple choice")]


def test_no_wrong_option_of_an_open_array_meets_its_condition(exported):
    rule = Array([1.0, 2.0, -0.5], decimals=1, accept="sum(w) > 0", accept_name="w")
    (blank,) = exported("moodle", part(rule)).blanks
    assert len(blank.options) > 1
    assert [rule.mark(text).credit for text in blank.options] == [one.fraction for one in blank.alternatives]


def test_neither_position_nor_width_tells_the_answer(tmp_path):
    def variant(value):
        rules = Formula("s * (1 - s)", {"s": (0.1, 0.9)}), Integer(value), Number(1 / value), Shape((value,))
        return [question(*map(part, rules))]

    save_key(tmp_path, [variant(value) for value in (2, 3, 70, 400, 5000, 123456) * 4])
    (pool,) = read_moodle(export("exam", "moodle", root=tmp_path).path).values()
    assert len({tuple(blank.width for blank in cloze.blanks[1:]) for cloze in pool}) == 1
    assert len({[one.fraction for one in cloze.blanks[0].alternatives].index(1) for cloze in pool}) == 4


def test_a_code_box_is_as_wide_as_its_own_answers_need(exported):
    keys = "3", "500", "{'a key that is rather long': 'and its value'}"
    cloze = exported("moodle", *(part(Code("y = ___", key)) for key in keys))
    assert [blank.width for blank in cloze.blanks] == [12, 12, 48]


def test_a_code_box_has_room_for_a_named_mistake_but_not_for_every_spelling(exported):
    loss = Code("model.compile(loss=___)", "'mse'")
    mistake = Mistake("other", "'binary_crossentropy'", "No.")
    cloze = exported("moodle", part(loss), part(loss, mistake))
    assert cloze.blanks[0].width > 24
    assert re.findall(r"max-width:(\d+)ch", cloze.html) == ["15", "27"]


def test_what_moodle_cannot_mark_is_an_essay_with_the_question_repeated(exported):
    tilde = Code("y = x[___]", "~mask")
    parts = part(Integer(3)), part(Written("Because."), points=2), part(tilde, prompt="")
    exported("moodle", *parts, text="Shared.\n\n```python\ny = x[⟦c⟧]\n```")
    assert [title.rpartition("/")[2] for title in exported.pools] == [
        "Q001 (1 point)",
        "Q001b (2 points)",
        "Q001c (1 point)",
    ]
    essays = [pool[0] for pool in list(exported.pools.values())[1:]]
    assert all(essay.kind == "essay" and "Shared." in essay.html for essay in essays)
    assert "Because." in essays[0].feedback
    assert [label for label, _ in exported.changes] == ["1b", "1c"]


def test_text_stays_text(exported):
    text = "`{1:NM:=4}` ${#1}$ <script>x</script> `a[b[0]]>1` \x0b ทดสอบ"
    cloze = exported("moodle", part(Integer(3)), text=text)
    assert len(cloze.blanks) == 1
    assert "<script>" not in cloze.html
    assert "ทดสอบ" in cloze.html


def test_a_solutions_figure_is_not_in_the_question(exported):
    figures = {name: Diagram([Column(2), Column(size)], name) for name, size in (("given", 3), ("answer", 4))}
    shown = {"text": "![x](figure:given)", "solution": "![y](figure:answer)"}
    files = exported("moodle", part(Integer(3)), figures=figures, **shown).files
    assert len(files["questiontext"]) == len(files["generalfeedback"]) == 1
    assert files["questiontext"].keys() != files["generalfeedback"].keys()


def test_withdrawn_papers_are_left_out_and_titles_stay_one_category(tmp_path):
    papers = [([question(part(Integer(1)))], {"withdrawn": gone}) for gone in (False, True, False)]
    save_key(tmp_path, papers, title="CS 1/2 <&>")
    ((title, pool),) = read_moodle(export("exam", "moodle", root=tmp_path).path).items()
    assert title.startswith("$course$/top/CS 1//2 <&> (")
    assert [cloze.name for cloze in pool] == ["P0QX-1a", "P2QX-1a"]


def test_workers_write_the_same_file(tmp_path):
    papers = [[question(part(Number(n / 7))), question(part(Shape((n,))))] for n in range(1, 101)]
    save_key(tmp_path, papers)
    key = load_key(Folders("exam", tmp_path))
    assert export("exam", "moodle", root=tmp_path).path.read_bytes() == moodle_xml(question_bank(key))


def test_the_command_lists_changes_and_repeats_its_bytes(course):
    save_key(course, [[question(part(Integer(1)), part(Shape((2, 3))))]])
    for to, file in (("Moodle", "moodle.xml"), ("moodle", "moodle.mbz"), ("canvas", "canvas.zip")):
        assert "1b: a shape is matched" in run("export", "exam", "--to", to).output
        first = (course / "answer_keys/exam" / file).read_bytes()
        run("export", "exam", "--to", to)
        assert (course / "answer_keys/exam" / file).read_bytes() == first
    assert not (course / "out").exists()
    assert "Did you mean" in run("export", "exan", "--to", "moodle").output
    with pytest.raises(QuizpropError, match="moodle or canvas"):
        export("exam", "blackboard")
