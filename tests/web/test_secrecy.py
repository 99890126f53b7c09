"""No key reaches a page early, and no exam's key reaches one at all."""

import json

import pytest

from quizprop.web.practice.worksheet import worksheet_paper
from tests.course import run, write_template
from tests.web.sample_course import CODE, ID, LINK, PROSE

OTHER_KEYS = {
    "3 * a": "5 * a",
    "86.75": "1234567.5",
    "(32, 128)": "(7,)",
    "sigmoid(z) * 4321": "z",
    "'softplus'": "'elu'",
    "SECRET": "Other",
}


def echo(student, name, *typed):
    label = student.label(name)
    return student.client.post(f"/echo/{ID}/s1/{label}", data={label: list(typed)}).text


def test_what_comes_before_marking_is_the_same_whatever_the_keys(student, course):
    def everything_shown():
        typed = {"slope": "sigmoid(z)", "size": "32,128", "triple": "1,200", "eighth": "1/8", "grid": "1,200"}
        return [student.client.get(LINK).text, *(echo(student, *pair) for pair in typed.items())]

    before, prose, code = everything_shown(), PROSE, CODE
    for old, new in OTHER_KEYS.items():
        prose, code = prose.replace(old, new), code.replace(old, new)
    write_template(course, prose, code, ID)
    assert student.practice_bank.question(ID, "s1").parts[0].answer != student.parts["triple"].answer
    assert everything_shown() == before and all(before)


@pytest.mark.parametrize("path", [LINK, "/bank", "/", "/progress", "/attempt/1"])
def test_no_page_has_a_secret_before_a_submission(student, path):
    page = student.client.get(path).text
    assert not [
        word for word in ("SECRET", "softplus", "86.75", student.parts["triple"].answer) if word in page
    ]


def test_the_echo_shows_how_an_expression_was_read(student):
    assert "<mfrac>" in echo(student, "slope", "1/(1+z)")
    assert "0.125" in echo(student, "eighth", "1/8")
    assert echo(student, "eighth", "0.125") == echo(student, "eighth", "<b>") == ""


@pytest.mark.parametrize("seed", ["7", "7-0", "practice", f"7/{ID}/practice"])
def test_no_link_draws_a_saved_quizs_question(student, course, seed):
    run("quiz", ID, "--seed", seed, "--format", "md")
    key = json.loads((course / "answer_keys/quiz/key.json").read_bytes())
    saved = key["papers"][0]["questions"][0]["given"]
    linked = [
        student.practice_bank.question(ID, seed),
        *worksheet_paper(student.practice_bank, [ID], "7").questions,
    ]
    assert saved not in [question.given for question in linked]


def test_a_worksheets_solutions_are_not_those_of_a_linked_question(student):
    on_paper = worksheet_paper(student.practice_bank, [ID], "7").questions[0]
    assert on_paper.given != student.practice_bank.question(ID, "7-0").given


def test_the_course_folder_is_not_served(student, course):
    run("quiz", ID, "--format", "md")
    for file in ("answer_keys/quiz/key.json", "out/quiz/worksheet.md", "templates/own/everything.py"):
        assert (course / file).exists()
        for start in ("/", "/static/", "/shared/", "/static/" + "../" * 12 + f"{course.as_posix()}/"):
            assert student.client.get(start + file, follow_redirects=True).status_code == 404
