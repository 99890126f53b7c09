"""One person has one script, and nobody has a final mark for another's."""

import pytest

from tests.grading.course import HEADER, Course, paper, said

ANSWERS = ["110", "440", "0.5", "A", "/"]
SIGNED = ["student", "name", "email", *HEADER[1:]]
NAMES = ["Ann Lee", "José Núñez", "สมชาย ใจดี"]


@pytest.fixture
def course(tmp_path):
    papers = [paper(number) for number in range(3)]
    for each, name in zip(papers, NAMES, strict=True):
        each.name = name
    return Course(tmp_path, papers)


@pytest.fixture
def quiz(tmp_path):
    return Course(tmp_path, [paper(0, named=False)])


@pytest.mark.parametrize(
    ("name", "email"),
    [
        ("José Núñez", ""),
        ("nunez, jose", "s1@example.com"),
        ("Jose Nunes", ""),
        ("สมชาย", ""),
        ("Zed Quist", ""),
        ("Ann Lee", "s2@example.com"),
    ],
)
def test_a_row_with_anothers_name_or_address_is_not_final_until_corrected(course, name, email):
    graded = course.grade(course.sheet(["001", name, email, *ANSWERS], header=SIGNED))
    assert said(graded, "001", "somebody else's", "responses.csv, row 2")
    course.grade()
    assert course.marks("status")["001"] == "provisional"
    assert course.rows("marks-moodle.csv") == []
    course.grade(course.sheet(["001", "Ann Lee", "", *ANSWERS], header=SIGNED))
    assert course.marks("status")["001"] == "final"


@pytest.mark.parametrize(
    ("name", "email"),
    [
        ("LEE, Ann", ""),
        ("Anne Lee", ""),
        ("A. Lee", ""),
        ("แอน ลี", ""),
        ("Annie", ""),
        ("Zed Quist", "s1@example.com"),
    ],
)
def test_a_student_may_write_their_name_in_many_ways(course, name, email):
    course.grade(course.sheet(["001", name, email, *ANSWERS], header=SIGNED))
    assert course.marks("status")["001"] == "final"


def test_correcting_the_id_moves_the_script(course):
    course.grade(course.sheet(["001", "José Núñez", "", *ANSWERS], header=SIGNED))
    course.grade(course.sheet(["002", "José Núñez", "", *ANSWERS], header=SIGNED))
    assert course.marks("status") == {"001": "absent", "002": "final", "003": "absent"}


@pytest.mark.parametrize("name", ["José Núñez", ""])
def test_a_wrong_id_typed_while_finishing_a_row_leaves_nothing_behind(course, name):
    for id, answers in [("002", ANSWERS[:1]), ("001", ANSWERS), ("002", ANSWERS)]:
        course.grade(course.sheet(["BBBB", id, name, "", *answers], header=["paper", *SIGNED]))
    assert course.marks("status") == {"001": "absent", "002": "final", "003": "absent"}


@pytest.mark.parametrize("row", [["AAAA", "0011", "Ann Lee"], ["", "๐๐๑", ""]])
def test_an_id_that_is_mistyped_on_its_own_paper_or_in_thai_digits_is_that_student(course, row):
    course.grade(course.sheet([*row, "", *ANSWERS], header=["paper", *SIGNED]))
    assert course.marks() == {"001": "5", "002": "", "003": ""}


def test_a_strangers_name_on_a_named_paper_is_not_final(course):
    course.grade(course.sheet(["AAAA", "Zed Quist", *ANSWERS], header=["paper", "name", *HEADER[1:]]))
    assert course.marks("status")["001"] == "provisional"


def test_without_a_roster_two_names_under_one_id_are_not_final(quiz):
    first = quiz.sheet(["7", "Ann Lee", "110", "440"], header=["student", "name", "1a", "1b"])
    rest = quiz.sheet(["7", "Zed Quist", *ANSWERS[2:]], header=["student", "name", *HEADER[3:]], name="b.csv")
    assert said(quiz.grade(first, rest), "'Ann Lee'", "'Zed Quist'")
    assert quiz.marks("status") == {"7": "provisional"}


def test_a_mistyped_id_beside_a_known_address_is_that_student(course):
    graded = course.grade(course.sheet(["0011", "", "s1@example.com", *ANSWERS], header=SIGNED))
    assert course.marks() == {"001": "5", "002": "", "003": ""}
    assert said(graded, "'0011' is not on the roster", "s1@example.com")


FULL = ["7", "Ann Lee", "ann@example.com"]


@pytest.mark.parametrize("poorer", [["", "Ann Lee", "ANN@example.com"], ["", "Lee, Ann", ""]])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("second_file", ["responses.csv", "again.csv"])
def test_a_download_with_more_columns_doubles_nobody(quiz, poorer, order, second_file):
    first, second = [poorer, FULL][::order]
    quiz.grade(quiz.sheet([*first, *ANSWERS], header=SIGNED))
    quiz.grade(override=[(first[0] or first[2] or first[1], "2a", "0")])
    quiz.grade(quiz.sheet([*second, *ANSWERS], header=SIGNED, name=second_file))
    assert quiz.marks() == {"7": "4"}
    quiz.grade()
    assert quiz.marks() == {"7": "4"}


def test_an_address_that_many_rows_share_links_nobody(quiz):
    rows = [[id, "", "office@example.com", *ANSWERS] for id in ("7", "8")]
    quiz.grade(quiz.sheet(*rows, header=SIGNED))
    assert quiz.marks() == {"7": "5", "8": "5"}
    assert "office" not in (quiz.folder / "marks-moodle.csv").read_text("utf-8")


def test_marks_follow_a_student_to_a_new_id_and_name(course):
    sheet = course.sheet(["001", "Ann Lee", "", *ANSWERS], header=SIGNED)
    course.grade(sheet, override=[("001", "4a", "2")])
    first = course.key.papers[0]
    first.student, first.former_ids, first.name, first.former_names = "900", ["001"], "Zed Quist", ["Ann Lee"]
    course.set_papers(course.key.papers)
    for files in ([], [sheet]):
        assert course.grade(*files).changes == []
        assert (course.marks(), course.marks("status")["900"]) == (
            {"900": "7", "002": "", "003": ""},
            "final",
        )


def test_a_spare_is_reported_until_it_has_its_student(course):
    course.set_papers([*course.key.papers[:2], paper(2, named=False)])
    header = ["paper", *HEADER]
    assert said(course.grade(course.sheet(["CCCC", "", *ANSWERS], header=header)), "No student", "CCCC")
    graded = course.grade(course.sheet(["CCCC", "001", *ANSWERS], header=header))
    assert (graded.changes, said(graded, "No student")) == ([], False)


def test_a_withdrawn_student_keeps_marks_but_leaves_the_gradebook_files(course):
    course.grade(course.sheet(["001", *ANSWERS], ["002", *ANSWERS]))
    course.key.papers[0].withdrawn = True
    course.set_papers(course.key.papers)
    assert said(course.grade(), "no longer on the roster: 001")
    assert course.marks()["001"] == "5"
    for name in ("marks-moodle.csv", "marks-canvas.csv"):
        text = (course.folder / name).read_text("utf-8")
        assert "002" in text
        assert "001" not in text
