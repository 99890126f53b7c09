"""How a question's points are shared among its parts."""

from pathlib import Path

import pytest

from quizprop import exam
from quizprop.papers.key import encode_key
from tests.course import write_template

PROSE = """\
+++
about = "Five sums"
+++
Take $n = << n >>$.

## Parts
<% for name in "abcde" %>
- << name >>: What is sum << name >>?
<% endfor %>

## Solution
<% for name in "abcde" %>
- << name >>: $<< "0 + " * (9 if name in hard else 1) >> n$
<% endfor %>
"""
CODE = """\
def build(q):
    q.given(n=q.draw.integer(11, 999), hard=HARD)
    for number, name in enumerate("abcde", 1):
        q.integer(name, f"n - {number}")
"""


@pytest.fixture(autouse=True)
def exam_file(course):
    Path("test.toml").write_text('[[questions]]\ntemplate = "own/product"\npoints = 4', encoding="utf-8")


def shares(**options):
    papers = exam("test.toml", formats="md", **options).key.papers
    return {tuple(part.points for part in paper.parts) for paper in papers}


def test_the_harder_parts_get_the_larger_shares(course):
    write_template(course, PROSE, CODE.replace("HARD", '["a", "b", "d"]'))
    assert shares(variants=2) == {(1, 1, 0.5, 1, 0.5)}


def test_all_papers_have_the_same_shares_even_if_their_hard_parts_differ(course):
    write_template(course, PROSE, CODE.replace("HARD", 'q.draw.sample("abcde", 3)'))
    assert (
        len(shares(draft=True) | shares(variants=8) | shares(variants=9) | shares(variants=4, make_up=1)) == 1
    )


def test_a_printed_exam_keeps_shares_that_are_less_round(course):
    write_template(course, PROSE, CODE.replace("HARD", '["a", "b", "d"]'))
    made, printed = exam("test.toml", variants=2, formats="md"), (0.75, 0.75, 0.75, 0.75, 1.0)
    for paper in made.key.papers:
        for part, points in zip(paper.parts, printed, strict=True):
            part.points = points
    made.folders.key_file.write_bytes(encode_key(made.key))
    again = exam("test.toml", variants=3, formats="md")
    assert not [note for note in again.notes if "changed" in note or "repeats" in note]
    assert shares() | shares(variants=2, make_up=1) == {printed}


def test_a_part_that_builds_on_others_is_harder_than_one_with_long_working(course):
    chained = CODE.replace('f"n - {number}"', '"a + 1" if number > 2 else f"n - {number}"')
    write_template(course, PROSE, chained.replace("HARD", '["a", "b"]'))
    assert shares(variants=2) == {(0.5, 0.5, 1, 1, 1)}
