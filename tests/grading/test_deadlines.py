"""Forms' timestamps: the latest submission in time counts, and late ones wait for the teacher."""

from datetime import datetime

import pytest

from quizprop.errors import QuizpropError
from quizprop.grading.desk_entries import clear_script
from quizprop.grading.entries import ScriptId
from quizprop.grading.register import Register
from quizprop.responses.timestamps import read_times
from tests.grading.course import Course, said
from tests.grading.homework import DEADLINE, Homework

FORM = ["Timestamp", "Email Address", "Student ID", "1a", "1b", "2a", "3a", "4a"]


@pytest.fixture
def homework(tmp_path):
    return Homework(tmp_path)


def row(time, student, points, email=None):
    n = 9 + student
    typed = [
        10 * n + 10,
        40 * n + 40 if points > 3 else 7,
        "0.500" if points > 4 else 7,
        "ABC"[student - 1],
        "/",
    ]
    return [time, email or f"s{student}@example.com", f"00{student}", *typed]


def form(course, *rows, name="form.csv"):
    return course.sheet(*rows, header=FORM, name=name)


def test_the_latest_in_time_counts_wherever_it_stands(homework):
    rows = row("1/2/2027 23:59:59", 1, 4), row("1/2/2027 9:00:00", 1, 3), row("2/2/2027 0:00:00", 1, 5)
    graded = homework.grade(form(homework, *rows))
    assert homework.standing()["001"] == "4"
    assert said(graded, "more than once", "001") and said(graded, "001: handed in late", "row 4")
    assert not said(graded, "Conflict") and not said(graded, "repeats")


def test_a_student_who_is_only_late_is_provisional_until_accepted_or_refused(homework):
    homework.grade(
        form(homework, row("2027/02/01 5:00:00 PM GMT+0", 1, 5), row("2027/02/01 4:59:00 PM GMT+0", 2, 4))
    )
    assert homework.standing() == {"001": "provisional", "002": "4", "003": "absent"}
    assert [line["ID number"] for line in homework.rows("marks-moodle.csv")] == ["002"]
    (decision,) = homework.grade(accept_late=["s1@example.com"], reason="Ill").decided
    assert homework.standing()["001"] == "5" and str(decision) == "001: late submission accepted"
    assert said(homework.grade(undo=[decision.id]), "--accept-late 001")
    assert homework.standing()["001"] == "provisional"
    assert not said(homework.grade(refuse=["001"], accept_late=["all"]), "--accept-late")
    assert homework.standing()["001"] == "absent"
    homework.grade(accept_late=["001"])
    assert homework.standing()["001"] == "5"
    with pytest.raises(QuizpropError, match="no submission for --accept-late"):
        homework.grade(accept_late=["002"])


def test_accepting_holds_for_a_new_download_but_not_for_a_later_submission(homework):
    first = row("2027-02-02 08:00:00", 1, 3)
    homework.grade(form(homework, first), accept_late=["all"])
    graded = homework.grade(form(homework, first, row("2027-02-09 08:00:00", 1, 5), name="form (1).csv"))
    assert homework.standing()["001"] == "3"
    assert said(graded, "late, at 2027-02-09") and not said(graded, "late, at 2027-02-02")


def test_an_extended_deadline_needs_no_file_again(homework):
    homework.grade(form(homework, row("2027-02-01 08:00:00", 1, 3), row("2027-02-02 08:00:00", 1, 5)))
    homework.set_deadline("2027-02-03T12:00:00+07:00")
    assert not said(homework.grade(), "late")
    assert homework.standing()["001"] == "5"


def test_a_response_edited_after_the_deadline_leaves_the_earlier_one_counting(homework):
    homework.grade(form(homework, row("2027-02-01 08:00:00", 1, 3)))
    assert said(homework.grade(form(homework, row("2027-02-02 08:00:00", 1, 5))), "late")
    assert homework.standing()["001"] == "3"


def test_the_teacher_can_still_correct_or_delete_a_row(homework):
    first, second = row("2027-02-01 08:00:00", 1, 3), row("2027-02-01 09:00:00", 1, 4)
    homework.grade(form(homework, first, second))
    homework.grade(form(homework, first, row("2027-02-01 09:00:00", 1, 5)))
    assert homework.standing()["001"] == "5"
    homework.grade(form(homework, first))
    assert homework.standing()["001"] == "3"


def test_typing_anothers_id_does_not_replace_their_submission(homework):
    homework.grade(
        form(homework, row("2027-02-01 08:00:00", 1, 5), row("2027-02-01 09:00:00", 1, 3, "x@example.com"))
    )
    assert homework.standing()["001"] == "provisional"


def test_a_time_that_a_student_types_is_not_the_forms(homework):
    header = [*FORM[:3], "When did you finish?", *FORM[3:]]
    late = row("2027-02-02 08:00:00", 1, 5)
    homework.grade(homework.sheet([*late[:3], "2027-02-01 08:00:00", *late[3:]], header=header))
    assert homework.standing()["001"] == "provisional"


def test_microsoft_forms_is_timed_by_completion_and_not_by_the_start(homework):
    header = ["ID", "開始時刻", "完了時刻", *FORM[1:]]
    homework.grade(homework.sheet([1, "2/1/27 23:00:00", *row("2/2/27 0:10:00", 1, 5)], header=header))
    assert homework.standing()["001"] == "provisional"


def test_a_timestamp_that_lost_its_format_in_a_spreadsheet_is_still_read(homework):
    assert said(homework.grade(form(homework, row("46420.375", 1, 5))), "late, at 2027-02-02 09:00")


def test_two_forms_for_different_parts_add_up(homework):
    one = homework.sheet(
        ["2027-02-01 08:00:00", "001", 110, 440], header=["Timestamp", "student", "1a", "1b"], name="a.csv"
    )
    two = homework.sheet(
        ["2027-02-01 09:00:00", "001", "0.500"], header=["Timestamp", "student", "2a"], name="b.csv"
    )
    assert homework.grade(one, two).scripts[0].total == 4


def test_a_later_submission_that_leaves_answers_out_is_reported(homework):
    again = [*row("2027-02-01 09:00:00", 1, 5)[:3], "", "", "0.500", "", ""]
    graded = homework.grade(form(homework, row("2027-02-01 08:00:00", 1, 4), again))
    assert said(graded, "001 left 1a, 1b, 3a blank")


def test_clearing_a_script_does_not_bring_an_earlier_submission_back(homework):
    homework.grade(form(homework, row("2027-02-01 08:00:00", 1, 3), row("2027-02-01 09:00:00", 1, 4)))
    records = Register(homework.folders).records
    clear_script(records, ScriptId("AAAA", "001"))
    records.save(homework.folders)
    assert not homework.grade().scripts


def test_in_an_exam_with_no_deadline_a_second_submission_is_a_conflict(tmp_path):
    exam = Course(tmp_path)
    assert said(
        exam.grade(form(exam, row("2027-02-01 08:00:00", 1, 4), row("2027-02-01 09:00:00", 1, 5))), "Conflict"
    )


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2027/02/01 12:20:05 AM GMT+5:30", "2027-02-01T00:20:05+05:30"),
        ("2027/02/01 4:20:05 午後 GMT-8", "2027-02-01T16:20:05-08:00"),
        ("2027-02-01T16:20:05.120Z", "2027-02-01T16:20:05+00:00"),
        ("1/2/2570, 16:20:05", "2027-02-01T16:20:05"),
        ("2/1/27 4:20\u202fPM", "2027-02-01T16:20:00"),
        ("01.02.2027 16.20.05", "2027-02-01T16:20:05"),
        ("Monday, February 1, 2027, 12:20 PM", "2027-02-01T12:20:00"),
        ("martes, 2 de febrero de 2027, 16:20", "2027-02-02T16:20:00"),
        ("จันทร์, 1 กุมภาพันธ์ 2027, 4:20PM", "2027-02-01T16:20:00"),
        ("2027年02月1日 星期一 16:20", "2027-02-01T16:20:00"),
        ("31/31/2027 16:20:05", None),
        ("-", None),
    ],
)
def test_times_are_read_as_platforms_write_them(text, time):
    (read,) = read_times([text], datetime.fromisoformat(DEADLINE))
    assert (read and read.isoformat()) == time


def test_one_date_that_has_only_one_reading_settles_its_column():
    times = read_times(["1/2/2027 9:00", "1/13/2027 9:00"], datetime.fromisoformat(DEADLINE))
    assert [time.month for time in times] == [1, 1]
