"""Real PyTorch decides which ways to fill `convolution/pytorch-blanks` do its task, and the marks must agree."""

from types import SimpleNamespace

import pytest

from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.pinning import pin
from tests.bank.pytorch_checks.convolution import assert_builds_as_described
from tests.bundled import PYTORCH_BANK

PINS = {"filters": 12, "kernel": 5, "stride": 3, "pooling": "Max"}
RIGHT = {
    "kernel": ["(5, 5)", "kernel_size=5", "kernel_size=(5,5)"],
    "padding": ["'same'", "(2, 2)", "5 // 2"],
    "pool": ["nn.MaxPool2d(2, 2)", "nn.MaxPool2d((2, 2))", "torch.nn.MaxPool2d(kernel_size=2, stride=2)"],
    "stride": ["3", "stride=(3, 3)", "stride=3, padding=0"],
}
WRONG = {
    "kernel": ["3", "25"],
    "padding": ["'valid'", "1", "same"],
    "pool": [
        "nn.AvgPool2d(2)",
        "nn.MaxPool2d(2, 1)",
        "nn.MaxPool1d(2)",
        "nn.MaxPool2d()",
        "nn.MaxPooling2D(2)",
    ],
    "stride": ["stride=2", "padding=3", "dilation=3"],
}
RIGHT_HEADS = {
    "flatten": ["nn.Flatten(1)", "nn.Flatten(start_dim=1, end_dim=-1)", "torch.nn.Flatten()"],
    "mean": ["nn.AdaptiveAvgPool2d((1, 1))", "nn.AdaptiveAvgPool2d(output_size=1)"],
}
WRONG_HEADS = {
    "flatten": ["nn.Flatten(0)", "nn.Flatten(2)", "nn.Flatten"],
    "mean": ["nn.AdaptiveMaxPool2d(1)", "nn.AdaptiveAvgPool2d(2)"],
}
each_head = pytest.mark.parametrize("head", RIGHT_HEADS)


def drawn(head):
    return draw(pin(Recipe(PYTORCH_BANK.template("convolution/pytorch-blanks"), "1"), PINS | {"head": head}))


def does_task(question, part, text):
    try:
        assert_builds_as_described(part.rule.context.replace("___", text), SimpleNamespace(**question.given))
    except (AssertionError, AttributeError, NameError, RuntimeError, TypeError):
        return False
    return True


def judged(question, spellings):
    """By blank and spelling: whether it does the task, and its verdict."""
    return {
        (part.name, text): (does_task(question, part, text), part.rule.mark(text).verdict)
        for part in question.parts
        for text in spellings.get(part.name, [])
    }


@each_head
def test_other_spellings_that_do_the_task_are_right(head):
    marks = judged(drawn(head), RIGHT | {"head": RIGHT_HEADS[head]})
    assert marks == dict.fromkeys(marks, (True, "right"))


@each_head
def test_named_mistakes_and_other_spellings_that_fail_the_task_are_wrong(head):
    question, wrong = drawn(head), WRONG | {"head": WRONG_HEADS[head]}
    named = {part.name: [mistake.answer for mistake in part.mistakes] for part in question.parts}
    marks = judged(question, wrong) | judged(question, named)
    assert marks == dict.fromkeys(marks, (False, "wrong"))


def test_a_fixed_window_is_not_taken_for_the_mean_of_any_map():
    marks = judged(drawn("mean"), {"head": [f"nn.AvgPool2d({side})" for side in range(1, 11)]})
    assert set(marks.values()) <= {(False, "wrong"), (False, "review")}
