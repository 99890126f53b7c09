"""Groups, weights, and what stands in a cell where there is no plain mark."""

import os
import shutil
import time
from pathlib import Path
from unittest import mock

import pytest

import quizprop
from quizprop import QuizpropError
from quizprop.tables.read import read_tables
from tests.course import run, snapshot
from tests.term.course import ROSTER, group, rows, write


def test_without_groups_each_assessment_counts_by_its_points_and_a_quiz_does_not(term):
    term.hold("hw1", 4, 2, 0)
    term.hold("final", 1, 2, 0, points=12)
    worksheet = quizprop.quiz("activations/softmax", formats="md").key.papers[0]
    write("quiz.csv", f"student,1a\n001,{worksheet.parts[0].answer!r}\n".replace("'", '"'))
    quizprop.grade("quiz", "quiz.csv")
    assert term.book("total", "status") == {
        "001": ("43.75", "final"),  # (4 + 3) / 16
        "002": ("50", "final"),
        "003": ("0", "final"),
    }


def test_mid_term_weights_are_scaled_and_the_last_mark_is_never_dropped(term):
    term.settings(
        group("Homework", "HW1 hw2 hw3", 20, 1), group("Exams", "midterm.toml", 40), group("F", "final", 20)
    )
    term.hold("hw1", 4, 1, 0)
    term.set("hw2")
    term.hold("midterm", 2, 4, 1)
    assert term.book("total", "status", "hw2 %") == {
        "001": ("66.67", "so far", "not graded"),  # (20 × 100 + 40 × 50) / 60
        "002": ("75", "so far", "not graded"),
        "003": ("16.67", "so far", "not graded"),
    }
    for words in ("add up to 80", "Exams 50%", "hw3 has not been set", "Not graded yet, so in no total: hw2"):
        assert words in term.notes


def test_a_misspelt_name_is_pointed_out(term):
    term.settings(group("All", "hw1 midtrem", 100))
    term.hold("hw1", 4, 4, 4)
    term.hold("midterm", 1, 1, 1)
    assert set(term.book("status").values()) == {"so far"}
    assert "Did you mean 'midterm'?" in term.notes
    assert "no [[gradebook]] group names them: midterm" in term.notes


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        (group("A", "hw1", 50) + group("B", "HW1", 50), "line 7: HW1 would count twice"),
        (group("A", "hw1", 50) + group("a", "hw2", 50), "two groups"),
        (group("A", "hw1 hw2", 50, 2), "has 2 assessments, and would drop 2"),
        (group("A", "hw1 hw1-makeup", 50), "is a make-up"),
        (group("A", "hw1", 0), "weight 0"),
        (group("A", "hw1", -1), "line 5: weight"),
        (group("A", "hw1", "nan"), "line 5: weight"),
        (group("A", "../hw1", 1), "cannot be the name"),
        (group("A", "hw1", 1) + "renamed = []", r"above the first \[\[gradebook\]\]"),
        (group("A", "hw1", 1), "Nothing that counts has been graded yet: hw1"),
    ],
)
def test_faulty_groups_are_refused(term, settings, error):
    term.settings(settings)
    with pytest.raises(QuizpropError, match=error):
        quizprop.gradebook()
    assert not Path("answer_keys/gradebook.csv").exists()


def test_absent_excused_provisional_and_zero_stay_distinct(term):
    write("roster.csv", ROSTER + "004,Di Eng,B\n")
    term.hold("hw1", 4, 4, 4, 4)
    papers = term.hold("hw2", None, None, 0, 2)
    write("unsure.csv", f"paper,2a\n{papers[3].id},1 or 2\n")
    quizprop.grade("hw2", "unsure.csv")
    assert run("grade", "hw2", "--excuse", "Bo Chan", "--reason", "Ill").exit_code == 0
    assert [row["status"] for row in rows("hw2/marks.csv")] == ["absent", "excused", "final", "provisional"]
    assert term.book("hw2 %", "total", "status") == {
        "001": ("absent", "50", "final"),
        "002": ("excused", "100", "final"),
        "003": ("0", "50", "final"),
        "004": ("50 provisional", "75", "provisional"),
    }
    assert "hw2: absent, which counts as 0: 001." in term.notes
    imported = {row["ID number"]: row["Term total"] for row in rows("gradebook-moodle.csv")}
    assert imported == {"001": "50", "002": "100", "003": "50"}
    assert [row["Term total"] for row in rows("gradebook-canvas.csv")] == ["100", "50", "100", "50"]

    term.decide("hw2", undo=[rows("hw2/decisions.csv")[0]["id"]])
    assert term.book("hw2 %")["002"] == "absent"
    with pytest.raises(QuizpropError, match="'009' does not name one student"):
        term.decide("hw2", excuse=["009"])


def test_a_make_up_stands_in_on_its_own_scale(term):
    term.hold("midterm", 2, 4, None)
    write("absent.csv", "id,name\n002,Bo Chan\n003,Cy Diaz\n")
    papers = term.set("midterm", make_up=1, roster="absent.csv")
    assert term.book("midterm %") == {"001": "50", "002": "100", "003": "provisional"}

    term.sit("midterm-makeup", papers, {"002": 1, "003": 2})
    term.decide("midterm-makeup", drop=["2b"])
    assert term.book("midterm %") == {"001": "50", "002": "100 provisional", "003": "66.67"}
    assert "sat both midterm and midterm-makeup" in term.notes
    term.decide("midterm", excuse=["002"])
    assert term.book("total", "notes")["002"] == ("33.33", "midterm-makeup stands in for midterm")


def test_a_make_up_that_nobody_sat_is_settled_by_an_absence(term):
    term.hold("midterm", 2, 4, None)
    term.set("midterm", make_up=1, roster="roster.csv")
    term.decide("midterm-makeup", absent=["003"])
    assert term.book("midterm %", "status")["003"] == ("absent", "final")


def test_a_make_up_that_is_missed_counts_only_for_those_who_owed_it(term):
    term.hold("midterm", 2, None, None)
    term.decide("midterm", excuse=["002"])
    write("roster.csv", ROSTER + "004,Di Eng,B\n")
    term.sit("midterm-makeup", term.set("midterm", make_up=1, roster="roster.csv"), {"003": 4})
    assert term.book("midterm %") == {"001": "50", "002": "excused", "003": "100", "004": "absent"}
    term.decide("midterm-makeup", absent=["002"])
    assert term.book("midterm %")["002"] == "absent"


def test_a_script_with_no_name_or_a_second_script_holds_totals_back(term):
    *papers, spare, other = term.set("midterm", spares=2)
    term.sit("midterm", papers, {"001": 4, "002": 2})
    write("spares.csv", f"paper,student,1a,1b,2a,2b\n{spare.id},,1,/,/,/\n{other.id},002,1,/,/,/\n")
    quizprop.grade("midterm", "spares.csv")
    assert term.book("midterm %") == {"001": "100", "002": "50 provisional", "003": "provisional"}
    assert all(words in term.notes for words in ("several scripts", "stray script"))
    term.decide("midterm", absent=["003"])
    assert term.book("midterm %")["003"] == "absent"


def test_an_exam_that_is_mostly_not_entered_gives_no_final_zeros(term):
    term.hold("midterm", 4, None, None)
    assert list(term.book("status").values()) == ["final", "provisional", "provisional"]
    term.decide("midterm", absent=["all"])
    assert list(term.book("midterm %").values()) == ["100", "absent", "absent"]


def test_homework_is_not_missed_before_its_deadline(term):
    term.hold("hw1", 2, 2, 2)
    term.hold("hw2", 4, None, None, head="homework = true\ndeadline = 2099-01-01T00:00:00Z\n")
    assert term.book("hw2 %", "total", "status")["002"] == ("not due", "50", "so far")


def test_late_homework_is_provisional_until_it_is_decided(term):
    papers = term.set("hw1", head="homework = true\ndeadline = 2024-01-10T12:00:00Z\n")
    lines = ["Timestamp,paper,1a,1b,2a,2b"]
    for paper, day in zip(papers, (9, 11, 11), strict=True):
        lines.append(
            f"2024-01-{day:02}T12:00:00Z,{paper.id}," + ",".join(f'"{p.answer}"' for p in paper.parts)
        )
    write("form.csv", "\n".join(lines))
    quizprop.grade("hw1", "form.csv")
    assert list(term.book("hw1 %").values()) == ["100", "provisional", "provisional"]
    term.decide("hw1", excuse=["003"])
    assert term.book("hw1 %")["003"] == "excused"
    term.decide("hw1", undo=[rows("hw1/decisions.csv")[0]["id"]])
    term.decide("hw1", accept_late=["002"], refuse=["003"])
    assert list(term.book("hw1 %").values()) == ["100", "100", "absent"]


def test_current_marks_are_not_worked_out_again_even_in_a_copy(term, tmp_path_factory):
    term.hold("hw1", 4, 2, 0)
    copy = shutil.copytree(".", tmp_path_factory.mktemp("copy") / "course", copy_function=shutil.copy)
    with mock.patch("quizprop.papers.key.read_key", side_effect=AssertionError):
        assert quizprop.gradebook(root=copy).totals == {"001": 100, "002": 50, "003": 0}


def test_a_changed_key_or_log_is_graded_again(term):
    term.hold("hw1", 4, 2, 0)
    log = Path("answer_keys/hw1/decisions.jsonl")
    term.decide("hw1", override=[("003", "2a", "1")])
    assert term.book("total")["003"] == "25"
    log.write_bytes(log.read_bytes().replace(b'"points":"1"', b'"points":"0"'))
    assert term.book("total")["003"] == "0"
    assert "hw1 was graded again" in term.notes

    code = Path("templates/other/product.py")
    write(code, code.read_text(encoding="utf-8").replace("product / 2", "product / 2 + 1000"))
    term.set("hw1")
    assert term.book("total")["001"] == "75"
    assert rows("hw1/marks.csv")[0]["total"] == "3"

    write("answer_keys/hw1/.summary.json", "{")
    assert term.book("total")["001"] == "75"
    Path("answer_keys/hw1/key.json").unlink()
    with pytest.raises(QuizpropError, match=r"hw1 has marks, but .* is missing"):
        quizprop.gradebook()


def test_answers_that_were_edited_but_not_graded_are_pointed_out(term):
    term.hold("hw1", 4, 2, 0)
    term.book("total")
    assert "has changed" not in term.notes
    os.utime("hw1.csv", (time.time() + 60,) * 2)
    term.book("total")
    assert "To count that: quizprop grade hw1 hw1.csv" in term.notes


def test_files_repeat_keep_edits_and_hold_names_as_text(term):
    name = "=<script>alert(1)</script>"
    write("roster.csv", ROSTER.replace("Ann Lee", name))
    term.hold("total", 1, 2, 4)
    assert run("gradebook").exit_code == 0
    before = snapshot(Path())
    assert term.book("name", "total")["001"] == (f"'{name}", "25")
    assert snapshot(Path()) == before
    assert b"<script" not in before["answer_keys/gradebook.html"]
    sheet = read_tables(Path("answer_keys/gradebook.xlsx"))[0]
    assert sheet.rows[1].cells[:4] == ["001", name, "A", "25"]

    term.decide("total", drop=["2"])
    quizprop.gradebook()
    assert not list(Path("answer_keys").glob("*edited*"))
    write("answer_keys/gradebook.csv", "mine")
    quizprop.gradebook()
    assert Path("answer_keys/gradebook-edited-1.csv").read_text(encoding="utf-8") == "mine"


def test_a_group_that_is_left_out_of_a_total_is_named(term):
    term.settings(group("Homework", "hw1", 40), group("Exams", "midterm", 60))
    term.hold("hw1", 4, 1, 0)
    term.hold("midterm", 2, 4, 1)
    assert run("grade", "midterm", "--excuse", "001").exit_code == 0
    assert term.book("total", "status")["001"] == ("100", "final")
    assert "Nothing in Exams counts, so its weight goes to their other groups: 001." in term.notes
