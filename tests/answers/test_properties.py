"""What holds for every key and every text."""

from decimal import ROUND_HALF_UP, Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from quizprop.answers import Array, Choice, Integer, Number, Order, Shape
from quizprop.answers.rounding import round_half_away, show
from tests.answers.test_spellings import ARRAYS, CHOICES, FORMULAS, NUMBERS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

values = st.builds(
    lambda m, e: m * 10.0**e, st.floats(-10, 10).map(lambda m: round(m, 9)), st.integers(-18, 6)
)
precisions = st.integers(1, 5).flatmap(lambda n: st.sampled_from([{"digits": n}, {"decimals": n - 1}]))
grids = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(values, min_size=width, max_size=width), min_size=1, max_size=3)
)
OPTIONS = ["He", "Glorot", "LeCun", "zeros", "ones"]
rules = st.one_of(
    st.builds(Integer, st.integers(-(10**20), 10**20)),
    st.builds(lambda v, p, u: Number(v, unit=u, **p), values, precisions, st.sampled_from(["", "%"])),
    st.builds(lambda grid, p: Array(grid, **p), grids | grids.map(lambda grid: grid[0]), precisions),
    st.builds(Array, st.lists(st.integers(-5000, 5000), min_size=1, max_size=6)),
    st.builds(Shape, st.lists(st.none() | st.integers(1, 70000), max_size=4)),
    st.builds(Choice, st.just(OPTIONS), st.lists(st.integers(0, 4), min_size=1), st.just(True)),
    st.builds(Order, st.just(OPTIONS), st.permutations(range(5))),
    st.sampled_from([rule for rule, _ in FORMULAS]),
)

TABLE = NUMBERS + ARRAYS + FORMULAS + CHOICES
FRAGMENTS = [
    *"0123456789.,;:'\"()[]{}|^*/+-%=≈√⌈⌉²½×x e_\\$\n",
    *(
        "1e300",
        "1e-300",
        "999",
        "ln",
        "exp(",
        "max(",
        "round(",
        "log_",
        "softmax([",
        "\\frac{",
        "None",
        "s",
        "z",
    ),
]
texts = st.text(max_size=30) | st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


@seeded
@given(rules)
def test_a_key_typed_back_earns_full_marks(rule):
    # The label makes the text go through the reader, and not just equal the key's.
    for text in (rule.text, f"answer = {rule.text}"):
        assert rule.mark(text).credit == 1


@seeded
@given(values.filter(lambda value: value), precisions, st.sampled_from([-1, 1]))
def test_the_edge_is_one_unit_from_the_key(value, precision, side):
    rule = Number(float(f"{value:.6g}"), **precision)
    key, unit = Decimal(repr(rule.value)), Decimal(repr(rule.tolerance))
    if abs(key) > unit / 1000 and abs(key) < unit * 10**8:  # so that 12 digits hold the sums below
        assert rule.mark(f"{key + side * unit * Decimal('0.99'):e}").verdict == "right"
        assert rule.mark(f"{key + side * unit:e}").verdict != "right"


@seeded
@given(st.integers(0, 10**15), st.sampled_from([",", ".", " ", "'", "\u202f"]))
def test_a_count_is_exact_however_it_is_grouped(count, separator):
    typed = f"{count:,}".replace(",", separator)
    assert Integer(count).mark(typed).verdict == "right"
    assert Integer(count + 1).mark(typed).verdict == "wrong"


@settings(seeded, max_examples=400)
@given(texts)
def test_no_text_makes_mark_or_echo_raise(text):
    for rule, _ in TABLE:
        mark = rule.mark(text)
        assert 0 <= mark.credit <= 1
        assert (mark.verdict == "right") == (mark.credit == 1)
        assert "<" not in rule.echo(text)


@settings(seeded, max_examples=500)
@given(
    st.integers(-99999, 99999),
    st.integers(-9, 3),
    st.sampled_from([0, 1e-15, -1e-15, 1e-7]),
    st.integers(1, 5),
)
def test_rounding_in_floats_agrees_with_decimals(whole, exponent, noise, count):
    value = (whole * 5) * 10.0**exponent * (1 + noise)
    exact = Decimal(f"{value:.12g}")
    to_decimals = exact.quantize(Decimal(1).scaleb(-count), ROUND_HALF_UP) + 0
    assert show(value, decimals=count) == f"{to_decimals:f}"
    to_digits = exact.quantize(Decimal(1).scaleb(exact.adjusted() - count + 1), ROUND_HALF_UP)
    assert round_half_away(value, digits=count) == float(show(value, digits=count)) == float(to_digits)
