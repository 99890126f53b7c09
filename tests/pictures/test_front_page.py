"""The logo, header, instructions, appendix and names of topics, outside the PDF."""

import base64
import zipfile
from html import unescape
from xml.etree import ElementTree

import pytest

import quizprop
from quizprop.responses.worksheet import read_worksheet
from tests.course import write_template
from tests.pictures.files import BLUE, GREEN, RED, colours_in, colours_under, write_picture
from tests.web.sample_course import site

EXAM = """\
logo = "logo.png"
header = "Faculty of <Art>\\nName: Nobody"
instructions = "Use this: ![A ruler](ruler.svg)"
appendix = "formulas.md"
[[questions]]
template = "own/product"
"""
WORDS = ["Faculty of &lt;Art&gt;", "Use this", "Appendix: Formulas", r"\(e^x\)"]


@pytest.fixture
def written(course):
    write_template(course)
    for name, colour in ("logo.png", RED), ("ruler.svg", GREEN), ("table.jpg", BLUE):
        write_picture(course / name, colour)
    (course / "formulas.md").write_text("# Formulas\n$e^x$\n\n![A table](table.jpg)\n")
    (course / "course.toml").write_text('[topics]\nown = "Sums *and* more"')
    (course / "exam.toml").write_text(EXAM)
    return course


def worksheet(course):
    quizprop.exam("exam.toml", variants=1, formats="md")
    return next((course / "out/exam/papers").glob("*.md")).read_text()


def test_a_worksheet_has_them_and_is_read_back_without_them(written):
    text = worksheet(written)
    assert colours_under(written / "out", "*.png", "*.jpeg") == {RED, GREEN, BLUE}
    assert r"## Question 1: Sums \*and\* more (2 points)" in text and "## Appendix: Formulas\n" in text
    (read,) = read_worksheet(text.replace("1b:** ", "1b:** 7"), "")
    assert (read.name, read.answers) == ("", {"1a": "", "1b": "7"})


def test_a_worksheet_can_leave_topics_out(written):
    (written / "exam.toml").write_text(f"show_topics = false\n{EXAM}")
    assert "## Question 1 (2 points)" in worksheet(written)


def test_moodle_has_them_as_a_description(written):
    worksheet(written)
    quiz = ElementTree.parse(quizprop.export("exam", "moodle").path)
    field = quiz.find("question[@type='description']/questiontext")
    assert all(words in field.findtext("text") for words in WORDS)
    shown = [colours_in(base64.b64decode(file.text)) for file in field.findall("file")]
    assert shown == [{RED}, {GREEN}, {BLUE}]


def test_canvas_has_them_in_the_quizs_description(written):
    worksheet(written)
    with zipfile.ZipFile(quizprop.export("exam", "canvas").path) as package:
        files = {name: package.read(name) for name in package.namelist()}
    description = unescape(next(data for name, data in files.items() if "meta" in name).decode())
    assert all(words in description for words in WORDS)
    shown = [colours_in(data) for name, data in files.items() if name in description]
    assert shown == [{RED}, {GREEN}, {BLUE}]


def test_practice_uses_the_courses_names_of_topics(course, monkeypatch):
    monkeypatch.setenv("QUIZPROP_DATA", str(course / "data"))
    (course / "course.toml").write_text('[topics]\nlosses = "Costs"')
    assert "Costs" in site(course).test_client().get("/").text
