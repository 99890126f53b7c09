"""`quizprop show`"""

import click


@click.command("show")
@click.argument("template")
@click.option("--seed", help="The same seed gives the same question, here and in `quiz TEMPLATE`.")
@click.option("--variant", default=0, help="Other numbers in the same form, as on another paper of an exam.")
@click.option("--exam", is_flag=True, help="For teachers: draw a pool's statements from its exam side.")
def command(template: str, seed: str | None, variant: int, exam: bool) -> None:
    """Print one question with its solution."""
    from quizprop.locale import gettext
    from quizprop.papers.quiz import new_seed
    from quizprop.questions.bank import Bank
    from quizprop.questions.drawing import Recipe, draw, question_seed
    from quizprop.questions.pool import is_for_exams_only
    from quizprop.render.markdown import key_line, question_markdown, solution_markdown

    found, seed = Bank().template(template), seed or new_seed()
    if not exam and is_for_exams_only(found.prose):
        raise click.ClickException(f"{found.id} has only an exam side. Add --exam to see it.")
    question = draw(Recipe(found, question_seed(seed, found.id), exam=exam), variant)
    pinnable = ", ".join(
        f"{name} = {value!r}" for name, value in question.given.items() if "\n" not in str(value)
    )
    blocks = [
        click.style(f"# {question.template} · {gettext('seed {seed}', seed=seed)}", bold=True),
        question_markdown(question),
        click.style(f"## {gettext('Solution')}", bold=True),
        key_line(question),
        solution_markdown(question),
        click.style(f"Givens: {pinnable}", dim=True) if pinnable else "",
    ]
    click.echo("\n\n".join(filter(None, blocks)))
