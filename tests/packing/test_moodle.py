"""The zip and the grading worksheet."""

import io
import shutil
from zipfile import ZipFile

import pytest

from quizprop import QuizpropError, pack
from quizprop.course.roster import Student
from quizprop.platforms.packing.matching import Matches
from quizprop.platforms.packing.worksheet import Worksheet, WorksheetRow
from tests.course import run, snapshot
from tests.packing.conftest import NUMBERS, ROSTER, WORKSHEET, Exam, read_csv, unzipped, words, write_csv


def test_each_participant_gets_their_own_paper_in_every_format(course):
    exam = Exam(formats="pdf,md", spares=1)
    typed_into = course / f"out/hw1/papers/{exam.papers['101'].id}.md"
    typed_into.write_text(typed_into.read_text(encoding="utf-8") + "31337", encoding="utf-8")
    packed = pack("hw1", "papers", moodle=WORKSHEET)
    files = unzipped(packed)
    assert len(files) == 6 and not packed.left_out
    for student, number in NUMBERS.items():
        code = exam.papers[student].id
        assert files[number].keys() == {f"hw1-{code}.pdf", f"hw1-{code}.md"}
        assert files[number][f"hw1-{code}.pdf"] == (course / f"out/hw1/papers/{code}.pdf").read_bytes()
        assert code in (markdown := files[number][f"hw1-{code}.md"].decode()) and "31337" not in markdown

    shutil.copy(*(f"out/hw1/papers/{exam.papers[id].id}.pdf" for id in ("104", "105")))
    packed = pack("hw1", "papers", moodle=WORKSHEET)
    assert "5" not in unzipped(packed) and [one.who for one in packed.left_out] == ["105 Sam Twin"]


def test_a_page_goes_as_it_is_and_markdown_takes_its_figures_along(course):
    exam = Exam(roster=ROSTER[:1], settings='[[questions]]\ntemplate = "backprop/forward"', formats="html,md")
    code = exam.papers["101"].id
    [files] = unzipped(pack("hw1", "papers", moodle=WORKSHEET)).values()
    assert files[f"hw1-{code}.html"] == (course / f"out/hw1/papers/{code}.html").read_bytes()
    with ZipFile(io.BytesIO(files[f"hw1-{code}-markdown.zip"])) as archive:
        markdown, figure = archive.namelist()
        assert f"({figure})" in archive.read(markdown).decode()


def test_feedback_and_scaled_grades_go_to_those_whose_totals_are_final(course):
    Exam().sit(s101=2, s102=None, s104=1, s105=0)
    rows = [[cell.strip() for cell in row] for row in read_csv(WORKSHEET)]
    rows[2][4], rows[1][-1] = "7.00", "- Well done"
    before = {path: data for path, data in snapshot(course).items() if path.startswith("out/")}
    packed = pack("hw1", "feedback", moodle=write_csv("worksheet.csv", rows))
    files = unzipped(packed)
    assert files.keys() == {"6", "4", "5"}
    for student, total in ("101", "2 / 2"), ("104", "1 / 2"), ("105", "0 / 2"):
        text = words(files[NUMBERS[student]]["hw1-feedback.pdf"])
        assert f"· {student}" in text and total in text
    for row, grade in zip(rows[1:], ["20", "", "", "10", "0", ""], strict=True):
        row[4] = grade
    assert read_csv(packed.folder / "worksheet.csv") == rows
    assert [why for _, why in packed.left_out] == ["their total is provisional", *["they have no script"] * 2]
    assert before == {path: data for path, data in snapshot(course).items() if path.startswith("out/")}


def test_the_command_says_what_to_upload_and_who_is_left_out():
    Exam().sit(s101=2, s102=1)
    said = run("pack", "hw1", "feedback", "--moodle", WORKSHEET).output
    for expected in (
        "2 students",
        "Upload grading worksheet",
        "no script: 103",
        "scaled to the assignment's 20",
    ):
        assert expected in said
    assert "one way" in run("pack", "hw1", "feedback").output


def test_the_worksheet_of_another_assessment_is_refused():
    Exam("hw1").sit(s101=2)
    Exam("hw2").sit(s101=1)
    named = shutil.copy(WORKSHEET, "Grades-DL-Sheet 1-17.csv")
    with pytest.raises(QuizpropError, match="is the worksheet of hw1"):
        pack("hw2", "feedback", moodle=named, early=True)
    pack("hw1", "feedback", moodle=named, early=True)
    with pytest.raises(QuizpropError, match="marks of hw1 were packed"):
        pack("hw2", "feedback", moodle=WORKSHEET, early=True)


def test_the_worksheet_of_another_class_is_refused():
    Exam(roster=[["7", "Kim Other", "kim@example.com"]])
    with pytest.raises(QuizpropError, match="another course"):
        pack("hw1", "papers", moodle=WORKSHEET)


def worksheet(header, *rows, **dialect):
    return Worksheet(write_csv("sheet.csv", [line.split("|") for line in (header, *rows)], **dialect))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (
            "ID|Name|Abteilung|E-Mail|Status|Bewertung|Bestwertung|Änderbar|Zuletzt",
            "Teilnehmer/in7|Al|10|a@b.c|Keine||30,00|Ja|-",
        ),
        ("A|B|C|D|E|F|G|H", "Osaleja 7|Al|a@b.c|Pole|1,5|30|Jah|-"),
        (
            "Identifier|Full name|Email address|Status|From|Due|Cut-off|Marker|Grade|Maximum grade|Last",
            "Participant 7|Al|a@b.c|No|-|-|-|Bo||30.00|-",
        ),
    ],
)
def test_columns_are_found_in_any_language(header, row):
    read = worksheet(header, row, delimiter=";")
    assert read.participants == [WorksheetRow("7", "Al", "", "a@b.c", "")] and read.maximum == 30
    assert ",10,30" in read.filled({"7": (1, 3)}).decode().replace('"', "")


@pytest.mark.parametrize(
    ("header", "rows", "cause"),
    [
        ("Identifier|Status|Grade|Maximum grade|Last", ["Participant 7|No||10|-"], "anonymously"),
        (
            "Identifier|Full name|Status|Group|Grade|Maximum grade|Last",
            ["Participant 7|Al|No|A||10|-"],
            "in groups",
        ),
        (
            "ID|Name|Status|Gruppe|Bewertung|Bestwertung|Zuletzt",
            ["Teilnehmer/in7|Al|Keine|A||10|-"],
            "in groups",
        ),
        ("A|B|C|D|E|F|G|H", ["Osaleja 7|Al|a@b.c|Pole|A||10|-"], "no Status"),
        (
            "Identifier|Full name|Status|Grade|Maximum grade|Last",
            ["Participant 7|Al|No||10|-", "Participant 7|Bo|No||10|-"],
            "repeats",
        ),
        (
            "Identifier|Full name|Status|Grade|Maximum grade|Last",
            ["Participant 7|Al|No||10|-", "Participant 8|Bo|No||20|-"],
            "maximum grade",
        ),
        ("id|name|email|section|login", ["101|Al|a@b.c|A|al"], "not a grading worksheet"),
    ],
)
def test_a_worksheet_that_could_misdirect_a_file_is_refused(header, rows, cause):
    with pytest.raises(QuizpropError, match=cause):
        worksheet(header, *rows)


def test_moodles_own_worksheets_of_other_settings():
    def of(settings):
        return Worksheet(WORKSHEET.with_stem(f"moodle-worksheet-{settings}"))

    assert of("scale").maximum is None and of("workflow").maximum
    assert {row.email for row in of("workflow").participants} == {email for *_, email in ROSTER}
    for settings, cause in ("group", "in groups"), ("blind", "anonymously"):
        with pytest.raises(QuizpropError, match=cause):
            of(settings)


def test_an_assignment_with_a_scale_gets_files_but_no_grades():
    Exam(roster=ROSTER[:1]).sit(s101=2)
    sheet = worksheet(
        "Identifier|Full name|Status|Grade|Scale|Last", "Participant 7|Ada Example|No||Fail\nPass|-"
    )
    packed = pack("hw1", "feedback", moodle=sheet.path)
    assert [path.name for path in packed.files] == ["files.zip"]
    assert any("by name alone: 101" in note for note in packed.notes)


@pytest.mark.parametrize(
    ("students", "rows", "expected"),
    [
        (["1|Al Fox|a@x"], ["Al Fox||A@X"], {"1": "0"}),
        (["007|Al Fox|"], ["A. Fox|7|a@x"], {"007": "0"}),
        (["1|Fox, Al|"], ["Al Fox||a@x"], {"1": "0"}),
        (["1|Al Fox|home@x", "2|Bo Fox|home@x"], ["Bo Fox||home@x", "Al Fox||home@x"], {"1": "1", "2": "0"}),
        (["1|Al Fox|a@x"], ["Al Fox||b@x", "Al Fox||a@x"], {"1": "1"}),
        (["1|Al Fox|", "2|Al Fox|"], ["Al Fox||a@x"], {}),
        (["1|Al Fox|"], ["Al Fox||a@x", "Al Fox||b@x"], {}),
        (["1|Al Fox|home@x", "2|Al Fox|home@x"], ["Al Fox||home@x"], {}),
        (["1|Al Fox|a@x"], ["Al Fox||b@x"], {}),
        (["1|Al Fox|"], ["Al Fox|2|a@x"], {}),
        (["1|Al Fox|a@x"], ["Kim Lee||a@x"], {}),
        (["1|Al Fox|a@x", "2|Bo Fox|b@x"], ["Bo Fox||a@x", "Al Fox||b@x"], {}),
        (["1|Al Fox|a@x", "2|Al Fox|b@x"], ["Al Fox|1|b@x"], {}),
        (["1|Al Fox|a@x"], ["Al Fox|1|b@x", "Al Fox||a@x"], {}),
    ],
)
def test_a_row_is_a_student_only_if_nothing_speaks_against_it(students, rows, expected):
    roster = [Student(id, name, {"email": email}) for id, name, email in (one.split("|") for one in students)]
    listed = [WorksheetRow(str(number), *row.split("|"), "") for number, row in enumerate(rows)]
    assert {id: row.number for id, row in Matches(listed, roster).rows.items()} == expected


def test_a_name_cannot_steer_a_file_to_another_participant():
    Exam(roster=ROSTER[:1])
    rows = read_csv(WORKSHEET)
    rows[1][1] = "../Ada_1_assignsubmission_file/Example"
    assert unzipped(pack("hw1", "papers", moodle=write_csv("worksheet.csv", rows))).keys() == {"6"}
