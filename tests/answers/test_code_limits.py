"""Code that differs only past a threshold or a slice bound, which small samples do not reach."""

import pytest

from quizprop.answers import Code
from quizprop.answers.code import libraries_of
from quizprop.source.blanks.checker import BlankChecker
from quizprop.source.values import DIFFERENT, SAME

DECLARED = {"x": (6, 4)}
CLIPPED = "x * min(1, 5 / np.linalg.norm(x))"
SIGMOID = "1 / (1 + np.exp(-x))"


def verdict(key, text, arrays):
    return Code("y = ___", key, arrays).mark(text).verdict


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("x[10:20]", "x[10:19]"),
        ("x[:100]", "x"),
        ("x", "x[:100]"),
        ("x[-100:]", "x[-50:]"),
        ("x[::10]", "x[::20]"),
        ("x[..., :10]", "x[..., :20]"),
        ("x[i:i + 32]", "x[i:i + 64]"),
        ("x[100:]", "2 * x[100:]"),
        ("x[:100].mean()", "x[:50].mean()"),
    ],
)
def test_another_slice(key, text):
    assert verdict(key, text, {}) == "wrong"
    assert verdict(key, text, {"x": (150, 24), "i": 3}) == "wrong"
    assert verdict(key, text, DECLARED) == "review"


@pytest.mark.parametrize("arrays", [{}, DECLARED])
@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("np.minimum(x, 6)", "np.minimum(x, 7)", "wrong"),
        ("np.minimum(x, 6)", "np.where(x < 6, x, 0)", "wrong"),
        ("np.clip(x, -5, 5)", "x", "wrong"),
        ("np.clip(x, a_min=0, a_max=255)", "np.maximum(x, 0)", "wrong"),
        ("x > 127", "x > 200", "wrong"),
        ("x // 10", "x // 20", "wrong"),
        (CLIPPED, "x", "wrong"),
        (CLIPPED, CLIPPED.replace("5", "6"), "wrong"),
        ("x > 0.5", "x > 0.5001", "review"),
        ("abs(x) < 1e-5", "abs(x) < 1e-4", "review"),
        ("x == 3", "x == 4", "review"),
        ("np.mean(x == 3)", "np.sum(x == 3)", "review"),
        ("np.floor(x / 100)", "np.floor(x / 200)", "review"),
        ("x / (x.std() + 1e-12)", "x / (x.std() + 1e-15)", "right"),
        ("np.maximum(0, x)", "np.clip(x, 0, 6)", "review"),
        ("x[:100]", "x[0:10 * 10, :]", "right"),
        ("x[:32] @ W", "np.dot(x[:32], W)", "right"),
        ("np.minimum(x, 6)", "np.where(x < 6, x, 6)", "right"),
        ("np.clip(x, -5, 5)", "np.minimum(np.maximum(x, -5), 5)", "right"),
        ("x > 0.5", "2 * x > 1", "right"),
        ("np.maximum(0, x)", "np.clip(x, 0, np.inf)", "right"),
        (CLIPPED, "5 * x / max(5, np.linalg.norm(x))", "right"),
        (SIGMOID, SIGMOID.replace("-x", "-np.clip(x, -500, 500)"), "right"),
        ("x / np.maximum(x * x, 1e-12)", "x / np.maximum(1e-12, x**2)", "right"),
        ("np.where(abs(x) < 2, x, 0)", "np.where(x**2 < 4, x, 0)", "right"),
        ("-np.log(x)", "-np.log(np.clip(x, 1e-12, 1))", "right"),
    ],
)
def test_limits(key, text, expected, arrays):
    assert verdict(key, text, arrays) == expected


def test_undeclared_data_is_long_enough_for_its_slice():
    assert verdict("x[:100].sum(axis=0) / 100", "x[:100].mean(axis=0)", {}) == "right"
    assert verdict("x[i:i + 64].sum() / 64", "x[i:i + 64].mean(axis=0).sum()", {}) == "right"


def test_an_overflow_far_from_any_threshold_is_not_wrong():
    key = f"{SIGMOID} * (x != 3)"
    assert verdict(key, key.replace(SIGMOID, "np.exp(x) / (1 + np.exp(x))"), DECLARED) == "review"


def test_labels_that_are_not_declared_prove_no_accuracy():
    key, text = "np.mean(p.argmax(axis=1) == y)", "np.mean(p.argmin(axis=1) == y)"
    assert verdict(key, text, {}) == "review"
    assert verdict(key, text, {"p": (6, 3), "y": "[0, 2, 1, 2, 0, 1]"}) == "wrong"


def test_labels_that_just_reach_a_threshold_cross_it():
    labels = {"y": "[0, 2, 1, 2, 0, 1]"}
    assert verdict("y % 2", "y - 2 * (y // 2)", labels) == verdict("y == 2", "y >= 2", labels) == "right"


def test_one_example_of_a_number_proves_no_other_period():
    code = Code("def schedule(epoch):\n    return ___", "0.1 * 0.5 ** (epoch // 10)", {"epoch": 25})
    texts = ["0.1 * 0.5 ** (epoch // 9)", "0.1 * 0.5 ** (epoch // 5)", "0.1 / 2 ** int(epoch / 10)"]
    assert [code.mark(text).verdict for text in texts] == ["review", "wrong", "right"]


@pytest.mark.parametrize("text", ["x[True]", "x[x[0, 0] == x[0, 0], :]"])
def test_a_truth_value_as_an_index_copies_no_large_array(text):
    assert verdict("x", text, {"x": (60_000, 784)}) == "review"


def test_a_last_batch_may_overshoot_or_not():
    code = Code("for i in range(0, len(x), 32):\n    batch = ___", "x[i:i + 32]", {"x": (69, 4)})
    assert code.mark("x[i:min(i + 32, len(x))]").verdict == "right"


def test_a_verdict_does_not_depend_on_the_answers_marked_before():
    fresh, used = (BlankChecker(libraries_of("keras"), "y = ___", ("x[:41 // 4]",), ()) for _ in range(2))
    assert used.judge("x[:3]").likeness == DIFFERENT  # which is found by guessing at x
    assert used.judge("x[:42 // 4]").likeness == fresh.judge("x[:42 // 4]").likeness == SAME
