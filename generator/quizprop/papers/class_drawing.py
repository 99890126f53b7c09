"""Drawing a class's papers on every core, with the same result as on one."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from quizprop.errors import QuizpropError, some
from quizprop.papers.borrowing import lend
from quizprop.papers.corrections import compare
from quizprop.papers.key import Key, Paper
from quizprop.papers.past import Past
from quizprop.papers.printed import structure
from quizprop.papers.repeats import earlier_notes, fixed_slots
from quizprop.papers.settings import Settings
from quizprop.papers.variants import Blueprint, by_template, repeats_note
from quizprop.questions.question import Question
from quizprop.workers import Workers

Draws = dict[int, list[Question | str]]  # by paper and slot; a fault stands where there is no question
PrintTest = Callable[[Question, Settings], None]  # raises QuizpropError if the question cannot be printed


def without_unprintable(blueprint: Blueprint, saved: Key, try_to_print: PrintTest) -> Blueprint:
    """Count as broken each template that has changed since the key was saved, and cannot be printed now."""
    findings = compare(replace(blueprint, sitting=saved.sitting), (0, saved.papers[0]))
    drawn = blueprint.try_to_draw(0) if findings else []
    for question in (q for finding in findings if isinstance(q := drawn[finding.slot], Question)):
        try:
            try_to_print(question, saved.settings)
        except QuizpropError as error:
            broken = replace(blueprint.slots[question.slot], recipe=None, fault=(error.message, error.hint))
            blueprint = blueprint.with_slot(question.slot, broken)
    return blueprint


def draw_new_papers(
    papers: Sequence[Paper],
    blueprint: Blueprint,
    existing: Sequence[Paper],
    lenders: Sequence[Key],
    past: Past,
    workers: Workers,
) -> list[str]:
    """Fill the papers that have no questions yet, with answers that no other paper has. Returns notes.

    They get the parts and points of the `lenders`, if there are any, whose questions stand in where needed.
    """
    numbers = [number for number, paper in enumerate(papers) if not paper.questions]
    if not numbers:
        return []
    draw: Callable[[int], Sequence[Question | str]] = blueprint.draw
    results = workers.map(blueprint.try_to_draw if lenders else draw, numbers, "Drawing questions")
    new: Draws = {number: list(questions) for number, questions in zip(numbers, results, strict=True)}
    model = lenders[0].papers[0].by_slot if lenders else new[numbers[0]]
    expected = [structure(question) for question in model if isinstance(question, Question)]
    spent = _keep_apart(new, blueprint, existing, past, bool(lenders), workers)

    notes = []
    for slot, parts in enumerate(expected):
        unfit = {
            number: drawn if isinstance(drawn, str) else ""
            for number in numbers
            if isinstance(drawn := new[number][slot], str) or structure(drawn) != parts
        }
        if unfit and not lenders:
            raise QuizpropError(
                f"{blueprint.slots[slot].id} gives papers different parts, so they would not be equally hard.",
                "Draw whatever decides the parts, their sizes or their number of options from q.form.",
            )
        if unfit:
            notes.append(_borrow(papers, new, slot, unfit, lenders))
    for number, questions in new.items():
        papers[number].questions = blueprint.arrange(
            number, [q for q in questions if isinstance(q, Question)]
        )
    everyone = [paper.by_slot for paper in papers]
    fixed = fixed_slots(everyone, blueprint.slots, spent)
    varied = [
        id
        for id in spent
        if any(slot.id == id and place not in fixed for place, slot in enumerate(blueprint.slots))
    ]
    again = earlier_notes([everyone[number] for number in numbers], past, fixed)
    return [*notes, *_repeats(varied, [*existing, *papers]), *again]


def _keep_apart(
    new: Draws, blueprint: Blueprint, existing: Sequence[Paper], past: Past, forgiving: bool, workers: Workers
) -> list[str]:
    """Draw again whatever repeats another paper's answers. Returns the templates that ran out."""
    drawn = ((number, q) for number, questions in new.items() for q in questions if isinstance(q, Question))
    work = by_template(drawn, (question for paper in existing for question in paper.questions), past.answers)
    job = blueprint.try_to_keep_apart if forgiving else blueprint.keep_apart
    spent = []
    for template, (replacements, ran_out) in zip(
        work, workers.map(job, [*work.values()], "Keeping answers apart"), strict=True
    ):
        if ran_out:
            spent.append(template)
        for (number, slot), question in replacements.items():
            new[number][slot] = question
    return spent


def _borrow(
    papers: Sequence[Paper], new: Draws, slot: int, unfit: dict[int, str], lenders: Sequence[Key]
) -> str:
    """Give these papers saved questions in the slot, and return a note that says so."""
    loans = lend(lenders, slot, len(unfit))
    pairs = []
    for number, loan in zip(unfit, loans, strict=True):
        paper, new[number][slot] = papers[number], loan.question
        paper.borrowed = (paper.borrowed or {}) | {slot: loan.origin}
        pairs.append(f"{paper.id} has that of {loan.code}")
    cause = next(filter(None, unfit.values()), "The template now has other parts or points.")
    return (
        f"Question {slot + 1} ({loans[0].question.template}) of a new paper repeats a saved paper's: "
        f"{some(pairs)}. {cause}"
    )


def _repeats(spent: Sequence[str], papers: Sequence[Paper]) -> Iterator[str]:
    everyone = {paper.id: paper for paper in papers}.values()
    for template in spent:
        questions = [q for paper in everyone for q in paper.questions if q.template == template]
        if note := repeats_note(template, questions):
            yield note
