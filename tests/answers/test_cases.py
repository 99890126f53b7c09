"""The sample answers: each key lists typed texts under their verdict."""

import ast
import json
from pathlib import Path

import pytest

from quizprop import answers

CASES = json.loads((Path(__file__).parent / "answers.json").read_text(encoding="utf-8"))


def rule_of(source):
    call = ast.parse(source, mode="eval").body
    options = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    return getattr(answers, call.func.id)(*map(ast.literal_eval, call.args), **options)


def misjudged(rule, texts_by_verdict):
    """Every text that does not get the verdict it is listed under, with the mark it got."""
    return [
        (text, expected, mark)
        for expected, texts in texts_by_verdict.items()
        for text in texts
        for mark in [rule.mark(text)]
        if (mark.verdict == "right" if expected == "not_right" else mark.verdict != expected)
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["key"])
def test_sample_answers_get_their_verdict(case):
    assert misjudged(rule_of(case["key"]), {k: v for k, v in case.items() if k != "key"}) == []
