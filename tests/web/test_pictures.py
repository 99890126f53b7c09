"""Pictures in practice and at the desk."""

import base64
import re

import quizprop
from tests.course import CODE, write_template
from tests.pictures.files import CYAN, MAGENTA, colours_in
from tests.pictures.test_outputs import ASKED, PROSE, write_course
from tests.web.answering import site, submit
from tests.web.conftest import running
from tests.web.desk_page import DeskPage

LINK = "/q/own/product/s1"


def colours_on(html):
    embedded = re.findall(r'<img src="data:image/\w+;base64,([^"]+)', html)
    return {colour for data in embedded for colour in colours_in(base64.b64decode(data))}


def test_practice_shows_a_solutions_picture_only_after_answering(course):
    write_course(course)
    client = site(course).test_client()
    assert colours_on(client.get(LINK).text) == ASKED | {MAGENTA}
    assert CYAN in colours_on(submit(client, LINK, {"a": ["1"]}).text)


def test_a_browser_shows_pictures_and_typeset_labels(course, page):
    write_course(course)
    figure = "    q.figure('f', Diagram([Column(1, names=['$x_1$'])], 'A unit'))\n"
    imports = "from quizprop.questions.figures import *\n"
    write_template(course, PROSE.replace("Take", "<< f >> Take"), imports + CODE + figure)
    with running(site(course)) as address:
        page.goto(address + LINK)
        widths = page.eval_on_selector_all("img.picture", "all => all.map(one => one.naturalWidth)")
        assert len(widths) == 5 and all(widths)
        assert page.locator(".figure use").first.bounding_box()["width"] > 3


def test_the_desk_shows_the_keys_pictures(course):
    write_course(course)
    (paper,) = quizprop.exam("exam.toml", variants=1, formats="md").key.papers
    for file in course.rglob("tell*"):
        file.unlink()
    desk = DeskPage(course).type(paper.id, "007")
    assert colours_on(desk.appeal()) >= ASKED
