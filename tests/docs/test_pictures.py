"""The examples in docs/pictures.md are templates that pass `check` and print."""

import re

import pytest

import quizprop
from docs.refresh import ROOT
from tests.course import write_template
from tests.docs.test_docs import blocks
from tests.pictures.files import write_picture

PAGE = ROOT / "docs/pictures.md"
EXAMPLES = list(zip(blocks(PAGE, "markdown"), ["", *blocks(PAGE, "python")], strict=True))


@pytest.mark.parametrize(("prose", "code"), EXAMPLES, ids=["pictures", "plot", "diagram"])
def test_an_example_passes_check_and_prints(course, prose, code):
    write_template(course, prose, code)
    for path in re.findall(r"\]\((pictures/.+?)\)", prose):
        write_picture(course / path)
    assert quizprop.check(draws=30).faults == []
    (course / "exam.toml").write_text('[[questions]]\ntemplate = "own/product"\n')
    quizprop.exam("exam.toml", variants=1, formats="pdf md")
    assert list((course / "out/exam/papers/figures").iterdir())
