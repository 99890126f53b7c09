"""The bundled templates, in each framework that gives them a form of their own."""

import pytest

from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw

BANK, PYTORCH_BANK = Bank(), Bank(framework="pytorch")


def differs_in_pytorch(id):
    """Whether it asks for the framework, or follows it through the engine or a helper."""
    template = PYTORCH_BANK.template(id)
    if id not in BANK.ids or "framework" in template.prose + template.code:
        return True
    return draw(Recipe(template, "differs")) != draw(Recipe(BANK.template(id), "differs"))


TEMPLATES = [
    *map(BANK.template, BANK.ids),
    *map(PYTORCH_BANK.template, filter(differs_in_pytorch, PYTORCH_BANK.ids)),
]
COMPUTED = [template for template in TEMPLATES if template.code]


def for_each(templates):
    """Run a test on each of these, as its argument `template`."""
    return pytest.mark.parametrize("template", templates, ids=lambda one: f"{one.id}-{one.framework.id}")
