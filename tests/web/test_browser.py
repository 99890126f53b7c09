"""Practice in real Chromium."""

import pytest

from tests.course import page_texts
from tests.web.answering import keystrokes
from tests.web.conftest import running
from tests.web.sample_course import ID, LINK


@pytest.fixture
def address(student):
    with running(student.site) as served:
        yield served


def press(page, key):
    """A key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_whole_question_by_keyboard(page, student, address):
    page.goto(address + LINK)
    in_page_order = sorted(student.question.parts, key=lambda part: part.kind != "code")
    for part in in_page_order:
        assert page.evaluate("document.activeElement.name") == part.label
        if part.kind == "choice" and not part.rule.many:
            page.keyboard.press("ArrowDown" if part.answer == "B" else "Space")
            page.keyboard.press("Enter")
        elif part.kind == "choice":
            for letter in "ABC":
                if letter in part.answer:
                    page.keyboard.press("Space")
                page.keyboard.press("Tab")
        else:
            for text in keystrokes(part):
                page.keyboard.type(text)
                page.keyboard.press("Tab" if part.kind == "written" else "Enter")
    press(page, "Control+Enter")
    page.get_by_role("button", name="Got it").focus()
    press(page, "Enter")
    assert "10 / 10" in page.get_by_role("status").inner_text()
    page.reload()
    assert len(student.progress.results()) == 1
    press(page, "a")
    assert f"/q/{ID}/" in page.url and LINK not in page.url


def test_a_formula_is_echoed_and_work_survives_a_second_try(page, student, address):
    page.goto(address + LINK)
    slope, count = (page.locator(f"[name={student.label(name)}]") for name in ("slope", "triple"))
    slope.fill("1/(1+z)")
    page.locator(".echo mfrac").wait_for()
    page.locator("pre input").fill("'relu'")
    count.fill("lots")
    press(page, "Control+Enter")
    assert (slope.input_value(), page.locator("pre input").input_value()) == ("1/(1+z)", "'relu'")
    assert page.evaluate("document.activeElement.value") == "lots"
    assert not student.progress.attempt(1)


def test_from_the_topics_to_a_worksheet_of_weak_spots(page, address):
    page.goto(address)
    page.get_by_label("Own").check()
    page.get_by_label("Hard").check()
    for button in ("Start practising", "Check answers"):
        page.get_by_role("button", name=button).click()
    page.get_by_role("link", name="Progress").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Worksheet").click()
    assert "Give the matrix" in "".join(page_texts(download.value.path()))


def test_pages_fit_a_phone_and_follow_its_colours(page, student, address):
    student.submit(triple=["1"], grid=["1", "2", "3", "4"])
    page.set_viewport_size({"width": 340, "height": 700})
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    for path in ("/", "/bank", "/progress", "/attempt/1", LINK):
        page.goto(address + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
    assert all(url.startswith(address) for url in asked)
    red = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(red) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red) < 50


def test_a_matrix_has_full_height_brackets_without_a_maths_font(page, address):
    page.goto(address + LINK)
    width, height = page.locator(".matrix mtable").evaluate(
        """table => {
            table.closest("math").style.fontFamily = "sans-serif";
            return [parseFloat(getComputedStyle(table).borderLeftWidth), table.getBoundingClientRect().height];
        }"""
    )
    assert width >= 1 and height > 40
    assert not page.locator(".matrix > mo").first.is_visible()
