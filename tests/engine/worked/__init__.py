"""A check takes a worked example's givens and returns at least the values that the example expects."""

import json
from pathlib import Path
from types import SimpleNamespace

from quizprop.engine.functions import FUNCTIONS

CASES = json.loads((Path(__file__).parents[1] / "worked-examples.json").read_text(encoding="utf-8"))
CHECKS = {}
f = SimpleNamespace(**FUNCTIONS)


def checks(*prefixes):
    """Register a check for every case whose id starts with one of these."""

    def register(check):
        CHECKS.update({case["id"]: check for case in CASES if case["id"].startswith(prefixes)})
        return check

    return register
