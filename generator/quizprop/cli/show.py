"""`quizprop show`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from quizprop.cli.options import framework_option, input_option
from quizprop.errors import QuizpropError

if TYPE_CHECKING:
    from quizprop.questions.drawing import Recipe
    from quizprop.questions.question import Question


@click.command("show")
@click.argument("template")
@click.option("--seed", help="The same seed gives the same question, here and in `quiz TEMPLATE`.")
@click.option("--variant", default=0, help="Other numbers in the same form, as on another paper of an exam.")
@click.option("--exam", is_flag=True, help="For teachers: draw a pool's statements from its exam side.")
@click.option("--pin", "pins", multiple=True, metavar="NAME=VALUE", help="Fix a given, as in an exam file.")
@click.option("--parts", default="", metavar="A,B", help="Ask only these parts, by name or letter.")
@click.option("--model", type=click.Path(path_type=Path), help="Set it on the model in this file.")
@input_option
@framework_option
def command(
    template: str,
    seed: str | None,
    variant: int,
    exam: bool,
    pins: tuple[str, ...],
    parts: str,
    model: Path | None,
    input: str | None,
    framework: str | None,
) -> None:
    """Print one question with its solution, its parts' names and what can be pinned."""
    from quizprop.locale import gettext
    from quizprop.papers.quiz import new_seed
    from quizprop.questions.drawing import Recipe, draw, question_seed
    from quizprop.questions.limits import Limits
    from quizprop.questions.own_model import bank_and_model
    from quizprop.questions.pool import is_for_exams_only
    from quizprop.questions.shaping import shaped
    from quizprop.render.markdown import key_line, question_markdown, solution_markdown

    bank, network = bank_and_model(None, framework, model, input)
    found, seed = bank.template(template), seed or new_seed()
    if not exam and is_for_exams_only(found.prose):
        raise click.ClickException(f"{found.id} has only an exam side. Add --exam to see it.")
    limits = Limits(bank.taught_names)
    recipe = Recipe(found, question_seed(seed, found.id), model=network, exam=exam, limits=limits)
    question = draw(shaped(recipe, _read_pins(pins), parts.replace(",", " ").split()), variant)
    blocks = [
        click.style(f"# {question.template} · {gettext('seed {seed}', seed=seed)}", bold=True),
        question_markdown(question),
        click.style(f"## {gettext('Solution')}", bold=True),
        key_line(question),
        solution_markdown(question),
        click.style(_for_exam_files(recipe, question), dim=True),
    ]
    click.echo("\n\n".join(filter(None, blocks)))


def _read_pins(pins: tuple[str, ...]) -> dict[str, Any]:
    """Read each `name=value` as TOML. A bare word is text, since shells take quotes away."""
    import tomllib

    read = {}
    for pin in pins:
        name, equals, value = map(str.strip, pin.partition("="))
        try:
            read[name] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            if not equals or not value[:1].isalpha():
                raise QuizpropError(
                    f"{pin!r} is not a pin.", 'Write one to each --pin, as in --pin "z=[2, 4, 6, 8]".'
                ) from None
            read[name] = value
    return read


def _for_exam_files(recipe: "Recipe", question: "Question") -> str:
    """The names of the parts, and each given with what it may be pinned to."""
    from quizprop.questions.pin_wording import allowed, as_toml
    from quizprop.questions.survey import Survey

    survey = Survey(recipe)
    lines = ["Parts: " + ", ".join(f"({part.letter}) {part.name}" for part in question.parts)]
    names = [name for name, values in survey.givens.items() if "\\n" not in repr(values[0])]
    if names:
        lines.append("Givens, and what each can be pinned to:")
    for name in names:
        now = as_toml({name: question.given[name]}) if name in question.given else f"{name} (in another form)"
        lines.append(f"  {now}: {allowed(survey, name)}")
    if recipe.template.front.own_model:
        lines.append("It can be set on your own model.")
    return "\n".join(lines)
