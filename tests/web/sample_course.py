"""A course whose one template has every kind of input, and a word to look for in everything secret."""

from msgspec.structs import astuple

from tests.course import write_template
from tests.web.answering import right_answers, site, submit

ID = "own/everything"
LINK = f"/q/{ID}/s1"

PROSE = """\
+++
about = "Every kind of input"
level = 3
+++
Take $a = << a >>$ and $W = \\begin{bmatrix} 1 & 2 \\\\ 3 & 4 \\\\ 5 & 6 \\end{bmatrix}$.

| Name | Value |
|---|--:|
| a | << a >> |

<< listing >>

## Parts
- triple: What is $3a$?
- eighth: What is an eighth of that?
- grid: Give the matrix.
- size: Give the shape.
- slope: Give the slope.
- pick: Which one?
  - [x] This one
  - [ ] That one
- several: Which ones?
  - [x] First
  - [ ] Second
  - [x] Third
- steps: Put them in order.
  - load: Load
  - fit: Fit
  - test: Test
- why: Why?
  - SECRET model answer.
  - SECRET criterion

## Solution
SECRET working.

![SECRET picture](figure:answer)

## Hints
- eighth: Halve it three times.
- activation: It is smooth.

## Mistakes
- added: SECRET mistake: you added $3$.
"""
CODE = """\
from quizprop.questions.figures import Panel, Plot, Series


def build(q):
    q.given(a=q.draw.integer(100_001, 300_000))
    q.integer("triple", "3 * a", mistakes={"added": "a + 3"})
    q.number("eighth", "triple / 8", decimals=3)
    q.array("grid", [[0.5, 1200], [-7.25, 86.75]], decimals=2)
    q.shape("size", (32, 128))
    q.formula("slope", "sigmoid(z) * 4321", variables={"z": (-2, 2)})
    q.order("steps", ["load", "fit", "test"])
    q.listing("model.add(Dense(8, activation=⟦activation:'softplus'⟧))")
    q.figure("answer", Plot([Panel([Series([0, 1], [0, 1])], title="SECRET")], "SECRET picture"))
"""


def write_course(root):
    write_template(root, PROSE, CODE, ID)
    (root / "course.toml").write_text('taught = ["own"]', encoding="utf-8")


class Student:
    """Someone at the sample question's link. Parts go by their names in the template."""

    def __init__(self, root):
        self.site = site(root)
        self.client = self.site.test_client()
        self.practice_bank, self.progress = astuple(self.site.extensions["practice"])
        self.question = self.practice_bank.question(ID, "s1")
        self.parts = {part.name: part for part in self.question.parts}

    def label(self, name):
        return self.parts[name].label

    def submit(self, **changes):
        """The key, but for these parts."""
        answers = right_answers(self.question) | {self.label(name): typed for name, typed in changes.items()}
        return submit(self.client, LINK, answers)

    def credit(self, name, attempt=1):
        return self.progress.attempt(attempt).credits[self.label(name)]
