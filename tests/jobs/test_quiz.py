import json
import re
import subprocess
import sys

import pypdfium2
import pytest

from quizprop import quiz
from quizprop.questions.bank import Bank
from tests.course import CODE, PROSE, page_texts, run, snapshot, write_template

SMALL = ("quiz", "parameters/dense", "training/steps-per-epoch")


def key(course, name="quiz"):
    return json.loads((course / "answer_keys" / name / "key.json").read_bytes())


def templates(course, name="quiz"):
    return [question["template"] for question in key(course, name)["papers"][0]["questions"]]


def test_the_default_is_ten_questions_on_ten_topics_with_a_printed_seed(course):
    result = run("quiz")
    assert f"seed {key(course)['seed']}" in result.stdout
    assert len({id.partition("/")[0] for id in templates(course)}) == 10
    pages = page_texts(course / "out/quiz/worksheet.pdf")
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    part = key(course)["papers"][0]["questions"][0]["parts"][0]
    assert part.keys() >= {"label", "kind", "points", "answer", "mistakes"}


def test_the_same_seed_gives_the_same_bytes_in_another_process(course):
    run("quiz", "--seed", 7)
    (other := course / "other").mkdir()
    subprocess.run([sys.executable, "-m", "quizprop", "quiz", "--seed", "7"], cwd=other, check=True)
    assert snapshot(other) == snapshot(course)


def test_nothing_under_out_holds_an_answer_or_the_seed(course):
    write_template(course, code=CODE.replace("11, 99", "100_000, 999_999"))
    made = quiz("own/product")
    answer = made.key.papers[0].parts[0].answer
    shown = {path: content for path, content in snapshot(course).items() if path.startswith("out/")}
    assert set(shown) == {"out/quiz/worksheet.pdf", "out/quiz/worksheet.md"}
    text = "".join(page_texts(shown["out/quiz/worksheet.pdf"])) + b"".join(shown.values()).decode("latin-1")
    assert not any(secret in text for secret in (answer, answer.replace(",", ""), made.key.seed))
    assert answer in page_texts(course / "answer_keys/quiz/solutions.pdf")[0]


def test_a_second_run_never_destroys_another_key(course):
    run(*SMALL, "--seed", 1)
    before = snapshot(course)
    refused = run(*SMALL, "--seed", 2, "--name", "quiz")
    assert (refused.exit_code, snapshot(course)) == (1, before)
    assert "different worksheet" in refused.stderr
    run(*SMALL, "--seed", 2)
    run(*SMALL, "--seed", 1)
    assert snapshot(course).items() > before.items()
    assert sorted(path.name for path in (course / "out").iterdir()) == ["quiz", "quiz-2"]


def test_an_answered_worksheet_is_kept(course):
    run(*SMALL, "--seed", 1)
    worksheet = course / "out/quiz/worksheet.md"
    answered = worksheet.read_bytes().replace(b"1a:** ", b"1a:** 42")
    worksheet.write_bytes(answered)
    run(*SMALL, "--seed", 1)
    result = run(*SMALL, "--seed", 1, "--title", "Renamed")
    assert worksheet.read_bytes() == answered
    assert "worksheet-2.md" in result.stdout


def test_a_corrected_template_corrects_every_format_of_the_solutions(course):
    write_template(course, code=CODE.replace("product / 2", "product / 3"))
    quiz("own/product", seed=1)
    write_template(course)
    part = quiz("own/product", seed=1, formats="pdf").key.papers[0].parts[1]
    assert f"**(b)** {part.answer}" in (course / "answer_keys/quiz/solutions.md").read_text(encoding="utf-8")


def test_named_templates_appear_once_each_and_repeats_differ(course):
    run(*SMALL, "--format", "md")
    assert templates(course) == list(SMALL[1:])
    assert not list(course.rglob("*.pdf"))
    write_template(course, code=CODE.replace("11, 99", "11, 18").replace("3, 99", "3, 3"))
    assert len({part.answer for part in quiz("own", count=8, formats="md").key.papers[0].parts}) == 16


def test_a_course_file_and_a_rewording_apply(course):
    (course / "course.toml").write_text('taught = ["Parameters/Dense", "losses"]', encoding="utf-8")
    prose = Bank().template("parameters/dense").prose_file.read_text(encoding="utf-8")
    write_template(
        course, prose.replace("This network classifies", "Dieses Netz erkennt"), "", "parameters/dense"
    )
    run("quiz", "--format", "md")
    assert {id for id in templates(course) if not id.startswith("losses/")} == {"parameters/dense"}
    assert "Dieses Netz" in (course / "out/quiz/worksheet.md").read_text(encoding="utf-8")


def test_other_scripts_and_letter_paper(course):
    run(*SMALL, "--title", "ทดสอบ គំរូ 测试", "--paper", "Letter")
    pdf = (course / "out/quiz/worksheet.pdf").read_bytes()
    assert all(word in page_texts(pdf)[0] for word in ("ทดสอบ", "测试"))
    assert b"Khmer" in pdf
    assert pypdfium2.PdfDocument(pdf).get_page_size(0) == (612, 792)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["normalisation"], "Did you mean 'normalization'"),
        (["losses/crossentropy"], "Did you mean 'losses/cross-entropy'"),
        (["-n", 0], "from 1 to 500"),
        (["-n", 10**9], "from 1 to 500"),
        (["--format", "docx"], "not a format"),
        (["--name", "../up"], "cannot be the name"),
        (["--title", "\U0002ebe0"], r"(?s)U\+2EBE0.*fonts-noto-cjk"),
    ],
)
def test_bad_input_gets_a_clear_error_and_writes_nothing(course, arguments, message):
    result = run("quiz", *arguments)
    assert result.exit_code == 1
    assert re.search(message, result.stderr)
    assert not snapshot(course)


def test_list_and_show(course):
    write_template(course)
    assert {"own/product", "parameters/dense"} <= {
        row["id"] for row in json.loads(run("list", "--json").stdout)
    }
    assert "A product, then half of it" in run("list").stdout
    question = quiz("own/product", seed=5, formats="md").key.papers[0].questions[0]
    shown = run("show", "own/product", "--seed", 5).stdout
    assert question.text in shown
    assert question.whole_solution in shown


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_quick_commands_import_nothing_heavy(course, arguments):
    write_template(course, PROSE, "raise SystemExit('list must not run templates')")
    command = [sys.executable, "-X", "importtime", "-m", "quizprop", *arguments]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.findall(r"\| +(numpy|sympy|jinja2|typst|flask|rich|markdown_it)$", imported, re.M)
