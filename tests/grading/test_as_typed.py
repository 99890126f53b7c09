"""What spreadsheets and editors do to ids and answers."""

import io

import openpyxl
import pytest

from quizprop import Code, Number
from quizprop.papers.key import Paper
from quizprop.render.responses_sheet import responses_sheet
from quizprop.responses.worksheet import read_worksheet
from tests.grading.course import Course, arranged, paper, part, question
from tests.grading.test_responses import answered


@pytest.mark.parametrize("on_roster", [True, False])
@pytest.mark.parametrize(("first", "second"), [("009001", "9001"), ("9001", "009001")])
def test_an_id_without_its_zeros_is_the_same_student(tmp_path, on_roster, first, second):
    only = paper(0, named=False)
    only.student = first * on_roster
    course = Course(tmp_path, [only])
    course.grade(course.sheet([first, "110"]))
    course.grade(course.sheet([second, "", "440"], name="more.csv"), override=[(second, "4a", "1")])
    assert course.marks() == {first: "4"}


def test_ids_that_differ_in_more_than_lost_zeros_stay_apart(tmp_path):
    course = Course(tmp_path, [paper(0, named=False)])
    course.grade(course.sheet(["01", "110"], ["001", "1"], ["1", "", "", "0.5"]))
    assert course.marks() == {"01": "2", "001": "0", "1": "1"}


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("**Answer 3d: 10**", "10"),
        ("**Answer 3d:10** ", "10"),
        ("**Answer 3d: x**2**", "x**2"),
        ("**Answer 3d: 1 2\n3 4**", "1 2\n3 4"),
        ("**Answer 3d: ** 10", "10"),
        ("**Answer 3d:** **10**", "10"),
        ("**Answer 3d:** x**2 + y**2", "x**2 + y**2"),
        ("Answer 3d: x**2", "x**2"),
    ],
)
def test_an_answer_is_read_wherever_the_bold_ends(line, answer):
    [sheet] = read_worksheet(f"**Name: Student 01**\n{line}\n", "sheet.md")
    assert (sheet.name, sheet.answers) == ("Student 01", {"3d": answer})


@pytest.mark.parametrize(
    ("context", "key", "cell", "verdict"),
    [
        ("model.fit(x, y, epochs=___)", "30", "30.0", "review"),
        ("Dense(___)", "30", "30,00", "review"),
        ("model.fit(x, y, epochs=___)", "30", "31.0", "wrong"),
        ("Dropout(___)", "0.5", "0.50", "right"),
        ("Dense(3, use_bias=___)", "False", "FALSE", "review"),
    ],
)
def test_code_that_a_spreadsheet_may_have_changed_is_no_silent_zero(tmp_path, context, key, cell, verdict):
    blank = question("keras/fit", [part("a", "blank", Code(context, key), 1)])
    course = Course(tmp_path, [Paper(id="AAAA", questions=arranged([blank]))])
    table = course.sheet(["s1", cell], header=["student", "1a"])
    saved, typed = course.grade(table, answered(course, "s2.md", name="s2", q1a=cell)).scripts
    assert saved.parts[0].verdict == verdict
    assert typed.parts[0].verdict == verdict.replace("review", "wrong")


def test_a_share_given_for_a_percentage_is_told_so():
    rule = Number(8.7412, digits=3, unit="%")
    assert (rule.mark("0.0874").verdict, rule.mark("8.74").verdict) == ("wrong", "right")
    assert "percentage" in rule.mark("0.0874").reason
    assert "percentage" not in rule.mark("0.5").reason + Number(8.7412).mark("0.0874").reason


def test_the_blank_sheet_shades_parts_that_a_paper_lacks():
    sheet = openpyxl.load_workbook(
        io.BytesIO(responses_sheet([paper(0), paper(1, order=[1, 0, 2, 3])]))
    ).active
    shaded = [[sheet.cell(1, c.column).value for c in sheet[y] if c.fill.patternType] for y in (2, 3)]
    assert shaded == [["2b"], ["1b"]]
