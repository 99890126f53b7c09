import re
from itertools import product

SEEDS = {"build_gate": 15}
PAIRS = list(product([0, 1], repeat=2))
GATES = {(0, 0, 0, 1): "AND", (0, 1, 1, 1): "OR", (1, 1, 1, 0): "NAND", (1, 0, 0, 0): "NOR"}
# A telling phrase of each landmark, earliest first, and the name that goes with it.
LANDMARKS = {
    "nervous activity": "McCulloch",
    "imitation game": "Turing",
    "the perceptron": "Rosenblatt",
    "the book": "Minsky",
    "XCON": None,
    "backpropagation": "Rumelhart",
    "LSTM": "Hochreiter",
    "AlexNet": "Krizhevsky",
    "transformer": "Vaswani",
    "ChatGPT": None,
}


def total(unit, inputs):
    """The weighted sum of a unit given as its weights and then its bias."""
    return round(sum(weight * value for weight, value in zip(unit, [*inputs, 1], strict=True)), 9)


def fires(unit, inputs):
    return int(total(unit, inputs) >= 0)


def neuron(question):
    unit = [*question.given["w"], question.given["b"]]
    outputs = [fires(unit, pair) for pair in PAIRS]

    def lies_on_the_boundary(part):
        slope, intercept = part.rule.value
        return all(total(unit, (x1, slope * x1 + intercept)) == 0 for x1 in (0, 1))

    return {
        "z": [total(unit, pair) for pair in PAIRS],
        "y": outputs,
        "logic": GATES[tuple(outputs)],
        "line": lies_on_the_boundary,
    }


def build_gate(question):
    given = question.given
    first, last = [*given["u"], given["c"]], [*given["v"], given["d"]]
    target = [int((a == b) == ("XNOR" in question.text)) for a, b in PAIRS]

    def computes_table(unit):
        return [fires(unit, row) for row in given["triples"]] == given["wanted"]

    def completes_network(unit):
        return [fires(last, (fires(first, pair), fires(unit, pair))) for pair in PAIRS] == target

    def marked_by(works):
        """The example works, and the marker agrees on it and on changes to each of its entries."""

        def check(part):
            key = part.rule.rounded
            changes = product(range(len(key)), (-1.5, -0.3, 0, 0.3, 1.5))
            tries = [[*key[:at], round(key[at] + by, 1), *key[at + 1 :]] for at, by in changes]
            return works(key) and all(part.rule.mark(str(unit)).credit == works(unit) for unit in tries)

        return check

    return {
        "unit": marked_by(computes_table),
        "h1": [fires(first, pair) for pair in PAIRS],
        "second": marked_by(completes_network),
    }


def perceptron_update(question):
    given, answers = question.given, {}
    unit = given["start"]
    for name, x, target in zip(["first", "second", "third"], given["x"], given["t"], strict=True):
        if fires(unit, x) != target:
            push = given["rate"] if target else -given["rate"]
            unit = [weight + push * value for weight, value in zip(unit, [*x, 1], strict=True)]
        answers[name] = unit
    return answers | {"outputs": [fires(unit, x) for x in given["x"]]}


def milestones(question):
    def phrase(text):
        (found,) = re.findall("|".join(LANDMARKS), text.replace("The ", "the "))
        return found

    timeline, *credits = question.parts
    answers = {"timeline": sorted(timeline.options, key=lambda text: list(LANDMARKS).index(phrase(text)))}
    for part in credits:
        (answers[part.name],) = (text for text in part.options if LANDMARKS[phrase(part.prompt)] in text)
    return answers
