"""Which templates can be set on a teacher's or a student's own model."""

from pathlib import Path

from quizprop.course.course import Course
from quizprop.engine import Network
from quizprop.errors import QuizpropError
from quizprop.questions.bank import Bank, Template
from quizprop.questions.drawing import Recipe, draw

# These suit any model, and neither prints what the other asks.
FOR_ANY_MODEL = ("parameters/memory", "parameters/summary-table")


def bank_and_model(
    course: Course | None, framework: str | None, file: Path | str | None, input: str | None
) -> tuple[Bank, Network | None]:
    """Open the bank and read the model, if there is one. Unless a framework is chosen, it is the model's."""
    bank = Bank(course, framework)
    if file is None:
        if input:
            raise QuizpropError("An input shape needs a model.", "Name its file with --model.")
        return bank, None
    model = model_for(bank, Path(file), input)
    return (bank if model.framework is bank.framework else Bank(course, model.framework.id)), model


def model_for(bank: Bank, file: Path, input: str | int | list[int] | None) -> Network:
    """Read a model, and refuse it if another framework has been chosen."""
    from quizprop.answers.keras.model_source import read_model

    model = read_model(file, input)
    if bank.chosen and bank.chosen is not model.framework:
        raise QuizpropError(
            f"{file.name} builds a {model.framework} model, but the questions are to be in {bank.chosen}.",
            f"Give a {bank.chosen} model, or choose the framework {model.framework.id}.",
        )
    return model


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
