"""Which templates can be set on a teacher's or a student's own model."""

from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.questions.bank import Bank, Template
from quizprop.questions.drawing import Recipe, draw

# These suit any model, and neither prints what the other asks.
FOR_ANY_MODEL = ("parameters/memory", "parameters/summary-table")


def suits(template: Template, model: Network) -> bool:
    """Whether the template can ask about this model."""
    try:
        draw(Recipe(template, "suits", model=model))
    except QuizpropError:
        return False
    return True


def about_model(bank: Bank, model: Network, name: str = "") -> list[str]:
    """The ids in a topic or template that suit the model. Without a name, those for a worksheet about it."""
    able = [id for id in bank.ids if bank.template(id).front.own_model]
    if not name:
        ids = [id for id in able if id in FOR_ANY_MODEL or not bank.bundled(id)]
    elif not (ids := [id for id in bank.named(name) if id in able]):
        raise QuizpropError(f"{name} cannot ask about your model.", f"These can: {', '.join(able)}.")
    # If none suits it, drawing the first says why.
    return [id for id in ids if suits(bank.template(id), model)] or ids[:1]
