"""Each place in a template has a picture of its own colour, which must reach those who may see it and no others."""

import base64
import json
import re
import shutil
import zipfile
from xml.etree import ElementTree

import pytest

import quizprop
from quizprop.errors import QuizpropError
from quizprop.jobs.exam import large_print
from quizprop.papers.key import read_key
from tests.course import CODE, drawn, page_texts, run, snapshot, write_template
from tests.course import PROSE as PLAIN
from tests.pictures.files import (
    BLUE,
    COLOURS,
    CYAN,
    GREEN,
    MAGENTA,
    ORANGE,
    RED,
    YELLOW,
    colours_in,
    colours_under,
    write_picture,
)

PROSE = """\
+++
about = "Pictures everywhere"
practice = true
+++
Take $a = << a >>$ and $b = << b >>$.

![A "net" on [0, 1]](tell-text.png)

## Parts
- product: What is $ab$? ![Prompt](pictures/tell prompt.jpg){width=3cm}
- half: What is half of that?
- which: Which graph?
  - [x] ![First](tell-right.svg)
  - [ ] ![Second](tell-wrong.png)

## Solution
![Solved](tell-solution.png)

## Hints
- half: ![Hinted](tell-hint.png)

## Mistakes
- added: You added them. ![Mistaken](tell-mistake.png)
"""
FILES = {
    "templates/own/tell-text.png": RED,
    "pictures/tell prompt.jpg": GREEN,
    "tell-right.svg": BLUE,
    "tell-wrong.png": YELLOW,
    "tell-solution.png": CYAN,
    "tell-hint.png": MAGENTA,
    "tell-mistake.png": ORANGE,
}
ASKED, SOLVED = {RED, GREEN, BLUE, YELLOW}, {CYAN, ORANGE}
IMAGES = ("*.png", "*.jpeg")


def write_course(course):
    write_template(course, PROSE, CODE)
    for name, colour in FILES.items():
        write_picture(course / name, colour)
    (course / "exam.toml").write_text('[[questions]]\ntemplate = "own/product"\n')


@pytest.fixture
def written(course):
    write_course(course)
    return course


@pytest.fixture
def printed(written):
    quizprop.exam("exam.toml", variants=2, formats="pdf md")
    return written


def remove_pictures(course):
    for name in FILES:
        (course / name).unlink()


def test_check_passes(written):
    assert quizprop.check(draws=20).faults == []


def test_check_names_the_line_of_a_missing_picture(written):
    (written / "tell-hint.png").unlink()
    (fault,) = quizprop.check(draws=1).faults
    assert re.match(r"\S+product.md, line 20: the picture 'tell-hint.png' does not exist", fault.message)


@pytest.mark.parametrize("patterns", [["*.pdf"], IMAGES])
def test_papers_show_what_is_asked_and_solutions_the_rest(printed, patterns):
    assert colours_under(printed / "out", *patterns) == ASKED
    assert colours_under(printed / "answer_keys/exam/solutions", *patterns) >= SOLVED


def test_markdown_links_to_files_that_papers_share(printed):
    papers = printed / "out/exam/papers"
    for paper in papers.glob("*.md"):
        links = re.findall(r"\]\((figures/[^)]+)\)", paper.read_text())
        assert {papers / link for link in links} == set((papers / "figures").iterdir())


def test_no_output_has_a_files_name(printed):
    for platform in "moodle", "canvas":
        quizprop.export("exam", platform)
    assert [path for path, content in snapshot(printed).items() if b"tell" in content + path.encode()] == []


def test_the_key_stores_each_picture_once(printed):
    text = (printed / "answer_keys/exam/key.json").read_text()
    assert [text.count(data) for data in json.loads(text)["pictures"].values()] == [1] * len(FILES)


def test_a_key_without_its_pictures_is_damaged(printed):
    file = printed / "answer_keys/exam/key.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"pictures": {}}))
    with pytest.raises(QuizpropError, match="a picture is missing"):
        read_key(file)


@pytest.mark.parametrize(
    "change",
    [lambda course: None, remove_pictures, lambda course: write_picture(course / "tell-wrong.png", MAGENTA)],
)
def test_printed_papers_stay_whatever_becomes_of_the_files(printed, change):
    before = snapshot(printed)
    change(printed)
    shutil.rmtree(printed / "out")
    quizprop.exam("exam.toml", variants=2, formats="pdf md")
    assert snapshot(printed) == before


def test_a_corrected_picture_in_a_solution_reaches_the_key(printed):
    write_picture(printed / "tell-solution.png", MAGENTA)
    quizprop.exam("exam.toml", variants=2)
    assert colours_under(printed / "answer_keys/exam/solutions", "*.pdf") == {MAGENTA, ORANGE}


def test_large_print_and_feedback_outlive_the_files(printed):
    remove_pictures(printed)
    paper = read_key(printed / "answer_keys/exam/key.json").papers[0]
    large_print("exam", paper.id)
    assert colours_under(printed / "out/exam/large-print", "*.pdf") == ASKED
    added = sum(paper.questions[0].given.values())
    (printed / "typed.csv").write_text(f"paper,student,1a,1b,1c\n{paper.id},007,{added},1,/\n")
    assert run("grade", "exam", "typed.csv", "--feedback").exit_code == 0
    assert colours_under(printed / "answer_keys/exam/feedback", "*.pdf") == ASKED | SOLVED


def test_workers_print_pictures(written):
    quizprop.exam("exam.toml", variants=16, cores=2, formats="md")
    assert colours_under(written / "out", *IMAGES) == ASKED


def test_a_pools_question_has_only_the_pictures_of_its_statements(course):
    statements = [
        f"- ![Graph {n}]({write_picture(course / f'{n}.png', colour).name})\n  - Why.\n"
        for n, colour in enumerate(COLOURS)
    ]
    true, false = "".join(statements[:2]), "".join(statements[2:])
    pool = f'+++\nabout = "A pool"\npractice = true\n+++\n## True\n{true}## False\n{false}'
    write_template(course, pool, "")
    (question,) = quizprop.quiz("own/product", count=1).key.papers[0].questions
    assert (
        len(question.figures) == len(colours_under(course / "out", "*.pdf")) == len(question.parts[0].options)
    )


def test_moodle_has_each_picture_in_the_field_that_shows_it(printed):
    remove_pictures(printed)
    question = ElementTree.parse(quizprop.export("exam", "moodle").path).find("question[@type='cloze']")
    for name, expected in ("questiontext", ASKED), ("generalfeedback", SOLVED):
        files = {file.get("name"): base64.b64decode(file.text) for file in question.findall(f"{name}/file")}
        assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', question.findtext(f"{name}/text"))) == set(files)
        assert set().union(*map(colours_in, files.values())) == expected
    assert 'alt="A &quot;net&quot; on [0, 1]"' in question.findtext("questiontext/text")


def test_canvas_has_each_picture_once(printed):
    remove_pictures(printed)
    with zipfile.ZipFile(quizprop.export("exam", "canvas").path) as package:
        images = {name: package.read(name) for name in package.namelist() if name.startswith("images/")}
        texts = [package.read(name).decode() for name in package.namelist() if name not in images]
    assert sorted(colour for image in images.values() for colour in colours_in(image)) == sorted(
        ASKED | SOLVED
    )
    assert set(re.findall(r'FILEBASE%24/([^"]+)', texts[0])) == set(images)
    assert set(re.findall(r'<file href="(images/[^"]+)', texts[-1])) == set(images)


def test_a_model_answer_may_be_a_picture(written):
    sketch = "- sketch: Sketch it.\n  - ![The curve](tell-hint.png)\n\n## Solution"
    write_template(written, PROSE.replace("\n## Solution", sketch), CODE)
    (written / "exam.toml").write_text('answer_sheet = true\n[[questions]]\ntemplate = "own/product"\n')
    quizprop.exam("exam.toml", variants=1)
    assert MAGENTA in colours_under(written / "answer_keys", "*.pdf") - colours_under(
        written / "out", "*.pdf"
    )
    assert "[The curve]" in "".join(page_texts(written / "answer_keys/exam/key-sheets.pdf"))


def test_a_late_student_and_a_make_up_get_the_pictures(printed):
    quizprop.exam("exam.toml", variants=3)
    quizprop.exam("exam.toml", variants=1, make_up=1)
    papers = list((printed / "out").glob("*/papers/*.pdf"))
    assert [colours_in(paper.read_bytes()) for paper in papers] == [ASKED] * 4


def test_a_late_student_gets_the_pictures_after_their_files_have_gone(printed):
    remove_pictures(printed)
    quizprop.exam("exam.toml", variants=3)
    assert [colours_in(paper.read_bytes()) for paper in (printed / "out").glob("*/papers/*.pdf")] == [
        ASKED
    ] * 3


def test_a_path_may_hold_values(course):
    write_picture(course / "digits/hand_drawn-7.png", GREEN)
    code = f"{CODE}    q.given(kind='hand_drawn', n=7)\n"
    question = drawn(course, PLAIN.replace("Take", "![A digit](digits/<< kind >>-<< n >>.png) Take"), code)
    assert [colours_in(picture.data) for picture in question.figures.values()] == [{GREEN}]


def test_a_drafts_pictures_do_not_outlast_it(written):
    quizprop.exam("exam.toml", draft=True, formats="md")
    write_template(written, PROSE.replace("tell-text.png", "tell-hint.png"), CODE)
    quizprop.exam("exam.toml", draft=True, formats="md")
    assert RED not in colours_under(written / "out", *IMAGES)
    quizprop.exam("exam.toml", variants=1)
    assert colours_under(written / "out", *IMAGES) == set()
