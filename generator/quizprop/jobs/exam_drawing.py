"""Drawing and replaying a class's papers on every core, with the same result as on one."""

from collections.abc import Sequence

from msgspec import structs

from quizprop.errors import QuizpropError
from quizprop.jobs.workers import Workers
from quizprop.papers.key import Key, Paper, Settings
from quizprop.papers.printed import first_difference, structure
from quizprop.papers.variants import Blueprint, by_template, repeats_note


def replay_saved_papers(
    saved: Key, blueprint: Blueprint, settings: Settings, workers: Workers
) -> tuple[list[Paper], str]:
    """The saved papers with today's keys, or else none and how their print would change."""
    for name in settings.__struct_fields__:
        if name != "short_credit" and getattr(settings, name) != getattr(saved.settings, name):
            return [], f"{name!r} is not what it was ({str(getattr(saved.settings, name))[:60]!r})"
    papers = []
    work = [(number, paper.questions) for number, paper in enumerate(saved.papers)]
    for number, questions in enumerate(workers.map(blueprint.replay, work, "Checking saved papers")):
        old = saved.papers[number]
        new = structs.replace(old, questions=blueprint.arrange(number, questions))
        if difference := first_difference(old.questions, new.questions):
            return [], f"on paper {old.id}, {difference}"
        papers.append(new)
    return papers, ""


def draw_new_papers(
    papers: Sequence[Paper],
    blueprint: Blueprint,
    existing: Sequence[Paper],
    workers: Workers,
    notes: list[str],
) -> None:
    """Fill the papers that have no questions yet, with answers that no other paper has."""
    numbers = [number for number, paper in enumerate(papers) if not paper.questions]
    new = dict(zip(numbers, workers.map(blueprint.draw, numbers, "Drawing questions"), strict=True))
    work = by_template(new, (question for paper in existing for question in paper.questions))
    spent = []
    for template, (replacements, ran_out) in zip(
        work, workers.map(blueprint.keep_apart, [*work.values()], "Keeping answers apart"), strict=True
    ):
        spent += [template] * ran_out
        for (number, slot), question in replacements.items():
            new[number][slot] = question
    for number, questions in new.items():
        papers[number].questions = blueprint.arrange(number, questions)

    expected = [structure(question) for question in papers[0].by_slot]
    for question in (question for questions in new.values() for question in questions):
        if structure(question) != expected[question.slot]:
            raise QuizpropError(
                f"{question.template} gives papers different parts, so they would not be equally hard.",
                "Draw whatever decides the parts, their sizes or their number of options from q.form.",
            )
    everyone = {paper.id: paper for paper in (*existing, *papers)}.values()
    for template in spent:
        questions = [
            question for paper in everyone for question in paper.questions if question.template == template
        ]
        notes += filter(None, [repeats_note(template, questions)])
