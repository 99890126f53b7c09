"""A change of the roster is made once, and holds for every assessment."""

import pytest

import quizprop
from quizprop import QuizpropError
from tests.term.course import ROSTER, rows, write


def test_a_late_joiner_gets_no_zero_unless_the_teacher_says_so(term):
    term.hold("hw1", 4, 4, 4)
    write("roster.csv", ROSTER + "004,Di Eng,B\n")
    term.hold("hw2", 4, 4, 4, 2)
    assert term.book("hw1 %", "total")["004"] == ("not set", "50")
    assert "hw1: not set for them" in term.notes
    term.set("hw1")  # as when its key is corrected, which gives them a paper
    assert term.book("hw1 %", "total")["004"] == ("not set", "50")
    term.decide("hw1", absent=["004"])
    assert term.book("hw1 %", "total")["004"] == ("absent", "25")


def test_a_leaver_is_listed_apart_and_may_return(term):
    term.hold("hw1", 4, 2, 1)
    write("roster.csv", ROSTER.replace("002,Bo Chan,A\n", ""))
    quizprop.grade("hw1")
    assert [row["ID number"] for row in rows("hw1/marks-moodle.csv")] == ["001", "003"]
    assert term.book("total") == {"001": "100", "003": "25"}
    assert "Left, so listed apart with no total: 002." in term.notes
    write("roster.csv", ROSTER)
    assert term.book("total")["002"] == "50"


def test_a_new_id_and_name_wait_for_one_word_in_the_course_file(term):
    term.hold("hw1", 4, 2, 1)
    write("roster.csv", ROSTER.replace("001", "901").replace("Bo Chan", "Bo Okafor"))
    term.hold("hw2", 2, 4, 1)
    assert term.book("status") == {"901": "provisional", "002": "provisional", "003": "final"}
    assert "Ann Lee had the id 001 and would have 901" in term.notes
    assert any("renamed = " in problem for problem in quizprop.grade("hw1").problems)

    term.settings('renamed = ["001=901", "002"]\n')
    expected = {"901": ("Ann Lee", "75", "final"), "002": ("Bo Okafor", "75", "final")}
    assert term.book("name", "total", "status").items() >= expected.items()
    term.decide("hw1", override=[("901", "1a", "0")])
    assert [(row["student"], row["name"]) for row in rows("hw1/marks.csv")][:2] == [
        ("901", "Ann Lee"),
        ("002", "Bo Okafor"),
    ]
    assert term.book("total")["901"] == "62.5"
    assert term.set("hw1")[0].student == "901"
    assert term.book("total")["901"] == "62.5"


def test_an_unchanged_email_or_one_exams_renaming_says_so_too(term):
    write("roster.csv", "id,name,email\n001,Ann Lee,a@example.com\n002,Bo Chan,\n")
    term.hold("hw1", 4, 2)
    term.hold("hw2", 2, 1)
    write("roster.csv", "id,name,email\n901,Ann Smith,a@example.com\n902,Bo Chan,\n")
    term.set("hw1", renamed=["002=902"])
    assert term.book("total", "status") == {"901": ("75", "final"), "902": ("37.5", "final")}


def test_a_student_with_a_paper_under_each_id_is_one_student(term):
    term.hold("hw1", 4, 2, 1)
    write("roster.csv", ROSTER.replace("001,Ann Lee", "901,Anna Smith"))
    term.set("hw1")
    term.settings('renamed = ["001=901"]\n')
    assert term.book("total") == {"901": "100", "002": "50", "003": "25"}


def test_a_newcomer_does_not_inherit_the_marks_of_a_namesake(term):
    term.hold("hw1", 4, 2, 1)
    write("roster.csv", ROSTER.replace("001", "901"))
    term.hold("hw2", 1, 1, 1)
    term.settings('renamed = ["901"]\n')
    assert term.book("hw1 %", "total", "status")["901"] == ("not set", "25", "final")


def test_a_renumbered_roster_settles_nobodys_total(term):
    term.hold("hw1", 4, 2, 1)
    write("roster.csv", "id,name\n001,Bo Chan\n002,Ann Lee\n003,Cy Diaz\n")
    assert list(term.book("status").values()) == ["provisional", "provisional", "final"]
    assert [row["ID number"] for row in rows("gradebook-moodle.csv")] == ["003"]


def test_scripts_on_unnamed_papers_find_their_students(term):
    write("roster.csv", "id,name,email\n001,Ann Lee,\n002,Bo Chan,b@example.com\n003,Cy Diaz,\n")
    term.sit("hw1", term.set("hw1", variants=3), {"1": 4, "B@example.com": 2, "030": 1})
    assert term.book("hw1 %") == {"001": "100", "002": "50", "003": "provisional"}
    assert "Not on the roster, so listed apart with no total: 030." in term.notes
    term.settings('renamed = ["030=003"]\n')
    assert term.book("hw1 %") == {"001": "100", "002": "50", "003": "25"}


def test_without_a_roster_the_class_is_whoever_the_keys_name(term):
    write("course.toml", "")
    term.hold("hw1", 4, 2, 1, roster="roster.csv")
    write("roster.csv", "id,name\n1,Ann Lee\n2,Bo Chan\n4,Di Eng\n")
    term.hold("hw2", 2, 2, 4, roster="roster.csv")
    totals = sorted(term.book("name", "total").values())
    assert totals == [("Ann Lee", "75"), ("Bo Chan", "50"), ("Cy Diaz", "25"), ("Di Eng", "100")]


def test_scripts_that_name_nobody_make_no_class(term):
    write("course.toml", "")
    term.sit("hw1", term.set("hw1", variants=2)[1:], {" ": 4})
    with pytest.raises(QuizpropError, match="No paper or script names a student"):
        quizprop.gradebook()


def test_the_rosters_columns_are_named_once(term):
    write("roster.csv", "Code A,Code B,Who,Lab\n9001,7001,Ann Lee,Monday\n9002,7002,Bo Chan,Friday\n")
    term.settings('roster_columns = { id = "Code B", name = "Who", section = "Lab" }\n')
    term.hold("hw1", 4, 2)
    assert term.book("section") == {"7001": "Monday", "7002": "Friday"}
