"""A paper that has every kind of part, and no English of its own."""

from quizprop import Array, Choice, Code, Formula, Integer, Number, Order, Shape, Written
from quizprop.papers.assembly import numbered
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.questions.question import Mistake
from tests.platforms import conftest

SETTINGS = Settings(title="Тест", answer_sheet=True)
OPTIONS = ["один", "два", "три"]
X = {"x": (1, 2)}


def part(rule, *mistakes, prompt="Что?", **fields):
    return conftest.part(rule, *mistakes, prompt=prompt, **fields)


def question(*parts, text="Дано."):
    return conftest.question(*parts, text=text, solution="Так.", about="Тема", template="losses/test")


def mistake(answer, value=None):
    return Mistake("m", answer, "Ошибка.", value)


def questions():
    opening = {"accept": "sum(v) == 3", "accept_name": "v"}
    return [
        question(
            part(Integer(12), mistake("7", 7), name="p", points=1.5),
            part(Number(0.6449), formula="p * 0 + 0.6449"),
            part(Number(2.5, decimals=1, plain=True)),
            part(Number(3, decimals=0)),
            part(Shape((2, 3), names=("h", "w"))),
        ),
        question(
            part(
                Array([[1.5, 2], [3, 4]], decimals=1), mistake("[[1.5, 3.0], [2.0, 4.0]]", [[1.5, 3], [2, 4]])
            ),
            part(Array([1, 2], whole=True, names=("a", "b"))),
            part(Array([1, 2], **opening)),
            part(Array([0.25, 0.5], digits=2)),
        ),
        question(part(Formula("2 * x", X)), part(Formula("x * y", X | {"y": (1, 2)}))),
        question(
            part(Choice(OPTIONS, [0, 2], many=True)),
            part(Choice(OPTIONS, [1])),
            part(Order(OPTIONS, [2, 0, 1])),
        ),
        question(
            part(Code("y = ___", "2 * z", {"z": (4,)}), prompt=""),
            part(Written("Потому.", ["Верно."])),
            text="```python\ny = ⟦a⟧\n```",
        ),
        question(part(Number(0.000123, unit="%"))),
    ]


def paper():
    """Its questions are not in the order of the exam file."""
    asked = questions()
    for slot, one in enumerate(reversed(asked)):
        one.slot = slot
    return Paper(id="7349", name="Аня Ли", student="009001", questions=numbered(asked))
