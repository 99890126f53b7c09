"""Under the pseudo-language, no English is left on anything that a student reads."""

import re
import time
from gettext import NullTranslations
from html import unescape
from pathlib import Path
from urllib.request import urlopen

import pytest
from jinja2.ext import babel_extract

from quizprop import web
from quizprop.locale import using
from quizprop.web.guards import MAX_REQUEST_BYTES
from tests.course import page_texts, run, write_template
from tests.pseudo_language import disguised, english_in, pseudo_language
from tests.web.answering import keystrokes, right_answers, site, submit
from tests.web.conftest import running
from tests.web.desk_page import DeskPage, plain
from tests.web.foreign_course import CODE, ID, LINK, PROSE, flawed_answers, write_course

WEB = Path(web.__file__).parent


def english_words(text):
    """The English in a text. Paper codes, the time zone, and quizprop's name and commands are none."""
    return english_in(re.sub(r"\b[A-Z0-9]{4}\b|quizprop quiz\b", "", text)) - {"quizprop", *time.tzname}


def english_in_pdf(pdf):
    return english_words(" ".join(page_texts(pdf)))


def english_on(page):
    """The English in a page's text, and in the attributes that are shown or spoken."""
    spoken = re.findall(r'(?:aria-label|data-label|title|placeholder|alt|lang)="([^"]*)"', page)
    return english_words(" ".join([plain(page), *map(unescape, spoken)]))


@pytest.fixture
def practice(course):
    write_course(course)
    with pseudo_language():
        yield site(course)


def first_question(practice):
    return practice.extensions["practice"].bank.question(ID, "1")


def submit_flawed(practice):
    question = first_question(practice)
    typed = flawed_answers(question)
    answers = {p.label: keystrokes(p, typed[p.label]) for p in question.parts if p.label in typed}
    return submit(practice.test_client(), LINK, answers)


def test_practice(practice):
    client, question = practice.test_client(), first_question(practice)
    labels = {part.name: part.label for part in question.parts}
    key = right_answers(question)

    def overview():
        return [client.get(path) for path in ("/", "/bank", "/progress", LINK)]

    pages = overview()
    unreadable = [{"triple": ["?"], "slope": ["z +* ("], "code": ["(("], "steps": ["A", "A", ""]}]
    unreadable += [{"row": ["1", ""]}, {"row": ["1", "?"]}]
    for changes in unreadable:
        pages.append(submit(client, LINK, key | {labels[name]: typed for name, typed in changes.items()}))
        assert "aria-invalid" in pages[-1].text
    pages.append(client.post(LINK, data={"question": "another"}))
    pages.append(submit_flawed(practice))
    assert pages[-1].request.path == "/attempt/1"
    pages.append(client.post(f"/attempt/1/{labels['why']}", data={"credit": 0.5}, follow_redirects=True))
    pages.append(submit(client, LINK, key | {labels["code"]: ["g(1)"]}))
    pages.append(submit(client, LINK, key))
    pages.append(client.post(f"/attempt/3/{labels['why']}", data={"credit": 1}, follow_redirects=True))
    pages += overview()
    for page in pages:
        assert page.status_code == 200
        text = page.text.replace(str(practice.extensions["practice"].progress.path), "")
        assert not english_on(text), page.request.path


def test_the_worksheet_of_weak_spots(practice):
    submit_flawed(practice)
    client = practice.test_client()
    links = re.findall(r'href="([^"]+\.pdf[^"]*)"', client.get("/progress").text)
    assert len(links) == 2
    for link in links:
        assert not english_in_pdf(client.get(link).data)


def test_error_pages(practice, course):
    client = practice.test_client()
    submit_flawed(practice)
    pages = [
        client.get("/missing"),
        client.put("/"),
        client.post(LINK, data={"a": "1" * MAX_REQUEST_BYTES}),
        client.post("/attempt/1/a", data={"credit": 1}),
        client.get("/q/нет/такого/1"),
        client.get("/next?level=1"),
        client.get("/weak-spots/1/worksheet.pdf"),
        client.get("/weak-spots/1/worksheet.pdf?on=нет/такого"),
        client.get("/", headers={"Sec-Fetch-Site": "cross-site"}),
        client.get("/", headers={"Host": "other.example"}),
    ]
    write_template(course, PROSE, CODE.replace("100_001, 300_000", "11, 99"), ID)
    pages.append(client.get("/attempt/1"))
    assert [page.status_code for page in pages] == [404, 405, 413, 400, 422, 422, 422, 422, 403, 403, 422]
    assert [english_on(page.text) for page in pages] == [set()] * len(pages)


def test_progress_is_the_same_in_any_language(course):
    write_course(course)
    practice = site(course)
    with pseudo_language():
        submit_flawed(practice)
    client = practice.test_client()
    assert "Right but for letter case" in client.get("/progress").text
    assert "will not count" in client.get(LINK).text and client.get("/attempt/1").status_code == 200


def test_a_server_speaks_the_language_in_which_it_was_started(practice):
    with running(practice) as address, urlopen(address, timeout=30) as page:
        assert not english_on(page.read().decode())


def test_neither_a_translation_nor_a_value_adds_html(practice):
    class Markup(NullTranslations):
        def gettext(self, message):
            return f'"><img src=x>{message}'

        def ngettext(self, singular, plural, count):
            return self.gettext(singular)

    client = practice.test_client()
    with using(Markup()):
        pages = [client.get(path) for path in ("/", "/bank", LINK, "/q/a/<img src=x>/1")]
        pages += [submit_flawed(practice), client.get("/progress")]
    for page in pages:
        assert "<img src=x" not in page.text and "&lt;img src=x" in page.text


@pytest.mark.parametrize(
    "layout", sorted(WEB.rglob("*.html")), ids=lambda path: f"{path.parts[-3]}/{path.name}"
)
def test_every_sentence_of_a_layout_can_be_extracted(layout):
    with layout.open("rb") as file:
        found = list(babel_extract(file, ["gettext", "ngettext"], [], {"silent": "false"}))
    assert len(found) == layout.read_text(encoding="utf-8").count("gettext(")
    for _, function, texts, _ in found:
        assert all([texts] if isinstance(texts, str) else texts[: 2 if function == "ngettext" else 1])


def test_students_layouts_hold_no_bare_words():
    for path in [*WEB.glob("layouts/*"), *WEB.glob("practice/layouts/*"), WEB / "desk/layouts/appeal.html"]:
        html = re.sub(r"\{([{%#]).*?[}%#]\}", " ", path.read_text(encoding="utf-8"), flags=re.S)
        # One macro is made of attributes, which stand outside any tag.
        assert not english_on(re.sub(r'^ *(name|aria-invalid)=".*', "", html, flags=re.M)), path.name


def test_style_sheets_hold_no_words():
    for path in WEB.rglob("*.css"):
        assert not english_in(" ".join(re.findall(r'content: "(.*?)"', path.read_text(encoding="utf-8"))))


@pytest.fixture
def marked_exam(course):
    """A desk with Anna's script open. It has answers of every verdict, and a decision of every sort."""
    write_course(course)
    assert run("exam", "exam.toml", "--roster", "roster.csv", "--format", "md").exit_code == 0
    desk = DeskPage(course)
    [question] = desk.desk.papers.key.papers[0].questions
    labels = {part.name: part.label for part in question.parts}
    typed = flawed_answers(question) | {labels["size"]: "(1, 2) (3", labels["why"]: "1 Хорошо"}
    desk.type("001", *(typed.get(part.label, "/") for part in question.parts))
    desk.type("↑", "↑", "#0 Нет", "↑", "↑", "#0.5 Почти")
    desk.type(":o 002", "7777777", ":o 001")  # Boris's other parts are not entered
    for request in (
        ["--credit", "added", "50%"],
        ["--drop", labels["row"]],
        ["--accept", labels["slope"], "z/2"],
    ):
        assert run("grade", "exam", *request).exit_code == 0
    return desk


def test_the_appeal_page(marked_exam):
    with pseudo_language():
        page = marked_exam.appeal()
        assert not english_on(page) | english_on(marked_exam.type(":o 002").appeal())
        assert not english_on(marked_exam.client.get("/appeal").text) - {"mark"}  # the command's name
    assert disguised("A second answer is accepted.") in page and disguised("(Not in force)") in page


def test_the_markers_screens_stay_english(marked_exam):
    def screens():
        start = marked_exam.client.get(f"/?token={marked_exam.token}").text
        return [start, *(marked_exam.type(line).reply["html"] for line in ("esc", "001", "↓", ":r", "esc"))]

    with pseudo_language():
        translated = screens()
    assert translated == screens()


def test_feedback(marked_exam, course):
    folder = course / "answer_keys/exam/feedback"
    run("grade", "exam", "--feedback")
    in_english = [pdf.read_bytes() for pdf in sorted(folder.iterdir())]
    with pseudo_language():
        run("grade", "exam", "--feedback")
    assert [english_in_pdf(pdf) for pdf in folder.iterdir()] == [set(), set()]
    run("grade", "exam")
    assert [pdf.read_bytes() for pdf in sorted(folder.iterdir())] == in_english
