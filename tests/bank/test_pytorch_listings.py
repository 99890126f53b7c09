"""Real PyTorch confirms the topic's planted bugs, its named mistakes, and the marks of other spellings."""

import tomllib
from itertools import permutations
from pathlib import Path
from types import SimpleNamespace

import pytest

from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.loading import load_build
from quizprop.questions.pinning import pin
from tests.bank import pytorch_bugs, pytorch_tasks
from tests.bank.pytorch_checks import pytorch as checks
from tests.bank.pytorch_checks.pytorch import filled, part_named, with_steps
from tests.bank.test_keys import agrees

BANK = Bank(framework="pytorch")
CASES = tomllib.loads(Path(__file__).with_name("pytorch_spellings.toml").read_text(encoding="utf-8"))["case"]
SPELLINGS = [(case["template"], case["pins"], case["blanks"]) for case in CASES]
each_case = pytest.mark.parametrize(
    ("name", "pins", "spellings"), SPELLINGS, ids=[pins.get("bug", name) for name, pins, _ in SPELLINGS]
)


def pinned(name, **pins):
    return draw(pin(Recipe(BANK.template(f"pytorch/{name}"), "listing"), pins))


def does_task(question, source):
    name = question.template.removeprefix("pytorch/").replace("-", "_")
    task = getattr(pytorch_bugs if name == "find_the_bug" else pytorch_tasks, name)
    try:
        task(source, SimpleNamespace(**question.given))
    except Exception:  # a wrong script may raise anything
        return False
    return True


def judged(question, spellings):
    """Each spelling with its blank, whether it does the task, and its verdict."""
    for name, texts in spellings.items():
        part = part_named(question, name)
        for text in (text.format(**question.given) for text in texts):
            yield name, text, does_task(question, filled(part, text)), part.rule.mark(text).verdict


@each_case
def test_the_keys_hold_and_every_named_mistake_in_a_blank_fails_the_task(name, pins, spellings):
    question = pinned(name, **pins)
    expected = getattr(checks, name.replace("-", "_"))(question)
    for part in question.parts:
        assert agrees(part, expected[part.name]), part.name
        for mistake in part.mistakes if part.kind == "code" else []:
            assert not does_task(question, filled(part, mistake.answer)), mistake.answer


def test_every_bug_has_a_case():
    cases = {pins["bug"] for name, pins, _ in SPELLINGS if name == "find-the-bug"}
    assert cases == set(load_build(BANK.template("pytorch/find-the-bug")).__globals__["BUGS"])


@each_case
def test_a_spelling_is_never_given_the_wrong_verdict(name, pins, spellings):
    marks = list(judged(pinned(name, **pins), spellings))
    assert [mark for mark in marks if mark[3] == ("wrong" if mark[2] else "right")] == []


def test_only_the_keys_order_of_the_loop_does_the_task():
    question = pinned("training-loop", task="order", classes=4)
    clear, forward, *_ = steps = checks.steps_in_order(question)
    source = filled(question.parts[0])
    # The prompt puts the clearing before the forward pass, and a line cannot come before a name that it uses.
    orders = [order for order in permutations(steps) if order.index(clear) < order.index(forward)]
    orders = [
        order for order in orders if order.index(forward) < order.index(steps[2]) < order.index(steps[3])
    ]
    assert [order for order in orders if does_task(question, with_steps(source, order))] == [tuple(steps)]
