"""The names of an array's entries and a shape's axes, wherever a student writes an answer."""

import pytest

from quizprop import Array, Shape
from quizprop.papers.settings import Settings
from quizprop.render.markdown import paper_markdown
from quizprop.render.pages import paper_source
from quizprop.render.pdf import compile_pdf
from tests.grading.course import part
from tests.render.test_answer_sheet import pages, sheet_of, text


def named_paper():
    scores = part("a", "scores", Array([1, 0.5], decimals=1, names=["precision", "recall"]), 1)
    return sheet_of([[scores, part("b", "size", Shape((4, 3), names=["height", "width"]), 1)]])


@pytest.mark.parametrize("answer_sheet", [False, True])
def test_names_are_printed_with_the_boxes(answer_sheet):
    printed = pages(
        compile_pdf(paper_source(named_paper(), Settings(title="Exam", answer_sheet=answer_sheet)))
    )
    last = [words for words in map(text, printed) if "precision" in words][-1]
    assert "precision recall" in last and "(height, width)" in last
    assert ("Answer sheet" in last) == answer_sheet


def test_markdown_gives_the_order():
    markdown = paper_markdown(named_paper(), Settings(title="Exam"))
    assert "in the order precision, recall" in markdown and "in the order height, width" in markdown


@pytest.mark.parametrize("names", [["a"], ["a", "a"], "ab", ["a", " "]])
def test_each_entry_needs_a_name_of_its_own(names):
    with pytest.raises(ValueError, match="names"):
        Array([1, 2], names=names)
