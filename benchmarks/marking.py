"""How fast answers are marked. Run with `python benchmarks/marking.py`; times are CPU time."""

from collections.abc import Callable
from itertools import product
from time import process_time

import sympy
from sympy.core.cache import clear_cache

from quizprop import Array, Choice, Formula, Integer, Number, Shape
from quizprop.answers import Answer, Order
from quizprop.answers.formulas import evaluate
from quizprop.answers.typed import read_formula

UNIT = (-2.0, 2.0)
# The key, a student's form of it, and the same in SymPy's syntax.
FORMULAS = [
    ("s * (1 - s)", "s - s^2", "s - s**2"),
    ("1 - tanh(z)^2", "1/cosh(z)^2", "1/cosh(z)**2"),
    ("-2 * (y - w*x) * x", "2x(wx-y)", "2*x*(w*x-y)"),
    ("exp(-z) / (1 + exp(-z))^2", "e^z/(1+e^z)^2", "exp(z)/(1+exp(z))**2"),
]
RULES: list[Answer] = [
    Integer(13002),
    Number(0.693147, allow=("softmax", "sigmoid")),
    Array([[row + column / 7 for column in range(12)] for row in range(12)], decimals=2),
    Array([1, 2, 3]),
    Shape((None, 784)),
    Formula("s * (1 - s)", variables={"s": UNIT}),
    Choice([f"Option {n}, and so on, and on" for n in range(8)], right=[0, 2], many=True),
    Order(["one", "two", "three"], right=[2, 0, 1]),
]
# Each is repeated to several lengths, up to and past the limits. A # is a running number.
HOSTILE = [
    *("9^", "(", "[", "[1,", "-", "√", "|", "9", "1,", "1 ", "1,234 ", "1,234+", "1.234/3e;", "1, 2 3,4;"),
    *(
        "9^999*",
        "(1/3)^600+",
        "1/7^300+",
        "s/2s+",
        "s^s^s+",
        "tanh(s)",
        "a ",
        "a",
        "a=",
        "a = 1, ",
        "A, ",
        " ",
    ),
    *("\\frac{1}{", "\\frac{1}{2}+", "{", "²", "½", "ﷺ", "1\n", "(1),", "[1][", "1e300*", "1,234/7e, ", "x_"),
    *("softmax([1,2])[0]+", "round(1.5,300)+", "(1,234+1,5 +1), ", "[[[[[[1,1 1]]]]]],", "1+", "is ", "1a"),
    *("epoch ", "line no. ", "the ", "1 °C", "°", "deg ", "row 1: ", "1×", "1,1", "4 a", "only ", "w(t+1)"),
    *("1,234/#e, ", "#,123 ", "#.123, ", "1.234+#;", "9½", "1.", "a'", "<", "(a) ", "*", "_{", "x1=#,", "-|"),
]


def seconds_each(action: Callable[[], object], repeats: int, rounds: int = 5) -> float:
    times = []
    for _ in range(rounds):
        start = process_time()
        for _ in range(repeats):
            action()
        times.append((process_time() - start) / repeats)
    return min(times)


def plain_numbers() -> None:
    rule = Number(0.693147, digits=3)
    for text in ("0.693", "0.301"):
        seconds = seconds_each(lambda text=text: rule.mark(text), 5000)
        print(f"A plain number, {rule.mark(text).verdict}: {seconds * 1e6:.1f} µs (goal: 8 or less)")


def formulas() -> None:
    ours = theirs = 0.0
    for key, typed, python in FORMULAS:
        rule = Formula(key, variables={name: UNIT for name in "szywx" if name in key.replace("exp", "")})
        assert rule.mark(typed).verdict == "right"

        def mark(rule: Formula = rule, typed: str = typed) -> None:
            read_formula.cache_clear()
            rule.mark(typed)

        ours += seconds_each(mark, 100)

        def simplify(key: sympy.Expr = sympy.sympify(key), python: str = python) -> None:  # noqa: B008
            clear_cache()  # neither side may remember an answer that it has seen before
            sympy.simplify(sympy.sympify(python) - key)

        theirs += seconds_each(simplify, 1, rounds=3)
    count = len(FORMULAS)
    print(f"A formula: {ours / count * 1e6:.0f} µs; SymPy's simplify: {theirs / count * 1e3:.1f} ms")
    print(f"  {theirs / ours:.0f} times faster (goal: 50 or more)")


def template_formulas() -> None:
    scope = {"w": 0.5, "lr": 0.1, "g": -1.25, "z": [1, 4, 6, 9], "mu": 5.0}
    for formula in ("w - lr * g", "mean((z - mu)^2)"):
        seconds = seconds_each(lambda formula=formula: evaluate(formula, scope), 1000)
        print(f"Evaluating {formula}: {seconds * 1e6:.1f} µs")


def hostile_texts() -> None:
    timings = []
    for rule in RULES:
        for piece in HOSTILE:
            counts = (25, 64, 143, (rule.max_length - 4) // len(piece), 5000)
            for count, ending in product(counts, ("1", "?=1?")):
                text = "".join(piece.replace("#", str(n)) for n in range(count)) + ending
                seconds = seconds_each(lambda rule=rule, text=text: rule.mark(text), 1, rounds=1)
                timings.append((seconds, rule.kind, piece, count))
    seconds, kind, piece, count = max(timings)
    print(f"The slowest of {len(timings):,} hostile texts: {seconds * 1e3:.1f} ms (goal: under 50)")
    print(f"  {piece!a} {count} times, as an answer of kind {kind}")


if __name__ == "__main__":
    plain_numbers()
    formulas()
    template_formulas()
    hostile_texts()
