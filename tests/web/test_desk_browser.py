"""The desk in a real browser, by keyboard alone."""

import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import quizprop
from quizprop import Written
from quizprop.course.folders import Folders
from quizprop.jobs.mark import Desk
from quizprop.web.desk.app import desk_site, start_path
from tests.grading.course import Course, paper
from tests.web.conftest import running
from tests.web.scanned_exam import near_miss

TEN = """
parameters/dense keras/compile-fit backprop/symbolic normalization/batch-norm-forward foundations/milestones
data/broadcasting foundations/build-gate backprop/softmax-layer losses/pairing training/steps-per-epoch
"""


@contextmanager
def command(root, port=0):
    """`quizprop mark` in a process of its own, which is killed without warning."""
    arguments = ["mark", "exam", "--no-browser", "--port", str(port)]
    program = [sys.executable, "-c", "from quizprop.cli import main; main()", *arguments]
    with subprocess.Popen(program, cwd=root, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]
        finally:
            process.kill()


@contextmanager
def desk_in(page, root):
    site = desk_site(Desk(Folders("exam", root)))
    with running(site) as address:
        visit(page, address + start_path(site))
        yield


def visit(page, link):
    page.goto(link)
    page.wait_for_selector(".screen")


def saved(page):
    expect(page.locator("#saving")).to_have_text("✓ Saved", timeout=30_000)


def type_ahead(page, keys):
    """As fast as the browser takes them, without waiting for the screen."""
    page.keyboard.type(keys)
    saved(page)


@pytest.fixture
def exam(tmp_path):
    return Course(tmp_path / "desk")


def test_a_class_marked_across_a_kill_has_the_marks_that_a_sheet_gives(page, exam, tmp_path):
    with command(exam.root) as link:
        visit(page, link)
        type_ahead(page, "aaaa\n   1\n002\n110\n>")
    page.on("dialog", lambda dialog: dialog.accept())
    page.keyboard.type("0.51\n")
    expect(page.locator("#alarm")).to_contain_text(re.compile("not answering.*Not saved: “0.51”"))
    with command(exam.root, urlsplit(link).port) as new_link:
        expect(page.locator("#alarm")).to_contain_text(re.compile("was restarted.*Not saved: “0.51”"))
        assert new_link != link
        visit(page, new_link)
        expect(page.locator("#asking")).to_have_text("2a")
        type_ahead(page, "0.51\nC\n0\ndent 03\n1")
        page.keyboard.press("Enter")
        page.keyboard.press("Control+z")
        type_ahead(page, "/520\na half\n\n/:r\n#50%\n")
        expect(page.locator(".progress")).to_have_text("3 of 3 scripts entered")
    exam.grade()

    typed = Course(tmp_path / "sheet")
    rows = [["001", "110", "440", "0.500", "A", "Smooth"], ["002", "110", "440", "0.51", "C", "Rough"]]
    typed.grade(typed.sheet(*rows, ["003", "", "520", "a half", "C", "/"]))
    typed.review({"Smooth": "3", "Rough": "0", "a half": "0.5"})
    typed.grade()
    assert (exam.folder / "marks.csv").read_bytes() == (typed.folder / "marks.csv").read_bytes()
    assert exam.marks() == {"001": "8", "002": "1", "003": "2.5"}


def test_a_right_script_of_ten_questions_takes_fifteen_keystrokes(page, tmp_path):
    questions = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in TEN.split())
    (tmp_path / "exam.toml").write_text(f'title = "Ten"\nshuffle = true\n{questions}', encoding="utf-8")
    papers = quizprop.exam(tmp_path / "exam.toml", variants=2, formats="md", root=tmp_path).key.papers
    with desk_in(page, tmp_path):
        page.evaluate("window.presses = 0; addEventListener('keydown', () => presses++)")
        type_ahead(page, "".join(f"{paper.id.lower()}\n{' ' * 10}" for paper in papers))
        assert page.evaluate("presses") == 2 * 15
    scripts = quizprop.grade("exam", root=tmp_path).scripts
    assert [(script.total, script.provisional) for script in scripts] == [(papers[0].points, False)] * 2


def test_keys_typed_while_another_run_holds_the_course_wait_in_order(page, exam):
    with desk_in(page, exam.root):
        with Folders("exam", exam.root).locked():
            page.keyboard.type("AAAA\n100\n>/\n1\n")
            expect(page.locator("#saving")).to_have_text("Saving 6…")
        saved(page)
    exam.grade()
    assert list(exam.rows("marks.csv")[0].values())[-5:] == ["0", "1", "0", "1", "3"]


def test_a_refused_entry_holds_back_the_keys_behind_it(page, exam):
    with desk_in(page, exam.root):
        page.keyboard.type("AAAA\n#9 Neat\n440\n ")
        expect(page.locator("#alarm")).to_contain_text(re.compile("0 to 2.*“#9 Neat”, “440”, Space"))
        page.keyboard.press("Escape")
        expect(page.locator("#line")).to_have_value("#9 Neat")
        expect(page.locator("#dropped")).to_contain_text("“440”, Space")
        saved(page)
    assert not list(exam.folder.glob("*.jsonl"))


def test_readings_are_clicked_and_undo_and_redo_have_their_keys(page, exam):
    exam.grade(exam.sheet(["001", "100"], name="a.csv"), exam.sheet(["001", "110"], name="b.csv"))
    with desk_in(page, exam.root):
        type_ahead(page, ":r\n")
        page.locator(".readings li", has_text="b.csv").click()
        type_ahead(page, ":o 001\n")
        for keys, total in [("Control+z", 0), ("Control+y", 2), ("Control+z", 0), ("Control+Shift+Z", 2)]:
            page.keyboard.press(keys)
            expect(page.locator(".total b")).to_have_text(f"{total} / 8")


def test_a_key_held_down_confirms_one_question(page, exam):
    with desk_in(page, exam.root):
        page.keyboard.type("AAAA\n")
        for _ in range(4):
            page.keyboard.down(" ")
        saved(page)
        expect(page.locator("#asking")).to_have_text("2a")


def test_criteria_light_up_and_the_appeal_page_hides_the_token(page, exam):
    with desk_in(page, exam.root):
        page.keyboard.type("dent 01")
        expect(page.locator("#matches")).to_contain_text("AAAA")
        type_ahead(page, "\n   1")
        expect(page.locator(".met")).to_contain_text("Says smooth")
        with page.context.expect_page() as opened:
            page.keyboard.type("\n:a\n")
        appeal, token = opened.value, urlsplit(page.url).query
        expect(appeal.locator(".appeal .total")).to_have_text("8 / 8")
        assert appeal.evaluate("[opener, document.referrer, history.length, sessionStorage.length]") == [
            None,
            "",
            1,
            0,
        ]
        appeal.reload()
        expect(appeal.locator(".appeal .total")).to_have_text("8 / 8")
        assert token not in appeal.url + appeal.content()
        appeal.evaluate("() => { window.print = () => (window.printed = true) }")
        appeal.get_by_role("button", name="Print").click()
        assert appeal.evaluate("printed")
        with appeal.expect_event("close"):
            appeal.evaluate("setTimeout(() => dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'})))")
        expect(page.locator(".board h1")).to_contain_text("Student 01")


def test_criteria_are_clicked_and_comments_used_again(page, exam):
    papers = [paper(number) for number in range(3)]
    for each in papers:
        each.parts[-1].rule = Written("It is smooth.", ["One", "Two", "Three"])
    exam.set_papers(papers)
    line = page.locator("#line")
    with desk_in(page, exam.root):
        type_ahead(page, "AAAA\n   2: 2 reasons are missing ## Harsh\nBBBB\n   ")
        for criterion, text in [("Three", "3"), ("One", "13"), ("Two", "123"), ("Three", "12")]:
            page.locator(".rubric li", has_text=criterion).click()
            expect(line).to_have_value(text)
        page.keyboard.press("Tab")
        expect(line).to_have_value("12: 2 reasons are missing")
        page.locator("#enter").click()
        type_ahead(page, "CCCC\n   ")
        page.locator(".remarks li", has_text="×2").click()
        page.locator(".rubric li", has_text="One").click()
        expect(line).to_have_value("2: 2 reasons are missing")
        type_ahead(page, "\n")
    exam.grade()
    assert exam.marks("4a") == {"001": "1", "002": "2", "003": "1"}


def test_handwriting_is_read_from_the_keyboard_with_the_next_crop_loaded(page, sheets):
    array = sheets.part(0, "2a").answer
    missed = [{"1e": near_miss(sheets.part(number, "1e").answer)} for number in range(3)]
    missed[0]["2a"] = near_miss(array)
    sheets.scan(*(one for number in range(3) for one in sheets.sheet(number, missed[number])))
    loaded = "[...document.images].every((image) => image.complete && image.naturalWidth)"
    with desk_in(page, sheets.root):
        type_ahead(page, ":h\n")
        page.wait_for_function(f"() => {loaded}")
        following, asked = page.locator(".ahead img").first.get_attribute("src"), []
        page.on("request", lambda request: asked.append(request.url))
        type_ahead(page, "\n")
        expect(page.locator(".large img")).to_have_attribute("src", following)
        assert page.locator(".large img").evaluate("(image) => image.complete && image.naturalWidth")
        assert not [url for url in asked if url.endswith(following)]
        type_ahead(page, " /")
        page.keyboard.press("Control+z")
        type_ahead(page, "7\n")
        page.keyboard.press("Tab")  # selects the entry that is not the key's
        type_ahead(page, array.split()[-1].rstrip("]") + "\n")
        expect(page.locator(".last")).to_contain_text("Right")
    assert [sheets.scores(number)["1e"].verdict for number in range(3)] == ["wrong", "right", "wrong"]
    assert (sheets.scores(2)["1e"].answer, sheets.scores(0)["2a"].answer) == ("7", array)


def test_a_click_pulls_a_crop_out_of_the_contact_sheet(page, sheets):
    sheets.scan(*sheets.sheet(0), *sheets.sheet(1))
    with desk_in(page, sheets.root):
        type_ahead(page, ":s\n")
        page.locator(".cards li").nth(1).click()
        expect(page.locator(".cards li").nth(1)).to_have_class(re.compile("pulled"))
        type_ahead(page, ":h\n")
        expect(page.locator(".reading")).to_contain_text("pulled out to be read again")
        page.locator(".choice", has_text="the reading").dblclick()
        saved(page)
        expect(page.locator("#asking")).to_have_text("3a")
