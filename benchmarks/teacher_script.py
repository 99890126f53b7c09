"""The baseline: python benchmarks/teacher_script.py VARIANTS FOLDER

Ten one-step questions as a teacher would script them straight into Typst, with an exam and a
solution PDF per variant: four pages in all. It is close to the cost of typesetting alone.
"""

import math
import random
import sys
from pathlib import Path

import jinja2
import typst

PAGE = """#set page(paper:"a4")
#set text(size:10pt)
= Exam <<variant>>
Name: #box(line(length:8cm))
#enum(<% for _, _, answer in questions %>[\
<% if key %>#"<<answer>>"<% else %>#box(line(length:4cm))<% endif %>],<% endfor %>)
#pagebreak()
#enum(tight:false,<% for text, solution, _ in questions %>[<<text>>

<% if key %>*Solution* <<solution>><% endif %>],<% endfor %>)"""


def lettered(items):
    return '#enum(numbering: "(a)", ' + ",".join(f"[{item}]" for item in items) + ")"


def questions(r):
    """(text, solution, answer) for each."""
    d, h, k = r.choice([64, 100, 256, 784]), r.choice([16, 32, 64, 128]), r.randint(3, 10)
    a = (d + 1) * h + (h + 1) * k
    yield (
        f"A network has {d} inputs, one dense hidden layer of {h} units and a dense output layer of {k} "
        "units, all with biases. How many trainable parameters has it?",
        f"Hidden: $({d}+1) dot {h}={(d + 1) * h}$. Output: $({h}+1) dot {k}={(h + 1) * k}$. Total: ${a}$.",
        a,
    )
    rows, batch = 1000 * r.randint(10, 60), r.choice([32, 64, 128])
    a = math.ceil(rows / batch)
    yield (
        f"A training set has {rows} examples and the batch size is {batch}. The last short batch is kept. "
        "How many mini-batches make one epoch?",
        f"$ceil({rows} slash {batch})={a}$",
        a,
    )
    x = sorted(r.sample(range(1, 13), 4))
    mu = sum(x) / 4
    v = sum((value - mu) ** 2 for value in x) / 4
    g, b = r.randint(2, 3), r.randint(1, 4)
    a = f"{g * (x[3] - mu) / v**0.5 + b:.2f}"
    yield (
        f"A mini-batch has activations {str(x)[1:-1]}. Batch norm uses $gamma={g}, beta={b}, epsilon=0$."
        + lettered(["The batch mean?", "The batch variance?", "The output for the last activation?"]),
        f"$mu={mu}, sigma^2={v:.2f}, y_4=gamma (x_4-mu) slash sigma+beta={a}$",
        f"{mu}; {v:.2f}; {a}",
    )
    fan = r.choice([20, 25, 40, 50, 80, 100])
    a = f"{2 / fan:.3f}"
    yield (
        f"A ReLU layer has fan-in {fan}. What weight variance does He initialisation use? Give 3 decimals.",
        f'$"Var"(w)=2 slash n_"in"=2 slash {fan}={a}$',
        a,
    )
    p = r.randint(10, 80) / 100
    a = f"{-math.log(p):.3f}"
    yield (
        f"A classifier gives the true class probability {p}. What is the cross-entropy loss in nats? "
        "Give 3 decimals.",
        f"$L=-ln {p}={a}$",
        a,
    )
    z, i = r.sample(range(-1, 3), 3), r.randint(1, 3)
    a = f"{math.exp(z[i - 1]) / sum(map(math.exp, z)):.3f}"
    yield (
        f"The logits are $z={tuple(z)}$. Find softmax output number {i}. Give 3 decimals.",
        f"$ p_{i}=e^({z[i - 1]})/({'+'.join(f'e^({logit})' for logit in z)})={a} $",
        a,
    )
    k = r.randint(3, 20)
    yield (
        f"Fill the blank so that the layer outputs probabilities over {k} exclusive classes.\n"
        f'```\nmodel.add(Dense({k}, activation="____"))\n```',
        f"Softmax makes the {k} outputs positive and sum to one.",
        "softmax",
    )
    train, validation = r.randint(97, 99), r.randint(65, 80)
    options = r.sample(
        ["Add dropout", "Add layers", "Train for longer", "Remove weight decay", "Use less data"], 5
    )
    yield (
        f"Training accuracy is {train} percent and validation accuracy is {validation} percent. "
        "Which change is most likely to help?" + lettered(options),
        f"The gap of {train - validation} points shows overfitting, so regularise.",
        "abcde"[options.index("Add dropout")],
    )
    s, limit = r.randint(2, 6), r.randint(1, 5)
    a = f"{0.6 * limit:.2f}"
    yield (
        f"The gradient $g=({3 * s},{4 * s})$ is clipped to norm {limit}. What is its first component afterwards?",
        f"$norm(g)={5 * s}>{limit}, g_1 <- {3 * s} dot {limit} slash {5 * s}={a}$",
        a,
    )
    x, w, y, rate = r.randint(1, 3), r.randint(5, 15) / 10, r.randint(0, 1), r.choice([0.1, 0.2, 0.5])
    output = 1 / (1 + math.exp(-w * x))
    g = (output - y) * x
    a = f"{w - rate * g:.3f}"
    yield (
        f"A unit computes $a=sigma(w x)$ with binary cross-entropy loss. With $x={x}$, $w={w}$, $y={y}$ "
        f"and learning rate {rate}, find $w$ after one gradient step. Give 3 decimals.",
        f"$a={output:.4f}, partial L slash partial w=(a-y)x={g:.4f}, w <- {a}$",
        a,
    )


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    folder.mkdir(exist_ok=True)
    page = jinja2.Environment("<%", "%>", "<<", ">>", "<#!", "!#>").from_string(PAGE)
    compiler = typst.Compiler(ignore_system_fonts=True)
    for variant in range(1, int(sys.argv[1]) + 1):
        drawn = list(questions(random.Random(variant)))
        for key, name in enumerate(["exam", "solution"]):
            source = page.render(variant=variant, questions=drawn, key=key)
            compiler.compile(input=source.encode(), output=str(folder / f"{name}{variant:02}.pdf"))
