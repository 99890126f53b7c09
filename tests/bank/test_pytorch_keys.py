"""Every computed template, as a PyTorch course gets it, against its independent check."""

from importlib import import_module
from importlib.util import find_spec

import pytest

from quizprop.questions.bank import Bank
from tests.bank import pytorch_checks
from tests.bank.test_keys import assert_keys_agree

BANK = Bank(framework="pytorch")
COMPUTED = [id for id in BANK.ids if BANK.template(id).code]


def package_of(id):
    topic, name = id.replace("-", "_").split("/")
    module = f"{pytorch_checks.__name__}.{topic}"
    has_own = find_spec(module) and hasattr(import_module(module), name)
    return pytorch_checks.__name__ if has_own else "tests.bank.checks"


@pytest.mark.parametrize("id", COMPUTED)
def test_key_agrees_with_an_independent_check(id):
    assert_keys_agree(BANK.template(id), package_of(id))
