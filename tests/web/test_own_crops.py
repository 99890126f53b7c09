"""A student is shown their own handwriting and never another's, in feedback and on appeal."""

import pypdfium2
import pytest

import quizprop
from quizprop.grading.entries import ScriptId
from quizprop.grading.scan_pictures import answer_picture
from quizprop.reports.feedback_files import file_name
from tests.pseudo_language import disguised, pseudo_language
from tests.web.desk_page import DeskPage, plain
from tests.web.scanned_exam import near_miss, pictures, without_corners


def feedback(sheets, script):
    """Grade, and return the number of pictures in the script's PDF, and its text."""
    first = not (sheets.folders.keys / "feedback").exists()
    quizprop.grade(sheets.name, root=sheets.root, feedback=first)
    pdf = pypdfium2.PdfDocument((sheets.folders.keys / "feedback" / file_name(script)).read_bytes())
    images = [
        one for page in pdf for one in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE], max_depth=9)
    ]
    return len(images), " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


def shown(sheets, script):
    """Count the crops that the student gets, which must be the same on appeal as in feedback."""
    desk = DeskPage(sheets.root).type(f"click {'@'.join(script)}")
    addresses = pictures(desk.appeal())
    ticket = desk.reply["link"].partition("?")[2]
    served = [
        id
        for id in sheets.layout.parts
        if desk.client.get(f"/appeal/crop?{ticket}&part={id}").status_code == 200
    ]
    assert len(addresses) == len(served) == feedback(sheets, script)[0]
    return len(served)


def test_the_crop_is_the_students_own_and_a_guess_is_not_called_their_answer(sheets):
    guess = near_miss(sheets.part(0, "1e").answer.replace(",", ""))
    sheets.scan(*sheets.sheet(0, {"1e": guess}), *sheets.sheet(1))
    assert shown(sheets, sheets.script(0)) == len(sheets.layout.parts)
    desk = DeskPage(sheets.root).type("650101")
    page, text = desk.appeal(), feedback(sheets, sheets.script(0))[1]
    assert guess not in plain(page) + text and "Read as" in text and desk.token not in page
    other = "&paper={}&student={}".format(*sheets.script(1))
    assert desk.client.get(pictures(page)[0] + other).data == answer_picture(
        sheets.scans(), sheets.script(0), "1a"
    )
    assert f"Read as {guess}" in plain(desk.type(":h", "", ":o 650101").appeal())
    with pseudo_language():
        assert all(disguised(words) in desk.appeal() for words in ("Read as", "Answer read from the scan."))


def test_a_corrected_reading_is_in_the_record(sheets):
    sheets.scan(*sheets.sheet(0))
    was = sheets.scores(0)["1a"].answer
    page = plain(DeskPage(sheets.root).type(":s", "1", ":h", "5", ":o 650101").appeal())
    assert f"Answer read from the scan. It was “{was}”, which earns 1 of 1." in page


def test_two_sheets_under_one_script_show_nothing_until_one_is_taken_off(sheets):
    own, parts = sheets.script(0), len(sheets.layout.parts)
    sheets.scan(*sheets.sheet(0))
    assert shown(sheets, own) == parts
    sheets.scan(*sheets.sheet(0, {"1e": "9"}))  # a classmate sat a photocopy
    assert shown(sheets, own) == 0
    desk = DeskPage(sheets.root).type(":h", " ")
    assert shown(sheets, own) == 0
    desk.type(":o 650101", ":p", "↓", "@650102")
    other = ScriptId(own.paper, "650102")
    assert shown(sheets, own) == shown(sheets, other) == parts
    assert sheets.scores(other)["1e"].answer == "9"
    assert answer_picture(sheets.scans(), own, "1e") != answer_picture(sheets.scans(), other, "1e")


def test_a_second_scan_that_reads_alike_vouches_for_no_plain_box(sheets):
    [page] = sheets.sheet(0)
    sheets.scan(page, page.rotate(180))
    read = [id for id, part in sheets.layout.parts.items() if part.type != "box"]
    assert shown(sheets, sheets.script(0)) == len(read)


def test_a_whole_page_is_never_shown(sheets):
    sheets.scan(without_corners(*sheets.sheet(0)))
    DeskPage(sheets.root).type(":p", "650101")
    assert shown(sheets, sheets.script(0)) == 0


def test_a_disputed_script_has_no_crops(sheets):
    sheets.scan(*sheets.sheet(0))
    desk = DeskPage(sheets.root).type("650101")
    address = pictures(desk.appeal())[0]
    feedback(sheets, sheets.script(0))
    (sheets.root / "typed.csv").write_text("student,name,1a\n650101,Student B,7\n", encoding="utf-8")
    assert sheets.grade(sheets.root / "typed.csv").scripts[0].dispute
    assert desk.client.get(address).status_code == 404
    with pytest.raises(FileNotFoundError):
        feedback(sheets, sheets.script(0))


def test_feedback_is_renewed_when_only_its_crops_change(sheets):
    [page], own = sheets.sheet(0), sheets.script(0)
    sheets.scan(page)
    feedback(sheets, own)
    path = sheets.folders.keys / "feedback" / file_name(own)
    before, marks = path.read_bytes(), sheets.rows("marks.csv")
    assert path not in sheets.grade().written
    sheets.scan(page.rotate(0.7, fillcolor=255))
    DeskPage(sheets.root).type("650101", ":p", "/")
    sheets.grade()
    assert sheets.rows("marks.csv") == marks and path.read_bytes() != before
