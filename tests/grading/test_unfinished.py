"""A sheet that is still being filled in, by one marker or by several, gives no final mark."""

import pytest

from quizprop.grading.requests import Requests
from quizprop.jobs.grade import grade
from tests.grading.course import HEADER, paper, said

ROWS = [
    ["001", "110", "440", "0.5", "A", "#3"],
    ["002", "120", "480", "0.5", "B", "#1,5 Too vague"],
    ["003", "130", "520", "0.4", "C", "/"],
]
TOTALS = {"001": "8", "002": "6.5", "003": "4"}


def without(*cells):
    """The rows with these cells emptied, each named as `002 1a`, `002` or `1a`."""
    return [
        [
            row[0],
            *(
                "" if {row[0], part, f"{row[0]} {part}"} & set(cells) else cell
                for part, cell in zip(HEADER[1:], row[1:], strict=True)
            ),
        ]
        for row in ROWS
    ]


def unentered(graded):
    return {
        f"{s.id.student} {part.id}"
        for s in graded.scripts
        for part in s.parts
        if part.verdict == "not entered"
    }


@pytest.mark.parametrize(
    ("emptied", "open_cells"),
    [
        ([], []),
        (["002 1b"], []),
        (["001 2a"], []),
        (["003 2a"], []),  # the marker went on past it
        (["2a"], ["001 2a", "002 2a", "003 2a"]),
        (["002 2a", "003 2a"], ["002 2a", "003 2a"]),
        (["001 2a", "002 2a"], ["001 2a", "002 2a"]),
        (["003 3a", "003 4a"], ["003 3a", "003 4a"]),
        (["002 4a"], ["002 4a"]),  # the essays are on paper
    ],
)
def test_which_empty_cells_are_not_entered(course, emptied, open_cells):
    graded = course.grade(course.sheet(*without(*emptied)))
    assert unentered(graded) == set(open_cells)
    assert len(course.rows("marks-moodle.csv")) == 3 - len({cell[:3] for cell in open_cells})
    course.grade(course.sheet(*ROWS))
    assert course.marks() == TOTALS


def test_one_typed_essay_among_points_leaves_the_empty_ones_open(course):
    rows = [ROWS[0], *without("002 4a")[1:2], [*ROWS[2][:5], "2"]]
    assert unentered(course.grade(course.sheet(*rows))) == {"002 4a"}


def test_with_shuffling_a_marker_may_go_by_question_or_by_label(course):
    course.set_papers([paper(0), paper(1, order=[0, 2, 1, 3])])
    by_label = [["001", "110", "440", "", "A", "/"], ["002", "120", "480", "", "0.5", "/"]]
    assert unentered(course.grade(course.sheet(*by_label))) == {"001 2a", "002 3a"}
    by_question = [["001", "110", "440", "", "A", "/"], ["002", "120", "480", "B", "", "/"]]
    assert unentered(course.grade(course.sheet(*by_question))) == {"001 2a", "002 2a"}


def test_points_in_a_cell_follow_the_cell(course):
    path = course.sheet(*ROWS)
    graded = course.grade(path)
    assert [(decision.points, decision.reason) for decision in graded.decided] == [
        (3, ""),
        (1.5, "Too vague"),
    ]
    assert course.grade(path).decided == []
    course.grade(course.sheet([*ROWS[0][:5], "#50%"], *without("002 4a")[1:]))
    assert course.marks("4a") == {"001": "1.5", "002": "", "003": "0"}
    assert course.grade(course.sheet(ROWS[2]), forget=[path]).decisions == []


def test_an_override_outlives_a_reread_of_the_cell(course):
    course.grade(course.sheet(*ROWS), override=[("001", "4a", "1")])
    course.grade(course.sheet(ROWS[0], ["002", "1", *ROWS[1][2:]]))
    assert course.marks("4a")["001"] == "1"


@pytest.mark.parametrize(
    ("row", "why"), [(["110", "#4"], "from 0 to 3"), (["#2", "/"], "written answers only")]
)
def test_points_that_cannot_be_given_go_to_review(course, row, why):
    course.grade(course.sheet(["001", *row], header=["student", "1a", "4a"]))
    [waiting] = course.rows("review.csv")
    assert why in waiting["why"]


@pytest.mark.parametrize("stamp", ["2027/01/02 9:05:11 AM", "2.1.2027 klo 9.05.11", "2027-01-02T09:05"])
def test_students_cannot_give_themselves_points_in_a_form(course, stamp):
    rows = [[stamp, *row] for row in without("002 2a", "003 2a", "3a")]
    graded = course.grade(course.sheet(*rows, header=["タイムスタンプ", *HEADER]))
    assert graded.decisions == []
    assert {row["answer"] for row in course.rows("review.csv")} == {"#3", "#1,5 Too vague"}
    assert unentered(graded) == {"001 3a", "002 3a", "003 3a"}


@pytest.mark.parametrize(
    ("first", "second"),
    [(["002", "003"], ["001"]), (["2a", "3a", "4a"], ["1a", "1b"]), (["3a"], ["4a"]), (["003"], ["002"])],
    ids=["by student", "by question", "a column each from one start", "a row each from one start"],
)
def test_two_markers_may_save_their_halves_under_one_name(course, first, second):
    course.grade(course.sheet(*without(*first)))
    assert said(course.grade(course.sheet(*without(*second))), "another marker's copy", "--forget")
    assert course.marks() == TOTALS
    for half in (first, second):
        assert course.grade(course.sheet(*without(*half))).changes == []
    course.grade(course.sheet(*ROWS))  # the two are put together, and then corrected
    course.grade(course.sheet(*(["001", "1", *ROWS[0][2:]], *ROWS[1:])))
    assert course.marks("1a") == {"001": "0", "002": "2", "003": "2"}


def test_a_marker_corrects_their_own_half(course):
    for emptied in (["003"], ["001", "002"]):
        course.grade(course.sheet(*without(*emptied)))
    course.grade(course.sheet(["001", "1", *ROWS[0][2:]], *without("003")[1:]))
    assert course.marks() == TOTALS | {"001": "6"}


def test_answers_moved_to_their_right_column_leave_the_wrong_one(course):
    course.grade(course.sheet(*([row[0], "", row[1]] for row in ROWS)))
    graded = course.grade(course.sheet(*(row[:2] for row in ROWS)))
    assert (set(course.marks("1a").values()), set(course.marks("1b").values())) == ({"2"}, {""})
    assert not said(graded, "copy")


@pytest.mark.parametrize("name", ["final", "exam-old-1"])
def test_a_sheet_is_the_same_sheet_after_its_folder_is_renamed(course, name):
    course.grade(course.sheet(*ROWS, name="answer_keys/exam/in.csv"))
    course.folder = course.folder.rename(course.folder.with_name(name))
    for first, total in [("1", "6"), ("110", "8")]:
        path = course.sheet(["001", first, *ROWS[0][2:]], *ROWS[1:], name=f"answer_keys/{name}/in.csv")
        assert grade(name, path, root=course.root).problems == []
        assert course.marks() == TOTALS | {"001": total}


def test_a_make_up_drops_what_its_exam_drops(course):
    folder = course.folder.with_name("exam-makeup")
    folder.mkdir()
    (folder / "key.json").write_bytes((course.folder / "key.json").read_bytes())

    def maximum():
        return (folder / "marks.csv").read_text("utf-8").splitlines()[1].split(",")[4]

    course.grade(course.sheet(ROWS[1]), drop=["4a"])
    grade("exam-makeup", course.sheet(ROWS[0], name="late.csv"), root=course.root)
    assert maximum() == "5"
    [drop] = course.grade(drop=["2a"]).decided
    assert maximum() == "4"
    course.grade(undo=[drop.id])
    assert maximum() == "5"
    [inherited] = [one for one in grade("exam-makeup", root=course.root).decisions if one.source == "exam"]
    grade("exam-makeup", root=course.root, requests=Requests(undo=[inherited.id]))
    grade("exam-makeup", root=course.root)
    assert maximum() == "8"
    course.folder.rename(course.folder.with_name("renamed"))
    grade("renamed", root=course.root, requests=Requests(drop=["3a"]))
    assert maximum() == "7"
