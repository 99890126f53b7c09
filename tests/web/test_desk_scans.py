"""Scans at the desk: reading handwriting, skimming it, and settling pages and ids."""

import io

import pytest
from PIL import Image

from examples.fill_sheets import write
from quizprop import Array
from quizprop.errors import QuizpropError
from quizprop.grading.entries import ScriptId
from quizprop.grading.loose_ends import LooseEnds
from quizprop.web.desk.arrays import from_entries
from tests.grading.course import part
from tests.scans.exam import Exam
from tests.web.desk_page import DeskPage
from tests.web.scanned_exam import near_miss, pictures, without_corners


def missed(sheets, number, *ids):
    return sheets.sheet(number, {id: near_miss(sheets.part(number, id).answer) for id in ids})


def case(sheets, number, id):
    return " ".join([id, *sheets.script(number)])


def test_doubtful_answers_come_part_by_part_and_each_key_says_what_is_there(sheets):
    sheets.scan(*missed(sheets, 2, "1e"), *missed(sheets, 1, "1e"), *missed(sheets, 0, "1e", "2c"))
    desk = DeskPage(sheets.root)
    assert "Read 25 answers" in desk.type("look").text and "Nothing waits" in desk.type(":r").text
    reading = sheets.scores(0)["1e"].answer
    assert f"the reading {reading}" in desk.type(":h").text and sheets.part(0, "1e").answer in desk.text
    order = [desk.at, *(desk.type(line).at for line in ("", " ", "12345", "/"))]
    assert order == [case(sheets, *one) for one in [(0, "1e"), (1, "1e"), (2, "1e"), (0, "2c"), (0, "3a")]]
    scores = [sheets.scores(number)["1e"] for number in range(3)]
    assert [score.answer for score in scores] == [reading, sheets.part(1, "1e").answer, "12345"]
    assert [(score.points, score.by_machine) for score in scores] == [(0, False), (1, False), (0, False)]
    assert sheets.scores(0)["2c"].verdict == "blank"

    assert desk.type("undo", "undo").at == case(sheets, 2, "1e") and sheets.scores(2)["1e"].needs_reading
    assert desk.type("redo").at == case(sheets, 0, "2c")
    assert desk.type(":o").script == sheets.script(0) and desk.at == "2c"


def test_code_and_essays_have_no_reading_to_confirm(sheets):
    sheets.scan(*sheets.sheet(0))
    desk = DeskPage(sheets.root).type(":h")
    assert "no reading" in desk.refusal("")
    desk.type(" ", "'mse'", "#0", "/", " ", " ")
    assert "Says that the mean" in desk.text and all("written" in desk.refusal(key) for key in ("", " "))
    assert "No handwriting waits" in desk.type("13: Neat").text
    scores = sheets.scores(0)
    assert [scores[id].points for id in ("3a", "3b", "3c", "3d", "3e", "4b")] == [1, 0, 0, 0, 1, 2]
    assert not sheets.grade().scripts[0].provisional


def test_an_array_is_typed_by_its_entries():
    matrix = part("a", "w", Array([[1, 2], [3, 4]]), 1)
    assert from_entries(matrix, "1 -2.5  ? .4") == "[[1, -2.5], [?, .4]]"
    assert from_entries(matrix, "[[1, 2], [3, 4]]") == ""
    with pytest.raises(QuizpropError, match="4 entries"):
        from_entries(matrix, "1 2 3")


def test_a_part_that_follows_an_unread_one_is_not_offered_for_points(sheets):
    first = near_miss(sheets.part(0, "1a").answer.replace(",", ""))
    total = int(sheets.part(0, "1e").rule.value) + int(first) - int(sheets.part(0, "1a").rule.value)
    sheets.scan(*sheets.sheet(0, {"1a": first, "1e": str(total)}))
    desk = DeskPage(sheets.root, questions=[1])
    assert sheets.scores(0)["1e"].verdict == "review" and "Nothing waits" in desk.type(":r").text
    assert "No handwriting waits" in desk.type(":h", "").text and sheets.scores(0)["1e"].carried


def test_a_desk_for_one_question_shows_and_serves_no_other(sheets):
    sheets.scan(*missed(sheets, 0, "1e", "2c"))
    desk = DeskPage(sheets.root, questions=[2]).type(":h")
    [address] = pictures(desk.reply["html"])
    assert desk.at == case(sheets, 0, "2c") and desk.client.get(address).mimetype == "image/jpeg"
    assert desk.client.get(address.replace("part=2c", "part=1e")).status_code == 404
    assert desk.type("", ":s").at == case(sheets, 0, "2a") and desk.refusal("1a")


def test_a_reading_is_not_confirmed_after_the_logs_have_changed(sheets):
    sheets.scan(*missed(sheets, 0, "1e"))
    desk = DeskPage(sheets.root).type(":h")
    sheets.scan(*sheets.sheet(1))
    assert "changed meanwhile" in desk.refusal("") and not desk.refusal("")


def test_two_scans_that_differ_are_chosen_between(sheets):
    sheets.scan(*sheets.sheet(0), *sheets.sheet(0, {"1e": "9"}))
    desk = DeskPage(sheets.root).type(":h")
    assert "more than one reading" in desk.refusal("")
    assert desk.type(":2").at == case(sheets, 0, "3a") and not sheets.scores(0)["1e"].conflict


def test_a_crop_is_pulled_out_of_the_contact_sheet_and_read_again(sheets):
    sheets.scan(*sheets.sheet(0), *sheets.sheet(1), *missed(sheets, 2, "1a"))
    desk = DeskPage(sheets.root).type(":s")
    before = pictures(desk.reply["html"])
    assert len(before) == 2 and pictures(desk.type("2").reply["html"]) == before
    assert sheets.scores(1)["1a"].needs_reading and sheets.scores(1)["1a"].points is None
    assert "put back" in desk.type("").text and sheets.scores(1)["1a"].points == 1
    assert desk.type("undo", " ").at.startswith("1b") and desk.type("2C").at.startswith("2c")
    assert "neither" in desk.refusal("99")
    again = DeskPage(sheets.root).type(":h")
    assert again.at == case(sheets, 1, "1a") and sheets.scores(1)["1a"].points is None
    assert len(pictures(again.type("5", ":s").reply["html"])) == 1 and sheets.scores(1)["1a"].answer == "5"


def test_the_contact_sheet_trims_a_comb_but_none_of_its_ink(sheets):
    [late] = sheets.sheet(1, {"1b": ""})
    write(late, sheets.layout.parts["1b"].fields[0][-3:], "777")
    sheets.scan(*sheets.sheet(0), late)
    desk = DeskPage(sheets.root).type(":s", "1b")

    def width(address):
        return Image.open(io.BytesIO(desk.client.get(address).data)).width

    shares = [width(one) / width(one.replace("trim=True", "")) for one in pictures(desk.reply["html"])]
    assert shares[0] < 0.9 and shares[1] == 1


def test_pictures_are_served_by_id_alone(sheets):
    sheets.scan(*sheets.sheet(0))
    desk = DeskPage(sheets.root).type(sheets.papers[0].id)
    addresses = pictures(desk.reply["html"]) + pictures(desk.type(":p").reply["html"])
    assert len(addresses) == len(sheets.papers[0].parts) + 2  # and its header and page
    for address in addresses[0], addresses[1], addresses[-1]:
        response = desk.client.get(address)
        assert (response.mimetype, response.headers["Cache-Control"]) == ("image/jpeg", "no-store")
        assert desk.client.get(address.replace(desk.token, "")).status_code == 403
        assert desk.client.get(address, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    Image.new("L", (9, 9)).save(sheets.folders.keys / "other.jpg")
    for asked in ("scan?digest=../other", "scan?digest=", "crop?paper=../x&part=1a", "header?paper=%00"):
        assert desk.client.get(f"/{asked}&token={desk.token}").status_code == 404


def test_a_page_without_codes_is_found_assigned_and_read_from_its_picture(sheets):
    sheets.scan(*sheets.sheet(0), without_corners(*sheets.sheet(1)))
    desk = DeskPage(sheets.root).type("look")
    assert "650102 no page scanned" in desk.text and "Pages that wait 1" in desk.text
    assert "1 page set aside" in desk.type(":p", "/", "esc").text
    desk.type("click aside")
    assert "No corner code" in desk.refusal("") and "No paper code" in desk.refusal("student")
    assert "no page 2" in desk.refusal("650102 2")
    assert "cannot read it" in desk.type("650102").text and sheets.scores(1)["1a"].needs_reading
    assert sheets.scores(1)["1a"].answer == "" and "1 of 1" in desk.type("undo").text
    assert sheets.scores(1)["1a"].verdict == "not entered"
    desk.type("redo", ":h")
    assert "/scan?" in pictures(desk.reply["html"])[0] and desk.at == case(sheets, 1, "1a")
    assert "entered from that page" in desk.type(" ", ":p").refusal("undo")
    assert sheets.scores(1)["1a"].points == 1


def test_a_page_that_waits_is_dismissed_or_counted(sheets):
    empty = dict.fromkeys(sheets.layout.parts, "")
    sheets.scan(*sheets.sheet(0, empty), *sheets.sheet(1, empty))
    desk = DeskPage(sheets.root).type("look")
    assert "Pages that wait 2" in desk.text and "No answer shows" in desk.type("↓", "").text
    assert "No page is left" in desk.type("/", "").text and not LooseEnds(sheets.scans()).unplaced
    assert [sheets.scores(number)["1a"].verdict for number in (0, 1)] == ["not entered", "blank"]
    desk.type("undo", "undo")
    assert len(LooseEnds(sheets.scans()).unplaced) == 2 and sheets.scores(1)["1a"].verdict == "not entered"


def test_undoing_a_dismissal_brings_back_what_was_typed_from_the_page(sheets):
    sheets.scan(*sheets.sheet(0))
    desk = DeskPage(sheets.root).type(":h", " ", ":o", ":p", "/")
    assert sheets.scores(0)["3a"].verdict == "not entered"
    desk.type("undo")
    sheets.scan_files()
    assert (sheets.scores(0)["1a"].points, sheets.scores(0)["3a"].points) == (1, 1)


def test_a_doubtful_id_is_confirmed_or_typed_beside_its_header(sheets):
    sheets.scan(*sheets.sheet(3, student="650101"), *sheets.sheet(4, student="999"))
    desk = DeskPage(sheets.root).type("look")
    assert "Doubtful student ids 2" in desk.text and "/header?" in pictures(desk.reply["html"])[0]
    assert "the reading 650101 Student A" in desk.type(":i").text
    desk.type("")
    assert "roster" in desk.refusal("") and "already has a script" in desk.refusal("650101")
    assert "Every scanned script" in desk.type("student c").text
    assert [script.id.student for script in sheets.grade().scripts] == ["650101", "650277"]
    assert desk.type("undo").at == sheets.papers[4].id
    assert sheets.scores(ScriptId(sheets.papers[4].id, ""))["1a"].points == 1


def test_a_missing_page_is_on_home_and_can_be_entered_as_blank(tmp_path):
    exam = Exam(tmp_path, "backprop/softmax-layer " * 4, students=["650101"], spares=0)
    first, *others = exam.sheet(0)
    exam.scan(first, *others[1:])
    desk = DeskPage(exam.root).type("look")
    assert "page 2 missing" in desk.text and ":blank" in desk.type("650101").text
    assert "missing" not in desk.type(":blank", "esc").text
    assert "not entered" not in {score.verdict for score in exam.scores(0).values()}
    assert "page 2 missing" in desk.type("650101", "undo", "esc").text
