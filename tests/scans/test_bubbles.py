"""Reading rows of bubbles."""

import numpy as np
import pytest

from quizprop.responses.scans.bubbles import read_bubbles
from training.fields import DEVICES, Field


def row(marks, seed=0, device="grey", pencil=False):
    field = Field.bubbles(np.random.default_rng(seed), 5)
    hand = field.hand(None, pencil)
    for place, way in marks.items():
        hand.mark(field.cells[place], way)
    return field.scan(device, pencil)


@pytest.mark.parametrize("pencil", [False, True])
@pytest.mark.parametrize("device", DEVICES)
def test_filled_and_empty_rows_are_clean(device, pencil):
    marked = [[], [0], [4], [1, 2], [0, 1, 2, 3, 4]] * 2
    crops = [row(dict.fromkeys(places, "filled"), seed, device, pencil) for seed, places in enumerate(marked)]
    readings = read_bubbles(crops)
    assert [reading.marked for reading in readings] == marked
    # The palest pencil borders on faint.
    assert sum(bool(reading.doubt) for reading in readings) <= (1 if pencil else 0)


@pytest.mark.parametrize("device", DEVICES)
def test_a_page_of_empty_rows_has_no_marks(device):
    readings = read_bubbles([row({}, seed, device) for seed in range(20)])
    assert not any(reading.marked for reading in readings)
    # One row has a bold M, which is nearly a blot.
    assert sum(bool(reading.doubt) for reading in readings) <= 1


def test_an_empty_row_in_a_shadow_has_no_marks():
    crop = row({})
    assert read_bubbles([crop._replace(ink=0.2 + 0.8 * crop.ink)]) == [([], "")]


def test_a_row_that_is_inked_all_over_is_doubted():
    crop = row({})
    assert read_bubbles([crop._replace(ink=np.ones_like(crop.ink))])[0].doubt


@pytest.mark.parametrize("way", ["ticked", "crossed"])
def test_ticks_or_crosses_are_clean_only_as_a_habit(way):
    page = [row({seed % 5: way}, seed) for seed in range(6)]
    assert read_bubbles(page) == [([seed % 5], "") for seed in range(6)]
    assert read_bubbles(page[:1]) == [([0], "style")]
    assert read_bubbles([page[0], row({1: "filled"}), row({2: "filled"})])[:2] == [([0], "style"), ([1], "")]


def test_a_filling_among_crosses_is_doubted_as_it_may_cancel_one():
    page = [row({2: "crossed"}, seed) for seed in range(6)]
    assert read_bubbles([row({0: "filled"}), *page])[0] == ([0], "style")


@pytest.mark.parametrize(("way", "doubt"), [("cancelled", "corrected"), ("erased", "faint")])
def test_a_withdrawn_mark_is_left_out_and_doubted(way, doubt):
    assert read_bubbles([row({0: way, 3: "filled"}, seed) for seed in range(8)]) == [([3], doubt)] * 8


def test_a_faint_mark_alone_is_the_guess():
    assert read_bubbles([row({1: "faint"})]) == [([1], "faint")]


def test_other_ink_is_doubted():
    assert all(reading.doubt for reading in read_bubbles([row({2: "stray"}, seed) for seed in range(10)]))


def test_a_page_may_have_no_bubbles():
    assert read_bubbles([]) == []
