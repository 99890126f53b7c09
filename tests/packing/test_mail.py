"""Drafts and the mail-merge table, and which feedback may be packed."""

import email
import email.policy
from datetime import date, timedelta
from pathlib import Path

import pytest

import quizprop
from quizprop import QuizpropError, pack
from quizprop.grading.requests import Requests
from tests.packing.conftest import ROSTER, Exam, read_csv, words, write_csv
from tests.pseudo_language import english_in, pseudo_language


def drafts(packed):
    mails = [
        email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        for path in packed.folder.glob("drafts/*")
    ]
    return {mail["To"]: mail for mail in mails}


def attached(mail):
    return {part.get_filename(): part.get_payload(decode=True) for part in mail.iter_attachments()}


def test_a_draft_has_one_address_and_that_students_paper():
    roster = [
        *ROSTER[3:],
        ["1", "No Address", ""],
        ["2", "Al Fox", "home@example.com"],
        ["3", "Bo Fox", "HOME@example.com"],
        ["4", "Two Addresses", "a@example.com, s4@example.com"],
        ["5", "=1+1 Bcc: x@example.com", "five@example.com"],
    ]
    exam = Exam(roster=roster)
    packed = pack("hw1", "papers", mail=True)
    mails = drafts(packed)
    assert [one.who[0] for one in packed.left_out] == ["1", "2", "3", "4"]
    _, *rows = read_csv(packed.folder / "mail-merge.csv")
    assert len(rows) == len(mails) == 4 and rows[-1][1].startswith("'=")
    for (address, _, student, _, _, attachment), listed in zip(rows, [*roster[:3], roster[-1]], strict=True):
        mail = mails[address]
        assert [student, address] == listed[::2] and mail["Subject"] == "Sheet 1: your paper"
        assert set(mail) == {"To", "Subject", "X-Unsent", "MIME-Version", "Content-Type"}
        assert attached(mail) == {f"hw1-{exam.papers[student].id}.md": Path(attachment).read_bytes()}


def test_packing_again_leaves_no_draft_for_a_leaver_or_an_old_address():
    exam = Exam(roster=ROSTER[:3])
    pack("hw1", "papers", mail=True)
    exam.make([ROSTER[0], [*ROSTER[1][:2], "new@example.com"]])
    packed = pack("hw1", "papers", mail=True)
    assert drafts(packed).keys() == {"s1@example.com", "new@example.com"}
    assert len(list(packed.folder.glob("files/*/*"))) == 2


def test_the_courses_roster_of_today_decides_who_gets_what(course):
    (course / "course.toml").write_text('roster = "roster.csv"')
    Exam(roster=ROSTER[:3]).sit(s101=2, s102=2, s103=2)
    write_csv(
        "roster.csv", [["id", "name", "email"], ROSTER[0], [*ROSTER[1][:2], "new@example.com"], ROSTER[3]]
    )
    for what, left_out in ("papers", ["103", "104"]), ("feedback", ["103"]):
        packed = pack("hw1", what, mail=True)
        assert drafts(packed).keys() == {"s1@example.com", "new@example.com"}
        assert [one.who[:3] for one in packed.left_out] == left_out
    (course / "roster.csv").unlink()
    with pytest.raises(QuizpropError, match="roster is in order"):
        pack("hw1", "papers", mail=True)


def test_packed_feedback_is_never_stale():
    Exam(roster=ROSTER[:1]).sit(s101=1)
    packed = pack("hw1", "feedback", mail=True)
    assert "1 / 2" in words(attached(drafts(packed)["s1@example.com"])["hw1-feedback.pdf"])
    graded = quizprop.grade("hw1", requests=Requests(override=[("101", "1b", "1")]))
    assert not drafts(packed) and any("pack the feedback again" in problem for problem in graded.problems)
    packed = pack("hw1", "feedback", mail=True)
    assert "2 / 2" in words(attached(drafts(packed)["s1@example.com"])["hw1-feedback.pdf"])


def test_a_script_that_may_be_anothers_is_not_packed():
    exam = Exam(roster=ROSTER[:4], spares=1)
    code = {student: paper.id for student, paper in exam.papers.items()}
    rows = [
        [code["102"], "101", "", "1", "2"],
        [code["103"], "103", "Sam Twin", "1", "2"],
        [code[""], "104", "", "1", "2"],
    ]
    quizprop.grade("hw1", write_csv("typed.csv", [["paper", "student", "name", "1a", "1b"], *rows]))
    packed = pack("hw1", "feedback", mail=True)
    assert packed.students == ["104"]
    assert [why[:12] for _, why in packed.left_out] == ["only an id s", "the script m", "they have no"]


def test_a_make_up_does_not_go_to_an_address_that_someone_in_its_exam_shares():
    roster = [["1", "Al Fox", "home@example.com"], ["2", "Bo Fox", "home@example.com"]]
    Exam(roster=roster).make(roster[1:], make_up=1)
    with pytest.raises(QuizpropError, match="same address: 2 Bo Fox"):
        pack("hw1-makeup", "papers", mail=True)


def test_feedback_waits_for_a_make_up():
    exam = Exam(roster=ROSTER[:2])
    exam.sit(s101=2)
    exam.make(ROSTER[1:2], make_up=1)
    with pytest.raises(QuizpropError, match="hw1-makeup has no script yet from 102"):
        pack("hw1", "feedback", mail=True)
    assert pack("hw1", "feedback", mail=True, early=True).students == ["101"]
    exam.name = "hw1-makeup"
    exam.sit(s102=1)
    assert pack("hw1", "feedback", mail=True).students == ["101"]
    assert pack("hw1-makeup", "feedback", mail=True).students == ["102"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (f"homework = true\ndeadline = {date.today() + timedelta(9)}T00:00:00Z", "The deadline is"),
        ("", "5 of 6 students"),
    ],
)
def test_feedback_waits_for_the_deadline_and_for_most_of_the_class(settings, cause):
    Exam(settings=settings).sit(s101=2)
    with pytest.raises(QuizpropError, match=cause):
        pack("hw1", "feedback", mail=True)


def test_mail_is_in_the_students_language():
    Exam(roster=ROSTER[:1])
    with pseudo_language():
        [mail] = drafts(pack("hw1", "papers", mail=True)).values()
    assert english_in(f"{mail['Subject']} {mail.get_body(['plain']).get_content()}") <= {
        "Sheet",
        "Ada",
        "Example",
    }


def test_feedback_for_one_more_student_outdates_the_pack():
    exam = Exam(roster=ROSTER[:2])
    exam.sit(s101=1)
    packed = pack("hw1", "feedback", mail=True)
    exam.sit(s102=2)
    assert not drafts(packed)
