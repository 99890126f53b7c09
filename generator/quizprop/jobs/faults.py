"""What can be wrong with a template, and how each fault shows in the questions that it gives."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import msgspec
from msgspec import Struct

from quizprop.answers import Array, Choice, Formula, Integer, Number, Shape
from quizprop.answers.formulas import FormulaError
from quizprop.answers.numeric import Numeric
from quizprop.errors import QuizpropError
from quizprop.grading.calculator import Calculator
from quizprop.grading.candidates import fits
from quizprop.grading.marking import mark_question
from quizprop.jobs.misprints import misprints
from quizprop.papers.assembly import numbered
from quizprop.papers.key import Paper, Settings
from quizprop.papers.printed import structure
from quizprop.papers.variety import fingerprint, is_computed
from quizprop.questions.bank import Bank, Template
from quizprop.questions.drawing import Recipe, draw, question_seed
from quizprop.questions.loading import locate, locate_named
from quizprop.questions.question import Part, Question
from quizprop.questions.solving import solve
from quizprop.render import wording
from quizprop.render.pages import paper_source, solutions_source
from quizprop.render.pdf import compile_pdf
from quizprop.render.typst_text import to_typst

PAPERS_PER_FORM = 10
FEWEST_QUESTIONS = 30
FORMS_TYPESET = 4
# What a typesetting error quotes: an unknown command, a missing glyph, an image, the start of a formula.
_CLUES = [r"\\[A-Za-z]+(?= is not)", "(?<=character ').", "(?<=image ')[^']+", r"(?<=\$)[^\d$]{1,12}"]


class Fault(Struct, frozen=True):
    template: str
    message: str  # starts with the template's file and line
    seed: int | None = None  # with `variant`, what `quizprop show` needs to draw the question
    variant: int = 0
    exam: bool = False  # it is on a pool's exam side


def faults_of(bank: Bank, draws: int, id: str, exam: bool = False) -> list[Fault]:
    """The first example of each fault. Draws come in classes that share a form, as an exam's do."""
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
            question = msgspec.json.decode(msgspec.json.encode(drawn), type=Question)  # as grading gets it
            classes += [[]] * (not variant)
            classes[-1].append(question)
            messages = [
                *_marking(template, question),
                *_typesetting(template, question, typeset, not variant and seed <= FORMS_TYPESET),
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


def _marking(template: Template, question: Question) -> Iterator[str]:
    parts = [part for part in question.parts if part.kind != "written"]
    key = {part.label: _respelled(part) for part in parts}

    def fault(message: str) -> str:
        return f"{locate_named(template, message)}: {message}"

    marks, calculator = mark_question(question, key), Calculator(question)
    for part in parts:
        carries = [formula for formula in (part.formula, part.other_formula) if calculator.inputs[formula]]
        if not all(_leads_to_key(formula, part, calculator) for formula in carries):
            yield fault(f"the follow-through of {part.name!r} does not give its key, {part.answer}")
        if marks[part.label].verdict != "right":
            yield fault(
                f"the key of {part.name!r}, {part.answer}, fails its own marking: {marks[part.label].reason}"
            )
        for mistake in part.mistakes:
            mark = mark_question(question, key | {part.label: mistake.answer})[part.label]
            if mark.verdict == "right":
                yield fault(f"the mistake {mistake.id!r} passes as right in {part.name!r}")
            elif mark.mistake != mistake.id:
                yield fault(f"the mistake {mistake.id!r} is not recognised in {part.name!r}: {mark.reason}")

    for label, mark in mark_question(question, typed := key | _rounding_as_told(question)).items():
        if label in key and marks[label].verdict == "right" and mark.verdict != "right":
            name = next(part.name for part in parts if part.label == label)
            yield fault(
                f"a student who rounds as told loses marks in {name!r}, with {typed[label] or 'no answer'}"
            )


def _respelled(part: Part) -> str:
    """The key spelt a little differently, since the marker takes its exact text on trust."""
    return part.answer if part.kind == "code" else part.answer.lower() if part.options else f"= {part.answer}"


def _leads_to_key(formula: str, part: Part, calculator: Calculator) -> bool:
    """Whether a part's follow-through gives its key when every earlier answer is the key."""
    rule, keys = part.rule, list(map(calculator.truth, calculator.inputs[formula]))
    if isinstance(rule, Formula):
        return rule.means(part.answer, calculator.written_out(formula, keys))
    result = calculator.result(formula, keys)
    if isinstance(rule, Choice):
        return bool(result == [index in rule.right for index in range(len(rule.options))])
    return isinstance(rule, Numeric) and fits(result, part) and rule.matches(rule.value, result)


def _rounding_as_told(question: Question) -> dict[str, str]:
    """The answers of a student who goes on from each rounded answer."""
    scope, typed = dict(question.given), {}

    for part in question.parts:
        if isinstance(rule := part.rule, Integer | Number | Array | Shape):
            try:
                rule = rule.with_value(solve(part.formula, question, scope)) if part.formula else rule
                typed[part.label] = rule.text
            except (FormulaError, ValueError):
                typed[part.label] = ""  # they are stuck, as when a rounded value is a divisor of 0
            scope[part.name] = rule.rounded
    return typed


def _typesetting(template: Template, question: Question, typeset: set[str], as_pdf: bool) -> Iterator[str]:
    texts = [question.text, wording.worked_solution(question), *_asked(question)]
    texts += [mistake.explanation for part in question.parts for mistake in part.mistakes]
    characters = set("".join(texts))
    if re.search(r"\$\S[^$]*\$|\\[A-Za-z(\[]", question.about):
        yield f"{template.prose_file}: `about` is plain text, and prints LaTeX as it is; type the signs themselves"
    try:
        for text in texts:
            to_typst(text)
            yield from islice(misprints(template, text), 1)
        # Only a PDF shows a missing glyph, so any question that brings a new character is made into one.
        if as_pdf or any(not character.isascii() for character in characters - typeset):
            typeset |= characters
            for source in (paper_source, solutions_source):
                compile_pdf(source(Paper(id="", questions=[question]), Settings(title="")))
    except QuizpropError as error:
        clues = (clue[0] for pattern in _CLUES if (clue := re.search(pattern, error.message)))
        yield f"{locate(template, next(clues, ''))}: {error.message}"


def _asked(question: Question) -> Iterator[str]:
    for part in question.parts:
        yield part.prompt
        yield from sorted(part.options)


def _variety(template: Template, classes: Sequence[Sequence[Question]]) -> Iterator[str]:
    questions = [question for papers in classes for question in papers]
    if not template.code or len(questions) < PAPERS_PER_FORM:
        return  # a question in Markdown alone is meant to be fixed
    where = locate(template, "q.given")
    different = len({msgspec.json.encode([q.text, q.figures, [*_asked(q)]]) for q in questions})
    if different < min(FEWEST_QUESTIONS, len(questions) / 2):
        yield f"{where}: too little variety: {different} different questions in {len(questions)} draws"
    commonest = sum(max(Counter(map(fingerprint, papers)).values()) for papers in classes)
    if is_computed(questions[0]) and commonest > len(questions) / 2:
        yield f"{where}: the answers hardly change: {commonest / len(questions):.0%} of a class would share them"
