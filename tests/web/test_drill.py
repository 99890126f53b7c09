"""Asking and marking, through the page's own form."""

import re

import pytest
from msgspec.structs import replace

from quizprop.answers.answer import Answer
from quizprop.answers.mark import RIGHT, WRONG
from quizprop.course.course import Course
from quizprop.questions.bank import Bank
from quizprop.web.practice.bank import PracticeBank
from quizprop.web.practice.progress import Worksheet
from tests.course import page_texts, write_template
from tests.web.answering import Form, right_answers, site, submit
from tests.web.desk_page import plain
from tests.web.sample_course import CODE, ID, LINK, PROSE, Student

UNDECIDABLE = "my_activation(1)"


def test_every_template_earns_full_marks_with_its_key(course):
    client, practice_bank = site(course).test_client(), PracticeBank(Bank(Course(course)))
    assert list(practice_bank.front_matter) == Bank(Course(course)).ids
    for id in practice_bank.front_matter:
        question = practice_bank.question(id, "walk")
        page = submit(client, f"/q/{id}/walk", right_answers(question))
        assert page.request.path.startswith("/attempt/"), id
        for part in question.parts:
            if part.kind == "written":
                page = client.post(
                    f"{page.request.path}/{part.label}", data={"credit": 1}, follow_redirects=True
                )
        assert "Full marks." in page.text, id
        assert " style=" not in page.text and "⟦" not in page.text, id


def test_a_mistake_is_named_and_carried(student):
    wrong = student.question.given["a"] + 3
    page = student.submit(triple=[str(wrong)], eighth=[f"{wrong}/8"]).text
    assert (student.credit("triple"), student.credit("eighth")) == (0, 1)
    assert "SECRET mistake" in page and "Carried" in page and "SECRET working" in page
    assert 'aria-label="SECRET picture"' in page


@pytest.mark.parametrize(
    ("cells", "credit"),
    [
        (["0,5", "1,200", "−7,25", " 86.75 "], 1),
        (["1/2", "1.2e3", "-29/4", "347/4"], 1),
        (["0.5", "1200", "0", "1e-30"], 0.5),
        (["", "", " ", ""], 0),
    ],
)
def test_each_cell_of_a_grid_is_read_alone(student, cells, credit):
    student.submit(grid=cells)
    assert student.credit("grid") == credit


@pytest.mark.parametrize("cell", ["", "many", "1; 2"])
def test_a_grid_asks_again_for_just_its_bad_cell(student, cell):
    cells = Form(student.submit(grid=["0.5", cell, "1", "2"]).text).inputs[student.label("grid")]
    assert [box["value"] for box in cells] == ["0.5", cell, "1", "2"]
    assert ["aria-invalid" in box for box in cells] == [False, True, False, False]
    assert not student.progress.attempt(1)


@pytest.mark.parametrize(
    "unreadable",
    [{"triple": ["lots"]}, {"slope": ["z +* ("]}, {"activation": ["(("]}, {"steps": ["A", "A", ""]}],
)
def test_unreadable_input_asks_again_and_costs_nothing(student, unreadable):
    page = student.submit(**unreadable, eighth=["12.5"], why=["My own words"]).text
    inputs = Form(page).inputs
    assert "could not be read" in page and "SECRET" not in page and "verdict" not in page
    assert inputs[student.label("eighth")][0]["value"] == "12.5" and "My own words</textarea>" in page
    ticked = [box["value"] for box in inputs[student.label("several")] if "checked" in box]
    assert ", ".join(ticked) == student.parts["several"].answer
    student.submit()
    assert [result.score for result in student.progress.results()] == [1]


def test_written_and_undecided_code_answers_are_marked_by_the_student(student):
    page = student.submit(activation=[UNDECIDABLE])
    assert "2 parts for you to mark" in page.text and "SECRET criterion" in page.text
    for name, credit in {"why": 0.5, "activation": 0}.items():
        assert student.credit(name) is None
        student.client.post(f"/attempt/1/{student.label(name)}", data={"credit": credit})
        assert student.credit(name) == credit
    assert student.progress.results()[0].score == pytest.approx(8.5 / 10)


@pytest.mark.parametrize(("name", "credit"), [("triple", "1"), ("why", "7"), ("why", "nan"), ("why", "")])
def test_other_self_marks_are_refused(student, name, credit):
    student.submit(triple=["1"])
    before = student.progress.attempt(1)
    assert (
        student.client.post(f"/attempt/1/{student.label(name)}", data={"credit": credit}).status_code == 400
    )
    assert student.progress.attempt(1) == before


def test_a_question_whose_solution_was_seen_counts_no_more(student):
    student.submit(triple=["1"], eighth=["1"])
    before = student.progress.results(), student.progress.mistakes()
    assert student.submit(triple=["1"], eighth=["1"]).request.path == "/attempt/1"
    assert "will not count" in student.client.get(LINK).text
    assert "not counted" in student.submit().text
    student.client.post(f"/attempt/2/{student.label('why')}", data={"credit": 1})
    student.submit(triple=[student.parts["triple"].mistakes[0].answer])
    assert (student.progress.results(), student.progress.mistakes()) == before


def test_typed_text_stays_text(student):
    markup = '"></textarea><img src=x> {{ 7 * 7 }}'
    for page in (
        student.submit(triple=[markup], why=[markup]),
        student.submit(why=[markup], activation=["'<img src=x>'"]),
    ):
        assert "<img src=x" not in page.text and "&lt;img src=x&gt; {{ 7 * 7 }}" in page.text


def test_answers_to_a_question_that_has_since_changed_are_not_marked(student, course):
    sent = Form(student.client.get(LINK).text).filled(right_answers(student.question))
    write_template(course, PROSE, CODE.replace("100_001, 300_000", "11, 99"), ID)
    assert "changed while you worked" in student.client.post(LINK, data=sent).text
    assert not student.progress.attempt(1)


def test_next_keeps_to_the_topics_and_level(course):
    client, bank = site(course).test_client(), Bank(Course(course))
    for _ in range(8):
        link = client.get("/next?topics=losses&topics=keras&level=1").location
        id = re.fullmatch(r"/q/(.+)/\w+\?topics=losses&topics=keras&level=1", link)[1]
        assert bank.template(id).topic in ("losses", "keras") and bank.template(id).front.level == 1


def test_only_what_is_taught_is_offered(student):
    assert "Losses" not in student.client.get("/").text
    assert student.client.get("/q/parameters/dense/1").status_code == 422
    assert "no question at this level" in student.client.get("/next?level=1").text


def test_broken_templates_leave_the_rest_working(student, course):
    write_template(course, code="def build(q):\n    1 / 0\n", id="own/crashes")
    write_template(course, prose="No front matter", id="own/headless")
    client = site(course).test_client()
    assert all(client.get("/next").location.startswith(f"/q/{ID}/") for _ in range(10))
    assert client.get("/").status_code == client.get("/progress").status_code == 200
    bank = client.get("/bank").text
    assert "crashes.py, line 2" in bank and "Give the matrix" in bank


def test_the_weak_spots_become_a_worksheet_with_matching_solutions(student):
    assert ".pdf" not in student.client.get("/progress").text
    student.submit(triple=[student.parts["triple"].mistakes[0].answer])
    page = student.client.get("/progress").text
    links = re.findall(r'href="([^"]+\.pdf[^"]*)"', page)
    sheet, solutions = ("".join(page_texts(student.client.get(link).data)) for link in links)
    asked = [int(digits.replace(",", "")) for digits in re.findall(r"= ?(\d{3},\d{3})", sheet)]
    assert len(asked) == 2 and all(f"{3 * a:,}" in solutions for a in asked)
    assert "SECRET" not in sheet and "SECRET working" in solutions and "SECRET mistake" in page


def sheet_links(student):
    return re.findall(r'href="([^"]+\.pdf[^"]*)"', student.client.get("/progress").text)


def test_reloading_progress_keeps_the_worksheet_and_its_solutions_together(student):
    student.submit(triple=["1"])
    assert sheet_links(student) == sheet_links(student) != []


def test_a_downloaded_worksheet_keeps_its_solutions_through_practice_and_a_restart(student, course):
    student.submit(triple=["1"])
    links = sheet_links(student)
    student.client.get(links[0])
    for seed in ("s2", "s3", "s4"):
        submit(student.client, f"/q/{ID}/{seed}", right_answers(student.practice_bank.question(ID, seed)))
        assert sheet_links(student) == links
    assert "You have none left" in student.client.get("/progress").text
    assert sheet_links(Student(course)) == links


def test_a_new_worksheet_comes_on_request_with_its_own_solutions(student):
    student.submit(triple=["1"])
    old = sheet_links(student)
    student.client.post("/weak-spots")
    sheet, solutions = new = sheet_links(student)
    assert sheet not in old and solutions == sheet.replace("worksheet.pdf", "solutions.pdf")
    student.client.get(old[1])
    assert sheet_links(student) == new


def test_another_courses_worksheet_is_not_linked(student):
    student.progress.keep_worksheet(Worksheet("s9", ["other/template"]))
    assert sheet_links(student) == []
    student.submit(triple=["1"])
    assert [student.client.get(link).status_code for link in sheet_links(student)] == [200, 200]


def test_named_boxes_show_their_names_and_take_no_label(course):
    client, address = site(course).test_client(), "/q/evaluation/threshold/walk"
    assert re.findall(r'id="name-\w*b-\d"[^>]*>(?:<p>)?(\w+)', client.get(address).text) == [
        "precision",
        "recall",
    ]
    question = PracticeBank(Bank(Course(course))).question("evaluation/threshold", "walk")
    answers = right_answers(question) | {question.parts[1].label: ["recall = 1", "1"]}
    assert "without a label" in submit(client, address, answers).text


def test_a_hint_waits_behind_a_disclosure_under_its_input(student):
    page = student.client.get(LINK).text
    hints = re.findall(r'<details class="hint"><summary>Hint</summary>(.*?)</details>', page)
    assert list(map(plain, hints)) == ["Halve it three times.", "It is smooth."]
    before, after = (page.index(f'name="{student.label(name)}"') for name in ("eighth", "grid"))
    assert before < page.index("Halve it") < after
    assert "<details" not in student.submit().text


def test_a_new_kind_on_one_line_needs_nothing_here(student, monkeypatch):
    class Word(Answer):
        @property
        def text(self):
            return "tanh"

        def _judge(self, text, asked):
            return RIGHT if text == self.text else WRONG

    part = replace(student.parts["triple"], kind="word", rule=Word(), answer="tanh", formula="", mistakes=[])
    monkeypatch.setattr(student.practice_bank, "question", lambda *_: replace(student.question, parts=[part]))
    assert "tanh" not in student.client.get(LINK).text
    assert "Answer tanh" in plain(submit(student.client, LINK, {part.label: ["relu"]}).text)
    assert "Full marks." in submit(student.client, LINK, {part.label: ["tanh"]}).text
