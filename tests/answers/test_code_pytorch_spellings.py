"""Thousands of ways to fill a blank, each judged by real PyTorch.

A listing has `code` with a blank, its `key`, perhaps `arrays`, and `answers` both right and wrong. Only PyTorch sees
`before`, and `after`, which leaves in `out` what the answers are compared by. `missed` lists those that PyTorch finds
to do the key's job, but that are marked wrong since their statement does something else. The manual states that limit.
"""

import tomllib
from pathlib import Path

import pytest

from quizprop import Code
from tests.answers.pytorch_oracle import does_the_same


def listings(name):
    path = Path(__file__).with_name("pytorch-listings") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))["listing"]


def marks(listing):
    code = Code(listing["code"], listing["key"], listing.get("arrays", {}))
    return {text: code.mark(text).verdict for text in listing["answers"]}


@pytest.mark.parametrize(
    "listing", listings("with-data") + listings("undeclared"), ids=lambda one: one["key"]
)
def test_a_verdict_is_the_one_that_pytorch_gives(listing):
    decided = {text: verdict for text, verdict in marks(listing).items() if verdict != "review"}
    mistaken = {
        text: verdict
        for text, verdict in decided.items()
        if (verdict == "right") != does_the_same(listing, text)
    }
    assert mistaken == dict.fromkeys(listing.get("missed", []), "wrong")


@pytest.mark.parametrize(("name", "most"), [("with-data", 0.14), ("undeclared", 0.27)])
def test_most_answers_get_a_verdict(name, most):
    verdicts = [verdict for listing in listings(name) for verdict in marks(listing).values()]
    assert verdicts.count("review") / len(verdicts) <= most
