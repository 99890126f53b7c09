"""A student who keeps five significant digits while working, as the paper asks, earns the marks."""

import ast

import numpy as np

from quizprop.answers import Array, Number
from quizprop.answers.formulas.evaluator import evaluate, parse
from quizprop.questions.drawing import Recipe, draw
from tests.bundled import COMPUTED, for_each

PAPERS = 25


def five_digits(value):
    if np.asarray(value).dtype.kind != "f":
        return value
    return np.vectorize(lambda entry: float(f"{entry:.5g}"))(value)[()]


class Worker(ast.NodeTransformer):
    """Rounds the result of every operation and function. It cannot see the steps inside a function."""

    def __init__(self, given):
        self.scope = dict(given)

    def work(self, formula):
        return evaluate(ast.unparse(self.visit(ast.parse(ast.unparse(parse(formula))))), self.scope)

    def visit_BinOp(self, node):
        name = f"working_{id(node)}_{len(self.scope)}"
        self.scope[name] = five_digits(evaluate(ast.unparse(self.generic_visit(node)), self.scope))
        return ast.Name(name)

    visit_Call = visit_BinOp


def worked_answers(question):
    """Each rounded part that has a formula, with what five-digit working gives for it."""
    worker = Worker(question.given | {p.name: p.value for p in question.parts if p.kind == "formula"})
    formulas = question.steps | {
        part.name: part.formula or getattr(part.rule, "value", None)
        for part in question.parts
        if part.kind in ("number", "array", "integer", "shape")
    }

    def solve(name):
        if name not in worker.scope:
            value = formulas[name]
            if isinstance(value, str):
                for node in ast.walk(parse(value)):
                    if isinstance(node, ast.Name) and node.id in formulas:
                        solve(node.id)
                value = worker.work(value)
            worker.scope[name] = value
        return worker.scope[name]

    rounded = (p for p in question.parts if isinstance(p.rule, Number | Array) and p.rule.tolerance)
    return [(part, solve(part.name)) for part in rounded if part.formula]


@for_each(COMPUTED)
def test_five_digit_working_reaches_the_key(template):
    for seed in range(PAPERS):
        answers = worked_answers(draw(Recipe(template, f"working-{seed}")))
        for part, value in answers:
            typed = part.rule.with_value(value).text
            assert part.rule.mark(typed).verdict == "right", (seed, part.name, typed, part.answer)
        if not answers:
            break
