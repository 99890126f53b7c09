"""Blanks in whole listings, where the lines around a blank settle what is right."""

import tomllib
from pathlib import Path

import pytest

from quizprop.answers.code import Code

LISTINGS = tomllib.loads((Path(__file__).parent / "code-listings.toml").read_text(encoding="utf-8"))


def cases():
    for case in LISTINGS.values():
        for marked, typed in case["blanks"].items():
            before, key, after = marked.replace("⟧", "⟦").split("⟦")
            assert case["listing"].count(before + key + after) == 1, marked
            context = case["listing"].replace(before + key + after, f"{before}___{after}")
            expected = {text: verdict for verdict, texts in typed.items() for text in texts}
            yield pytest.param(Code(context, key, case["arrays"]), expected, id=marked)


ALL = list(cases())


@pytest.mark.parametrize(("code", "expected"), ALL)
def test_answers_get_their_verdicts(code, expected):
    assert {text: code.mark(text).verdict for text in expected} == expected
