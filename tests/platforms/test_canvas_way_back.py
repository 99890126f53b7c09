"""Grading Canvas's Student Analysis."""

from pathlib import Path

import pytest

from quizprop import Choice, Code, Formula, Integer, Number, QuizpropError, Written, export, grade
from quizprop.papers.key import encode_key
from tests.platforms.canvas_reader import read_canvas
from tests.platforms.conftest import part, question, save_key
from tests.platforms.student import analysis, on_canvas, save_csv
from tests.platforms.test_way_back import paper, scores

CASES = Path(__file__).with_name("cases")


class Course:
    def __init__(self, root, questions=paper, aliases=lambda n: {"canvas_id": f"10{n}"}, id="00900{}"):
        def fields(n):
            return {"student": id.format(n), "name": f"Name {n}", "aliases": aliases(n)} if id else {}

        self.root = root
        self.key = save_key(root, [(questions(10 * n), fields(n)) for n in (1, 2, 3)])
        self.pools = list(read_canvas(export("exam", "canvas", root=root).path)[1].values())

    def attempt(self, number, variants=(1, 2, 0), typed=None):
        """`typed` replaces boxes, by (question, box)."""
        drawn = [pool[variant] for pool, variant in zip(self.pools, variants, strict=False)]
        answered = [(one, on_canvas(self.key, one)) for one in drawn]
        for (slot, box), text in (typed or {}).items():
            answered[slot][1][box] = text
        return number, answered

    def grade(self, *attempts, rows=None):
        return grade("exam", save_csv(self.root / "analysis.csv", rows or analysis(attempts)), root=self.root)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_a_right_answer_that_canvas_refuses_earns_its_marks(course):
    attempt = course.attempt(1, typed={(0, 0): "8e1", (0, 1): "80/2", (1, 0): "z + z"})
    assert all(item.grade(responses) < 1 for item, responses in attempt[1])
    (script, *_) = course.grade(attempt).scripts
    assert (script.id.student, script.total) == ("009001", script.out_of)


def test_each_student_is_marked_on_their_own_variants_with_follow_through(course):
    graded = course.grade(course.attempt(1, typed={(0, 0): "24", (0, 1): "12,0"}), course.attempt(2, (0, 1)))
    marks = scores(graded)
    assert (marks["1a"].paper, marks["1a"].mistake, marks["1b"].carried) == ("P1QX", "added", True)
    assert {(s.paper, s.verdict) for s in graded.scripts[1].parts} == {("P0QX", "right"), ("P1QX", "right")}


def test_a_question_left_blank_scores_zero_on_its_variant(course):
    marks = scores(course.grade(course.attempt(1, typed={(1, 0): "", (1, 1): ""})))
    assert [(marks[id].paper, marks[id].points) for id in ("2a", "2b")] == [("P2QX", 0)] * 2


def test_code_that_the_report_may_have_cut_goes_to_review(tmp_path):
    course = Course(tmp_path, lambda a: [question(part(Code("y = ___", "a < b", {"a": (4,), "b": (4,)})))])
    (mark,) = scores(course.grade(course.attempt(1, typed={(0, 0): "a<b"}))).values()
    assert (mark.verdict, mark.answer) == ("review", "a")


@pytest.mark.parametrize("text", ["Given.", "Of $10^{3}$ and $10^{6}$ examples."])
def test_a_small_number_is_scaled_back_even_where_another_variant_needed_it(tmp_path, text):
    course = Course(tmp_path, lambda a: [question(part(Number(0.0000123 if a == 10 else 0.5)), text=text)])
    graded = course.grade(
        course.attempt(1, [0]), course.attempt(2, [1]), course.attempt(3, [1], {(0, 0): "0.5"})
    )
    assert [script.total for script in graded.scripts] == [1, 1, 0]


def test_an_unset_drop_down_never_shifts_the_others(tmp_path):
    course = Course(tmp_path, lambda a: [question(*(part(Choice(["x", "y"], [n])) for n in (0, 1, 0)))])
    marks = scores(course.grade(course.attempt(1, typed={(0, 0): ""})))
    assert [mark.verdict for mark in marks.values()] == ["review"] * 3


def test_ticked_options_with_commas_and_letters_are_read(tmp_path):
    course = Course(
        tmp_path, lambda a: [question(part(Choice(["f(A,B) or C)", "y", "1,5"], [0, 2], many=True)))]
    )
    assert scores(course.grade(course.attempt(1)))["1a"].answer == "A, C"


def test_a_letter_is_not_read_as_another_option_after_the_key_is_corrected(course):
    rows = analysis([course.attempt(1)])
    slope = course.key.papers[1].questions[0].parts[3]
    slope.rule, slope.answer = Formula("21 * s", {"s": (0, 1)}), "21 * s"
    (course.root / "answer_keys/exam/key.json").write_bytes(encode_key(course.key))
    assert scores(course.grade(rows=rows))["1d"].verdict == "review"


def test_an_essay_goes_to_review_and_does_not_choose_the_variant(tmp_path):
    course = Course(tmp_path, lambda a: [question(part(Integer(a)), part(Written("Since.")))])
    number, answered = course.attempt(1, (1, 0), {(1, 0): "Well, because."})
    marks = scores(course.grade((number, answered[::-1])))
    assert (marks["1a"].verdict, marks["1b"].verdict, marks["1b"].answer) == (
        "right",
        "review",
        "Well, because.",
    )


def without(rows, *headings):
    return [[cell for cell, name in zip(row, rows[0], strict=True) if name not in headings] for row in rows]


def test_a_report_without_sis_ids_is_matched_by_canvas_id(course):
    rows = without(analysis([course.attempt(2)]), "sis_id", "section_sis_id")
    rows[1][0] = "Name Two"
    assert [script.student for script in course.grade(rows=rows).read] == ["009002"]


def test_canvass_own_number_is_never_taken_for_a_students_id(tmp_path):
    course = Course(tmp_path, aliases=lambda n: {}, id="10{}")
    rows = without(analysis([course.attempt(2)]), "sis_id", "section_sis_id")
    rows[1][1] = "103"
    assert [script.student for script in course.grade(rows=rows).read] == ["102"]


def test_translated_headings_are_read(tmp_path):
    course = Course(tmp_path, aliases=lambda n: {})
    rows = analysis([course.attempt(2), course.attempt(3)])
    rows[0][:8] = ["nimi", "tunnus", "sis", "osa", "osan_tunnus", "osan_sis", "palautettu", "yritys"]
    rows[0][-3:] = ["oikein", "väärin", "pisteet"]
    assert [script.student for script in course.grade(rows=rows).read] == ["009002", "009003"]


def test_an_exam_without_a_roster_takes_its_students_from_the_report(tmp_path):
    course = Course(tmp_path, id="")
    (script,) = course.grade(course.attempt(2)).scripts
    assert (script.id.student, script.name, script.total) == ("009002", "Name 2", script.out_of)


def test_several_attempts_and_a_row_cut_short_are_reported(course):
    rows = analysis([course.attempt(1), course.attempt(1, (0, 0)), course.attempt(2), course.attempt(3)])
    graded = course.grade(rows=[*rows[:-1], rows[-1][:9]])
    assert [script.student for script in graded.read] == ["009002"]
    assert "cut short" in graded.problems[0] and "009001 finished 2 attempts" in graded.problems[1]


@pytest.mark.parametrize(
    ("file", "cause"), [("classic", "starts with a tag"), ("new-quizzes", "from Canvas's New Quizzes")]
)
def test_reports_that_cannot_be_graded_say_why(course, file, cause):
    with pytest.raises(QuizpropError, match=cause):
        grade("exam", CASES / f"canvas-student-analysis-{file}.csv", root=course.root)
