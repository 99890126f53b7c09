"""What can be wrong with a template, and how each fault shows in the questions that it gives."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from quizprop.checks.self_marking import marking_faults
from quizprop.checks.typesetting import prompts_and_options, typesetting_faults
from quizprop.errors import QuizpropError
from quizprop.papers.assembly import numbered
from quizprop.papers.key import as_saved
from quizprop.papers.printed import structure
from quizprop.papers.variety import fingerprint, is_computed, is_fixed
from quizprop.questions.bank import Bank, Template
from quizprop.questions.drawing import Recipe, draw, question_seed
from quizprop.questions.loading import locate
from quizprop.questions.outline import split_list, stray_heading
from quizprop.questions.question import Question
from quizprop.questions.statements import condition
from quizprop.questions.working import named_parts

PAPERS_PER_FORM = 10
FEWEST_QUESTIONS = 30
FORMS_TYPESET = 4
_IF_MEANT = ". If that is meant, put fixed = true in its front matter"


class Fault(Struct, frozen=True):
    """One fault of a template, with a question that shows it."""

    template: str
    message: str  # starts with the template's file and line
    seed: int | None = None  # with `variant`, what `quizprop show` needs to draw the question
    variant: int = 0
    exam: bool = False  # it is on a pool's exam side


def faults_of(bank: Bank, draws: int, id: str, exam: bool = False) -> list[Fault]:
    """Find the first example of each fault. Draws come in classes that share a form, as an exam's do."""
    found: dict[str, Fault] = {}
    classes: list[list[Question]] = []
    typeset: set[str] = set()
    seed = variant = 0
    try:
        template = bank.template(id)
        for count in range(draws):
            seed, variant = count // PAPERS_PER_FORM + 1, count % PAPERS_PER_FORM
            recipe = Recipe(template, question_seed(str(seed), id), exam=exam)
            drawn = numbered([draw(recipe, variant)])[0]
            question = as_saved(drawn)  # as grading gets it
            if variant == 0:
                classes.append([])
            classes[-1].append(question)
            messages = [
                *marking_faults(template, question),
                *_working_faults(template, question),
                *_hint_faults(template, question),
                *typesetting_faults(template, question, typeset, not variant and seed <= FORMS_TYPESET),
            ]
            if not variant and numbered([draw(recipe)])[0] != drawn:
                messages.append(
                    f"{locate(template, 'random')}: one seed gives two questions; draw only from q.draw"
                )
            if structure(question) != structure(classes[-1][0]):
                messages.append(
                    f"{locate(template, 'q.draw')}: the parts differ between papers; use q.form for them"
                )
            for message in messages:
                found.setdefault(message.partition(": ")[0], Fault(id, message, seed, variant))
    except QuizpropError as error:
        return [*found.values(), Fault(id, str(error), seed or None, variant)]
    return [*found.values(), *(Fault(id, message, 1) for message in _variety(template, classes))]


def condition_faults(bank: Bank, template: Template) -> Iterator[Fault]:
    """Report a name after a statement's `needs:` or `not with:` that is no topic or template."""
    for number, line in enumerate(template.prose.split("\n"), 1):
        word, names = condition(line.strip()[2:])
        for name in names if line.startswith((" ", "\t")) and word != "framework" else ():
            try:
                bank.named_in_any(name)
            except QuizpropError as error:
                yield Fault(
                    template.id, f"{template.prose_file}, line {number}: {error.message} {error.hint}"
                )


def _working_faults(template: Template, question: Question) -> Iterator[str]:
    """Report items that were meant as a part's working, but are printed as plain list items."""
    parts = {part.name for part in question.parts}
    for part in question.parts:
        for name in (
            name for entry in split_list(part.working)[1] for name in named_parts(entry)[0] if name in parts
        ):
            yield f"{locate(template, '## Solution')}: the working of {name!r} is indented below that of {part.name!r}"
    names = [
        name for entry in split_list(question.solution)[1] for name in named_parts(entry)[0] or [entry[:30]]
    ]
    if 2 * sum(name in parts for name in names) > len(names):
        stray = next(name for name in names if name not in parts)
        where = locate(template, f" {stray}:" if f" {stray}:" in template.prose else "## ")
        yield f"{where}: {stray!r} is no part, so the solution's list is not working by part"


def _hint_faults(template: Template, question: Question) -> Iterator[str]:
    """Report a hint that prints a key, as working passed to `q.show` can, and hints that are in no section."""
    printed = _numbers(" ".join(question.wording))
    keys = {
        number for part in question.parts if not part.rule.needs_marker for number in _numbers(part.answer)
    }
    for part in question.parts:
        if told := (_numbers(part.hint) & keys) - printed:
            yield f"{locate(template, '## Hints')}: the hint for {part.name!r} gives away {min(told)}"
    if stray := stray_heading(question.whole_solution, ["Hints"]):
        yield f"{locate(template, stray)}: {stray!r} is part of the solution; start the section with '## '"


def _numbers(text: str) -> set[str]:
    """The numbers of three digits or more. Shorter ones turn up by chance."""
    found = re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d)(?:,|\{,\})(?=\d{3})", "", text))
    return {number for number in found if len(number.replace(".", "").strip("0")) >= 3}


def _variety(template: Template, classes: Sequence[Sequence[Question]]) -> Iterator[str]:
    """Report a computed template whose questions or answers hardly vary."""
    questions = [question for papers in classes for question in papers]
    if len(questions) < PAPERS_PER_FORM or is_fixed(template):
        return
    where = locate(template, "q.given")
    different = len({msgspec.json.encode([q.text, q.figures, [*prompts_and_options(q)]]) for q in questions})
    if different < min(FEWEST_QUESTIONS, len(questions) / 2):
        yield f"{where}: too little variety: {different} different questions in {len(questions)} draws{_IF_MEANT}"
    commonest = sum(max(Counter(map(fingerprint, papers)).values()) for papers in classes)
    if is_computed(questions[0]) and commonest > len(questions) / 2:
        share = commonest / len(questions)
        yield f"{where}: the answers hardly change: {share:.0%} of a class would share them{_IF_MEANT}"
