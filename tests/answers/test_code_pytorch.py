"""PyTorch blanks: how they are recognised, and the rules that no single spelling shows."""

import json
from pathlib import Path

import pytest

from quizprop import Code

CASES = json.loads(Path(__file__).with_name("pytorch-spellings.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["answer"])
def test_recorded_spellings(case):
    verdict = Code(case["context"], case["reference"]).mark(case["answer"]).verdict
    assert verdict == ("right" if case["outcome"] == "same" else "wrong")
