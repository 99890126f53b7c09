"""What was read in a part's fields becomes typed text, or says why a person has to read it."""

import pytest

from quizprop.answers.inputs import Grid, Line, Ordering, Prose, Selection
from quizprop.responses.scans.page import Field
from quizprop.responses.scans.spelling import spell

NUMBER, COUNT, SHAPE = Line("decimal"), Line("digits"), Line("tuple")
OPTIONS = ["x", "y", "z"]


@pytest.mark.parametrize(
    ("input", "texts", "typed"),
    [
        (NUMBER, ["-0,25"], "-0.25"),
        (NUMBER, ["1,234"], "1.234"),
        (COUNT, ["26,205"], "26205"),
        (COUNT, ["1.000.000"], "1000000"),
        (COUNT, ["12,5"], "12.5"),
        (SHAPE, ["-.28,100"], "(None, 28, 100)"),
        (SHAPE, ["8"], "(8,)"),
        (Grid((2,)), ["1,5", "234"], "[1.5, 234]"),
        (Grid((2, 2), "digits"), ["1,024", "2", "-3", "4"], "[[1024, 2], [-3, 4]]"),
        (Grid((2,)), ["", ""], ""),
        (Selection(OPTIONS, many=True), ["AC"], "A, C"),
        (Ordering(OPTIONS), ["C", "A", "B"], "C, A, B"),
        (Prose(3), [""], ""),
    ],
)
def test_clean_fields_are_typed(input, texts, typed):
    assert spell(input, list(map(Field, texts))) == (typed, "")


@pytest.mark.parametrize(
    ("input", "texts"),
    [
        (NUMBER, ["1,234.5"]),
        (NUMBER, ["-"]),
        (COUNT, ["2.000"]),
        (SHAPE, ["8,1,024"]),
        (Grid((2,)), ["1.5", ""]),
        (Grid((3,)), ["1", "2"]),
        (Selection(OPTIONS), ["AC"]),
        (Selection(OPTIONS), ["12"]),
        (Ordering(OPTIONS), ["C", "C", "B"]),
        (Ordering(OPTIONS), ["C", "", "B"]),
    ],
)
def test_unclear_fields_go_to_a_person(input, texts):
    assert spell(input, list(map(Field, texts))).doubt


def test_an_empty_field_with_a_doubt_is_no_blank():
    assert spell(NUMBER, [Field("", "a doubt of a later reader")]).doubt
