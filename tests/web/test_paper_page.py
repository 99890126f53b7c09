"""A paper as a page: typed into in real Chromium, saved, and graded."""

import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import quizprop
from quizprop.answers import Array, Choice, Integer, Number, Order, Shape
from quizprop.questions.bank import Bank
from quizprop.render.browser.files import paper_html, solutions_html
from tests.pseudo_language import english_in, pseudo_language
from tests.render import every_kind
from tests.web.answering import keystrokes
from tests.web.sample_course import ID, write_course

HOSTILE = '</script><img src=x onerror="document.title=1"> & {{ 7 * 7 }}'


@pytest.fixture
def papers(course):
    write_course(course)
    Path("hw.toml").write_text(f"title = '{HOSTILE}'\nhomework = true\n[[questions]]\ntemplate = '{ID}'\n")
    return quizprop.exam("hw.toml", variants=2, formats="html", cores=1).key.papers


def address(paper):
    return Path(f"out/hw/papers/{paper.id}.html").resolve().as_uri()


def answer(page, paper):
    for part in paper.parts:
        for index, text in enumerate(keystrokes(part)):
            box = page.locator(f'[name="{part.label}"]')
            if part.kind == "choice":
                box.nth("ABC".index(text)).check()
            elif part.kind == "order":
                box.nth(index).select_option(text)
            else:
                box.nth(index).fill(HOSTILE if part.kind == "written" else text)


def save(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answers").click()
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)


def verdicts(file):
    (script,) = quizprop.grade("hw", file).scripts
    return script.name, {
        score.part.kind: score.answer or score.verdict for score in script.parts if score.verdict != "right"
    }


def test_every_kind_of_answer_survives_a_reload_and_is_graded_from_the_saved_file(page, papers):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.context.set_offline(True)
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address(papers[0]))
    page.get_by_label("Name").fill("สมชาย ใจดี")
    answer(page, papers[0])
    page.reload()
    assert page.get_by_text("Parts answered: 10 of 10").is_visible()
    assert page.get_by_role("heading", level=1).inner_text() == HOSTILE
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert set(asked) == {address(papers[0])}

    file = save(page)
    assert file.name == f"{papers[0].id}-answers.json" and file.stat().st_size < 1000
    assert file.name in page.get_by_role("status").inner_text()
    assert verdicts(file) == ("สมชาย ใจดี", {"written": HOSTILE})

    Path("saved page.html").write_text(page.content(), encoding="utf-8")
    assert verdicts("saved page.html") == ("สมชาย ใจดี", {"written": HOSTILE})

    page.goto(address(papers[1]))
    assert page.get_by_text("Parts answered: 0 of 10").is_visible()
    page.set_input_files("#file", file)
    page.get_by_text(f"does not hold answers to paper {papers[1].id}").wait_for()


def test_a_saved_file_carries_the_work_to_a_browser_that_keeps_nothing(page, papers):
    page.goto(address(papers[0]))
    answer(page, papers[0])
    saved = json.loads((file := save(page)).read_text(encoding="utf-8"))
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear the page").click()
    page.reload()
    assert page.get_by_text("Parts answered: 0 of 10").is_visible()

    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})"
    )
    page.reload()
    assert "does not keep what you type" in page.get_by_role("alert").inner_text()
    page.set_input_files("#file", file)
    page.get_by_text("Parts answered: 10 of 10").wait_for()
    assert json.loads(save(page).read_text(encoding="utf-8")) == saved


@pytest.mark.parametrize(
    ("framework", "multiple_choice"), [("keras", "false"), ("keras", "true"), ("pytorch", "false")]
)
def test_every_key_of_the_bank_fits_its_boxes_and_earns_full_marks(page, course, framework, multiple_choice):
    questions = "".join(f"[[questions]]\ntemplate = '{id}'\n" for id in Bank(framework=framework).ids)
    Path("hw.toml").write_text(
        f"framework = '{framework}'\nhomework = true\nshuffle = true\nmultiple_choice = {multiple_choice}\n{questions}"
    )
    (paper,) = quizprop.exam("hw.toml", variants=1, formats="html", cores=1).key.papers
    page.goto(address(paper))
    page.evaluate(
        """keys => Object.entries(keys).forEach(([label, texts]) =>
            document.getElementsByName(label).forEach((box, index) => {
                if (box.matches("[type=radio], [type=checkbox]")) box.checked = texts.includes(box.value);
                else box.value = texts[index];
            }))""",
        {part.label: part.rule.cells if part.kind == "array" else keystrokes(part) for part in paper.parts},
    )
    (script,) = quizprop.grade("hw", save(page)).scripts
    assert {score.part.kind for score in script.parts if score.verdict != "right"} <= {"written"}
    assert len(script.parts) == len(paper.parts)


def test_a_second_tab_follows_the_first(page, papers):
    page.goto(address(papers[0]))
    (other := page.context.new_page()).goto(address(papers[0]))
    page.locator('[name="1a"]').fill("12")
    other.get_by_text("Parts answered: 1 of 10").wait_for()
    assert other.locator('[name="1a"]').input_value() == "12"


def test_a_screen_reader_has_a_name_for_every_box(page):
    page.set_content(paper_html(every_kind.paper(), every_kind.SETTINGS))
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = ("textbox", "radio", "checkbox", "combobox", "button")
    names = [node["name"]["value"] for node in tree if node.get("role", {}).get("value") in roles]
    assert len(names) == page.locator("input:visible, select, textarea, button").count() and all(names)
    assert any(name.startswith("1c. Что?") and "1 decimal" in name for name in names)


def test_the_page_holds_nothing_secret(papers):
    page = Path(f"out/hw/papers/{papers[0].id}.html").read_text(encoding="utf-8")
    keys = [part.answer for part in papers[0].parts if part.kind in ("integer", "number", "formula")]
    secrets = ["SECRET", "softplus", "4321", "86.75", "Halve it", "Every kind of input", "everything", *keys]
    assert [secret for secret in secrets if secret in page.replace("Remove everything", "")] == []
    assert "SECRET working" in Path(f"answer_keys/hw/solutions/{papers[0].id}.html").read_text(
        encoding="utf-8"
    )


def test_the_page_is_the_same_whatever_the_key_is():
    def with_other_key(rule):
        if isinstance(rule, Integer | Number):
            return replace(rule, value=rule.value * 1000 + 1)
        if isinstance(rule, Array):
            return replace(rule, value=[[row * 9, row][isinstance(row, list)] for row in rule.value[::-1]])
        if isinstance(rule, Choice | Order):
            return replace(rule, right=[(index + 1) % 3 for index in rule.right])
        return replace(rule, value=(70, 80)) if isinstance(rule, Shape) else rule

    other = every_kind.paper()
    for part in other.parts:
        part.rule, part.answer, part.mistakes = with_other_key(part.rule), "?", []
    assert paper_html(other, every_kind.SETTINGS) == paper_html(every_kind.paper(), every_kind.SETTINGS)


@pytest.mark.parametrize("render", [paper_html, solutions_html])
def test_no_english_is_left(render):
    with pseudo_language():
        page = re.sub(
            r"(?s)<(style|script|math)\b.*?</\1>", "", render(every_kind.paper(), every_kind.SETTINGS)
        )
    spoken = re.findall(r'(?:aria-label|data-(?:ask|refused|text|done))="([^"]*)"', page)
    assert english_in(" ".join([re.sub("<[^>]*>", " ", page), *spoken])) <= {"done", "answers", "json"}
