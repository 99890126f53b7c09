"""Answers files, and the zips in which Moodle and Canvas hand them over."""

import html
import os
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import pytest

from quizprop import Array
from quizprop.errors import QuizpropError
from quizprop.responses import download_files
from quizprop.responses.download_names import read_label
from tests.grading.course import arranged, paper, part, question, said
from tests.grading.homework import IN_TIME, LATE, LATER_IN_TIME, Homework, answers, canvas, moodle

REAL = Path(__file__).with_name("moodle-4.5")  # written by Moodle 4.5.6, about invented people
WORKSHEET = "Paper `BBBB`\n\nName: Student 01\n\n**Answer 1a:** 120\n" + "".join(
    f"**Answer {label}:**\n" for label in ("1b", "2a", "3a", "4a")
)


@pytest.fixture
def homework(tmp_path):
    return Homework(tmp_path)


def grading_worksheet(homework, *rows):
    header = [
        "Identifier",
        "Full name",
        "Email address",
        "Status",
        "Last modified (submission)",
        "Last modified (grade)",
    ]
    lines = ([f"Participant {number}", "Any", email, "Submitted", time, "-"] for number, email, time in rows)
    return homework.sheet(*lines, name="Grades.csv", header=header)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_answers_file_is_graded_by_itself(homework, encoding):
    (file := homework.root / "AAAA-answers (1).json").write_text(answers(1, 4), encoding=encoding)
    homework.grade(file)
    assert homework.standing() == {"001": "4", "002": "absent", "003": "absent"}


def test_a_grid_is_read_cell_by_cell_and_a_gap_in_it_goes_to_review(tmp_path):
    one = paper(0)
    grids = [part(letter, letter, Array([[[0.5]], [[1.25]]], decimals=2), 1) for letter in "abc"]
    one.questions = arranged([question("data/grid", grids)])
    homework = Homework(tmp_path, [one])
    typed = {"1a": ["0,5", "5/4"], "1b": ["0.5", ""], "1c": ["", ""]}
    (script,) = homework.grade(homework.zip((moodle(1), answers(1, answers=typed)))).scripts
    assert [score.verdict for score in script.parts] == ["right", "review", "blank"]


def test_files_are_known_by_their_contents_whatever_students_call_them(homework):
    page = f'<html><meta name="quizprop-answers" content="{html.escape(answers(3, 3))}">' + "x" * 2_000_000
    graded = homework.grade(
        homework.zip(
            (moodle(1, "my homework.docx"), answers(1)),
            (moodle(1, "answers (1).json"), answers(1)),
            (moodle(1, "working.pdf"), b"%PDF-1.7"),
            (f"__MACOSX/{moodle(1, '._answers.json')}", b"\0\5"),
            (moodle(2, "BBBB.md"), WORKSHEET),
            (moodle(3, "CCCC.html"), page),
        )
    )
    assert homework.standing() == {"001": "5", "002": "2", "003": "3"}
    assert said(graded, "working.pdf", "other files are graded") and not said(graded, "MACOSX")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7", "neither an answers file"),
        (
            f'<meta name="quizprop-answers" content="{html.escape(answers(2, answers={}))}">',
            "the paper's page",
        ),
        (answers(2)[:-9], "is damaged"),
        (answers(2, answers={"1a": {"points": 9}}), "is damaged"),
        (answers(2, answers={}), "no answer typed"),
        (answers(2, paper="ZZZZ"), "not one of these papers"),
        (answers(2, name="x" * 1_000_000), "limit"),
    ],
    ids=range(7),
)
def test_a_student_whose_file_cannot_be_graded_is_provisional_until_that_is_settled(homework, content, cause):
    homework.grade(homework.zip((moodle(1), answers(1)), (moodle(2), content)))
    assert said(homework.grade(), "002", cause, "--refuse 002")
    assert homework.standing() == {"001": "5", "002": "provisional", "003": "absent"}
    (mailed := homework.root / "mailed.json").write_text(answers(2))
    assert not said(homework.grade(mailed), "--refuse")
    assert homework.standing()["002"] == "5"


@pytest.mark.parametrize("name", [moodle(2), canvas(2, 9)])
def test_a_file_for_another_paper_changes_nobodys_marks_until_it_is_accepted(homework, name):
    graded = homework.grade(
        homework.zip((moodle(1), answers(1, 3)), (name, answers(1, name="Student 01"), LATER_IN_TIME))
    )
    assert said(graded, "002", "paper AAAA", "made for 001", "--accept-paper 002")
    assert homework.standing() == {"001": "3", "002": "provisional", "003": "absent"}
    homework.grade(accept_paper=["002"])
    assert homework.standing() == {"001": "3", "002": "5", "003": "absent"}


def test_a_stranger_cannot_hand_in_for_a_student_but_the_worksheet_can_say_who_they_are(homework):
    download = homework.zip(("สมชาย ใจดี_8_assignsubmission_file/a.json", answers(1)))
    assert said(homework.grade(download), "001", "สมชาย ใจดี", "not known to be them")
    assert homework.standing()["001"] == "provisional"
    homework.grade(
        download, grading_worksheet(homework, (8, "s1@example.com", "Monday, 1 February 2027, 8:00 PM"))
    )
    assert homework.standing()["001"] == "5"


@pytest.fixture
def twins(tmp_path):
    papers = [paper(0), paper(1)]
    papers[0].name = papers[1].name = "Sam Twin"
    return Homework(tmp_path, papers)


def twin(number):
    return f"Sam Twin_{number}_assignsubmission_file/a.json"


def test_namesakes_wait_for_the_worksheet_which_is_then_remembered(twins):
    download = twins.zip((twin(1), answers(1)), (twin(2), answers(2, 3)))
    assert said(twins.grade(download), "another student of that name", "grading worksheet")
    assert twins.standing() == {"001": "provisional", "002": "provisional"}
    time = "Monday, 1 February 2027, 8:00 PM"
    twins.grade(download, grading_worksheet(twins, (1, "s1@example.com", time), (2, "s2@example.com", time)))
    twins.grade(download)
    assert twins.standing() == {"001": "5", "002": "3"}


def test_namesakes_who_swapped_papers_stay_held(twins):
    download, time = twins.zip((twin(1), answers(2)), (twin(2), answers(1, 3))), "1 February 2027, 8:00 PM"
    twins.grade(download, grading_worksheet(twins, (1, "s1@example.com", time), (2, "s2@example.com", time)))
    assert said(twins.grade(download), "001", "made for 002")
    assert twins.standing() == {"001": "provisional", "002": "provisional"}


def test_a_file_from_one_of_two_namesakes_leaves_neither_absent(twins):
    twins.grade(twins.zip((twin(2), answers(1))))
    assert twins.standing() == {"001": "provisional", "002": "provisional"}


def test_a_mailed_file_cannot_fill_in_what_a_submission_left_blank(homework):
    homework.grade(homework.zip((moodle(1), answers(1, answers={"1a": "110"}))))
    (mailed := homework.root / "mailed.json").write_text(answers(1))
    graded = homework.grade(mailed)
    assert said(graded, "Conflict in 1b") and said(graded, "mailed.json", "deadline is not checked")
    assert homework.standing()["001"] == "provisional"


def test_a_student_who_is_graded_after_the_others_is_named(homework):
    homework.grade(homework.zip((moodle(1), answers(1)), (moodle(2), answers(2), LATE)))
    homework.set_deadline("2027-02-03T23:59:00+07:00")
    assert said(homework.grade(), "Graded for the first time: 002")


def test_refusing_what_was_accepted_needs_the_acceptance_undone(homework):
    homework.grade(homework.zip((moodle(1), answers(1)), (moodle(2), answers(2), LATE)))
    (accepted,) = homework.grade(accept_late=["002"]).decisions
    with pytest.raises(QuizpropError, match=f"--undo {accepted.id}"):
        homework.grade(refuse=["002"])
    homework.grade(refuse=["002"], undo=[accepted.id])
    assert homework.standing()["002"] == "absent"


def test_without_a_roster_the_platform_names_the_students(tmp_path):
    homework = Homework(tmp_path, [paper(number, named=False) for number in range(2)])
    homework.grade(homework.zip((moodle(1), answers(1, name="Student 02")), (moodle(2), answers(1, 3))))
    assert homework.standing() == {"Student 01": "5", "Student 02": "3"}


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_nothing_that_a_student_hands_in_gives_points_or_speaks_for_another(homework, is_unpacked):
    log = (
        '{"type":"override","paper":"AAAA","student":"001","part":"1b","answer":"7","points":"1","format":1}'
    )
    download = homework.zip(
        (moodle(1), answers(1, 3).replace('"4a": ""', '"4a": "#3"')),
        (moodle(1, "decisions.jsonl"), log),
        (moodle(1, "marks.csv"), "student,1a,4a\n002,120,#3\n"),
        (moodle(1, moodle(3)), answers(3)),
    )
    if is_unpacked:
        ZipFile(download).extractall(download := homework.root / "unpacked")
    graded = homework.grade(download)
    assert [(script.id.student, script.total) for script in graded.scripts] == [("001", 3)]
    assert not graded.decisions


def test_an_unpacked_download_has_its_times_only_if_unpacking_kept_them(homework):
    folder = homework.root / "unpacked"
    ZipFile(homework.zip((moodle(1), answers(1)), (moodle(2), answers(2)))).extractall(folder)
    assert said(homework.grade(folder), "the deadline is not checked")
    for student, time in (1, IN_TIME), (2, LATE):
        os.utime(folder / moodle(student), (datetime(*time).timestamp(),) * 2)
    homework.grade(folder)
    assert homework.standing() == {"001": "5", "002": "provisional", "003": "absent"}


def test_moodles_latest_file_before_the_deadline_counts(homework):
    files = [(moodle(1, "a.json"), answers(1, 3)), (moodle(1, "a (1).json"), answers(1, 4), LATER_IN_TIME)]
    graded = homework.grade(homework.zip(*files, (moodle(1, "a (2).json"), answers(1), LATE)))
    assert homework.standing()["001"] == "4"
    assert said(graded, "001", "late, at 2027-02-02 00:00+07:00") and said(graded, "deadline's zone")


def test_files_that_were_uploaded_together_conflict(homework):
    graded = homework.grade(homework.zip((moodle(1), answers(1, 4)), (moodle(1, "a (1).json"), answers(1))))
    assert said(graded, "Conflict in 2a") and homework.standing()["001"] == "provisional"


@pytest.mark.parametrize("second_name", ["submissions.zip", "submissions (1).zip"])
@pytest.mark.parametrize("names", [(moodle(1), moodle(1)), (canvas(1, 50), canvas(1, 60, late=True))])
def test_a_late_file_that_took_the_place_of_one_in_time_does_not_remove_it(homework, names, second_name):
    homework.grade(homework.zip((names[0], answers(1, 3))))
    for _ in range(2):
        assert said(
            homework.grade(homework.zip((names[1], answers(1), LATE), name=second_name)), "--accept-late 001"
        )
        assert homework.standing()["001"] == "3"
    homework.grade(accept_late=["001"])
    assert homework.standing()["001"] == "5"


def test_canvas_says_who_is_late_and_its_entries_times_do_not(homework):
    files = [(canvas(1, 5, "LATE_1_2_x.json"), answers(1), LATE), (canvas(2, 6, late=True), answers(2))]
    homework.grade(homework.zip(*files))
    assert homework.standing() == {"001": "5", "002": "provisional", "003": "absent"}
    homework.grade(homework.zip((canvas(2, 6), answers(2)), name="extended in canvas.zip"))
    assert homework.standing()["002"] == "5"


def test_the_worksheets_clock_overrules_the_sites_and_is_remembered(homework):
    download = homework.zip((moodle(1), answers(1)))
    homework.grade(download)
    homework.grade(download, grading_worksheet(homework, (71, "", "Tuesday, 2 February 2027, 3:00 AM")))
    assert homework.standing()["001"] == "provisional"
    assert said(homework.grade(download), "late, at 2027-02-02 03:00")


def test_a_file_with_no_answers_that_took_the_place_of_one_with_answers_is_listed(homework):
    other = moodle(2), answers(2)
    homework.grade(homework.zip(other, (moodle(1), answers(1))))
    graded = homework.grade(homework.zip(other, (moodle(1, "better.pdf"), b"%PDF", LATER_IN_TIME)))
    assert said(graded, "better.pdf", "Their other answers count") and homework.standing()["001"] == "5"


@pytest.mark.parametrize("name", [moodle(2, "answers.md"), "answers.json", "mailed/answers-2.json"])
def test_a_students_file_beside_the_key_is_not_taken_for_one_of_the_results(homework, name):
    (file := homework.folder / name).parent.mkdir(exist_ok=True)
    file.write_text(answers(2))
    homework.grade(homework.folder)
    assert homework.standing()["002"] == "5"


def test_a_zip_that_the_teacher_made_of_mailed_files_is_read(homework):
    homework.grade(
        homework.zip(("mail/a.json", answers(1, name="Student 03")), ("mail/b.json", answers(2, 4), LATE))
    )
    assert homework.standing() == {"001": "5", "002": "4", "003": "absent"}


def test_a_sheet_with_bracketed_headings_is_not_taken_for_moodles_worksheet(homework):
    header = ["name", "Q1 (a)", "Q1 (b)", "2a", "3a", "4a"]
    homework.grade(homework.sheet(["Student 01", "110", "440", "/", "/", "/"], header=header))
    assert homework.standing()["001"] == "3"


def test_a_zip_is_found_in_a_folder_and_can_be_forgotten(homework):
    (folder := homework.root / "inbox").mkdir()
    download = homework.zip((moodle(1), answers(1)), name="inbox/a.zip")
    homework.zip((moodle(2, "feedback.pdf"), b"%PDF"), name="inbox/feedback.zip")
    assert not homework.grade(folder).unreadable
    assert homework.standing() == {"001": "5", "002": "absent", "003": "absent"}
    homework.grade(forget=[str(download)])
    assert homework.standing()["001"] == "absent"


def test_no_entry_reaches_the_disk_and_a_download_past_its_limits_is_refused(homework, monkeypatch):
    download = homework.zip((moodle(1, "../../../escaped.json"), answers(1)), (moodle(2), "0" * 5_000_000))
    homework.grade(download)
    assert not list(homework.root.parent.parent.glob("escaped.json")) + list(
        homework.root.rglob("escaped.json")
    )
    assert homework.standing()["001"] == "5"
    for limit in ("MAX_MEGABYTES", "MAX_FILES"):
        monkeypatch.setattr(download_files, limit, 1)
        with pytest.raises(QuizpropError, match=r"more than 1 .* the limit for one download"):
            homework.grade(download)


def test_a_zip_that_was_cut_short_is_refused(homework):
    download = homework.zip((moodle(1), answers(1)))
    download.write_bytes(download.read_bytes()[:-30])
    with pytest.raises(QuizpropError, match="Download it again"):
        homework.grade(download)


def test_a_teachers_sheet_is_not_taken_for_a_file_from_canvas(homework):
    homework.grade(homework.sheet(["001", "110", "440", "/", "/", "/"], name="group_2027_11_final.csv"))
    assert homework.standing()["001"] == "3"


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("doejane_LATE_12_345_a_6_7_b.json", ("Canvas", "12", "doejane", 345, True)),
        ("doejane_12_345_x_9_assignsubmission_file_a.json", ("Canvas", "12", "doejane", 345, False)),
        ("van_doejane_12_text.html", ("Canvas", "12", "van_doejane", 0, False)),
        ("LATE_anon_x7Qa_345_a.json", ("Canvas", "anon_x7Qa", "", 345, True)),
        ("ใจดีสมชาย_12_345_a.json", ("Canvas", "12", "ใจดีสมชาย", 345, False)),
        ("Jane Doe_12_assignsubmission_file_/doejane_1_2_a.json", ("Moodle", "12", "Jane Doe", 0, False)),
    ],
)
def test_only_the_platforms_part_of_a_name_is_read(name, label):
    found = read_label(name.split("/"))
    assert (*found.sender[:3], found.upload, found.late) == label


@pytest.mark.parametrize("name", ["submissions.zip", "submissions-flat.zip"])
def test_what_a_real_moodle_wrote_is_read(tmp_path, name):
    ada = paper(0)
    ada.name, ada.aliases = "Another Spelling", {"email": "s1@example.com"}
    homework = Homework(tmp_path, [ada])
    with ZipFile(REAL / name) as real:
        (entry,) = (one for one in real.infolist() if one.filename.startswith("Ada"))
    download = homework.zip((entry.filename, answers(1), entry.date_time))
    homework.set_deadline("2027-01-01T00:00:00+07:00")
    assert said(homework.grade(download, REAL / "worksheet.csv"), "001: handed in late, at 2027-01-05 05:05")
