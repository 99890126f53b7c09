"""Practice never shows a course's own exam questions, and `exam` says which questions are public."""

import shutil

import pytest

from quizprop import QuizpropError, exam, quiz
from quizprop.jobs.init import STARTERS
from quizprop.questions.bank import BUNDLED, Bank
from quizprop.web.practice.app import practice_site
from quizprop.web.practice.bank import PracticeBank
from quizprop.web.practice.progress import Progress
from tests.course import CODE, PROSE, run, snapshot, write_template

SECRET = '[[questions]]\ntemplate = "own/secret"\n'
PLAIN = (STARTERS / "plain.md").read_text(encoding="utf-8")
POOL = (STARTERS / "pool.md").read_text(encoding="utf-8")


def with_front(prose, line):
    return prose.replace("+++\n", f"+++\n{line}\n", 1)


@pytest.fixture(autouse=True)
def templates(course):
    write_template(course, with_front(PROSE, "level = 3"), id="own/secret")
    write_template(course, id="own/open")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def asked(*names, **options):
    return {question.template for question in quiz(names, formats="md", **options).key.papers[0].questions}


def offered():
    return {id for id in PracticeBank(Bank()).front_matter if id.startswith("own/")}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("final.toml", SECRET),
        ("exams/2027/Final.TOML", SECRET),
        ("final.toml", "\ufeff[[ Questions ]]\r\nTemplate = 'templates\\Own\\SECRET.md'\r\n"),
        ("final.toml", 'questions = [{ template = "own/secret" }]'),
        ("final.toml", '[[questions]]\ntopic = "own/secret"'),
        ("final.toml", '[[questions]]\ntopic = "Own"\nlevel = [1, 3]'),
        ("final.toml", "[[questions]]\nlevel = 3"),
        ("final.toml", '[[questions]]\ntemplate = "own/deleted"\n' + SECRET),
    ],
)
def test_a_template_is_left_out_however_an_exam_file_names_it(course, file, text):
    write(course / file, text)
    assert asked("own") == offered() == {"own/open"}
    assert f"Kept for exams (named by {file}): own/secret." in run("quiz", "own", "--format", "md").stdout


def test_a_mixed_worksheet_leaves_out_a_whole_topic(course):
    write(course / "course.toml", 'taught = ["own", "parameters/dense"]')
    write(course / "final.toml", '[[questions]]\ntopic = "own"\n[[questions]]\ntopic = "parameters"')
    assert asked() == {"parameters/dense"}


@pytest.mark.parametrize("names", [["own/secret"], ["own/open", "own/secret"], ["losses", "own/secret"], []])
def test_asking_for_it_is_refused_with_the_cause(course, names):
    write(course / "course.toml", 'taught = ["own/secret"]')
    write(course / "final.toml", SECRET)
    result = run("quiz", *names)
    assert result.exit_code == 1 and "final.toml" in result.stderr and "practice = true" in result.stderr
    assert not snapshot(course)


def test_a_worksheet_about_a_model_leaves_it_out(course):
    write_template(course, with_front(PROSE, "own_model = true"), id="own/secret")
    write(course / "model.py", "model = Sequential([Input((4,)), Dense(3)])")
    assert "own/secret" in asked(model="model.py")
    write(course / "final.toml", SECRET)
    assert "own/secret" not in asked(model="model.py")


def test_no_link_of_the_practice_site_reaches_it(course):
    write(course / "final.toml", SECRET)
    client = practice_site(PracticeBank(Bank()), Progress(course / "progress.db")).test_client()
    for path in ("/q/{}/s", "/new/{}", "/weak-spots/s/solutions.pdf?on={}"):
        assert client.get(path.format("own/open")).status_code < 400
        assert client.get(path.format("own/secret")).status_code >= 400
    assert "own/secret" not in client.get("/bank/own").text


def test_the_front_matter_can_offer_it(course):
    write(course / "final.toml", SECRET)
    write_template(course, with_front(PROSE, "practice = true"), id="own/secret")
    assert asked("own") == offered() == {"own/open", "own/secret"}


@pytest.mark.parametrize(
    "content", [b'[[questions]]\ntemplate = "own/', b"[[question]]\nlevel = 3", SECRET.encode("utf-16")]
)
def test_an_exam_file_that_cannot_be_read_may_name_any(course, content):
    (course / "final.toml").write_bytes(content)
    assert offered() == set()
    assert "final.toml cannot be read" in PracticeBank(Bank()).notes[0]


def test_other_files_and_saved_worksheets_keep_nothing_back(course):
    write(course / "pyproject.toml", '[project]\ndescription = "questions = fun"\nbroken')
    write(course / "venv/pyvenv.cfg", "")
    write(course / "venv/lib/midterm.toml", SECRET)
    assert asked("own") == offered() == {"own/open", "own/secret"}


def test_an_exams_papers_count_when_its_file_is_elsewhere(course, tmp_path_factory):
    write(file := tmp_path_factory.mktemp("private") / "final.toml", SECRET)
    exam(file, variants=1, formats="md")
    assert asked("own") == offered() == {"own/open"}


def test_a_bundled_template_is_the_courses_own_once_it_is_changed(course):
    write(course / "final.toml", '[[questions]]\ntemplate = "losses/concepts"')
    (course / "templates/losses").mkdir()
    copy = course / "templates/losses/concepts.md"
    shutil.copy(BUNDLED / "losses/concepts.md", copy)
    assert asked("losses/concepts") == {"losses/concepts"}
    write(copy, POOL)
    with pytest.raises(QuizpropError, match="Kept for exams"):
        asked("losses/concepts")


def test_a_pool_with_only_an_exam_side_is_never_practised(course):
    write_template(course, POOL[: POOL.index("## True")] + POOL[POOL.index("## Exam true") :], "", "own/pool")
    assert asked("own") == offered() == {"own/open", "own/secret"}
    assert "Add --exam" in run("show", "own/pool").stderr
    assert run("check", "own/pool", "--draws", 20).exit_code == 0


@pytest.mark.parametrize("options", [["--variants", 6], ["--draft"]])
def test_exam_says_which_questions_are_public(course, options):
    few_numbers = CODE.replace("11, 99", "11, 14").replace("3, 99", "3, 6")
    own = {
        "fixed": (PLAIN, ""),
        "few": (PROSE, few_numbers),
        "unsplit": (POOL.partition("## Exam true")[0], ""),
        "split": (POOL, ""),
        "many": (PROSE, CODE.replace("11, 99", "11, 99999")),
    }
    for name, (prose, code) in own.items():
        write_template(course, with_front(prose, "practice = true"), code, f"own/{name}")
    write_template(course, PLAIN, "", "own/kept")
    ids = [*(f"own/{name}" for name in own), "own/kept", "parameters/dense"]
    entries = "".join(f'[[questions]]\ntemplate = "{id}"\n' for id in ids)
    write(course / "final.toml", f"shuffle = true\nmultiple_choice = true\n{entries}")
    lines = run("exam", "final.toml", "--format", "md", *options).stdout.splitlines()
    assert [line.partition(" hardly varies")[0] for line in lines if "public" in line] == [
        "Question 1 (own/fixed)",
        "Question 2 (own/few)",
        "Question 3 (own/unsplit)",
    ]


def test_a_copy_of_a_bundled_pools_practice_side_is_public(course):
    prose = (BUNDLED / "losses/concepts.md").read_text(encoding="utf-8").partition("## Exam true")[0]
    write_template(course, prose, "", "losses/concepts")
    write(course / "final.toml", '[[questions]]\ntemplate = "losses/concepts"')
    assert "(losses/concepts) hardly varies" in run("exam", "final.toml", "--draft", "--format", "md").stdout
