"""A course may copy any bundled template, and keep helpers of its own."""

import shutil
from pathlib import Path

from quizprop.course.course import Course
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from tests.bundled import BANK, TEMPLATES, for_each
from tests.course import CODE, drawn

# The Markdown of every computed template as version 0.1.0 shipped it. It is never regenerated.
RELEASED_MARKDOWN = Path(__file__).with_name("markdown-0.1.0.zip")


@for_each(TEMPLATES)
def test_a_template_copied_alone_draws_as_the_original(template, tmp_path):
    folder = tmp_path / "templates" / "own"
    folder.mkdir(parents=True)
    for path in filter(None, [template.prose_file, template.code_file]):
        shutil.copy(path, folder / f"copy{path.suffix}")

    question = draw(Recipe(Bank(Course(tmp_path), template.framework.id).template("own/copy"), "copied"))
    expected = draw(Recipe(template, "copied"))
    assert question.template == "own/copy"
    assert (question.text, question.whole_solution) == (expected.text, expected.whole_solution)
    assert [part.answer for part in question.parts] == [part.answer for part in expected.parts]


def test_released_markdown_works_with_todays_python(tmp_path):
    """`quizprop new ID` copies the Markdown alone, for a teacher to reword or translate."""
    shutil.unpack_archive(RELEASED_MARKDOWN, tmp_path)
    bank = Bank(Course(tmp_path))
    assert len(bank.own_ids) == 97
    for id in bank.own_ids:
        for seed in range(8):
            copy, bundled = (draw(Recipe(each.template(id), f"copied-{seed}")) for each in (bank, BANK))
            assert [part.answer for part in copy.parts] == [part.answer for part in bundled.parts], id


def test_a_course_imports_its_own_helpers_relatively(tmp_path):
    (tmp_path / "templates" / "own").mkdir(parents=True)
    (tmp_path / "templates" / "_shared.py").write_text("A = 12\n")
    (tmp_path / "templates" / "own" / "_near.py").write_text("B = 5\n")
    code = """\
from .._shared import A
from ._near import B

def build(q):
    q.given(a=A, b=B)
    q.integer("product", "a * b")
    q.number("half", "product / 2", decimals=1)
"""
    assert drawn(tmp_path, code=code).parts[0].answer == "60"


def test_the_data_sets_are_also_a_relative_helper_in_every_course(tmp_path):
    code = CODE.replace("def build(q):", "from .._datasets import IMAGES\ndef build(q):")
    question = drawn(tmp_path, code=code.replace("q.draw.integer(11, 99)", "IMAGES[0].features"))
    assert question.given["a"] == 784
