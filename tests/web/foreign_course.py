"""A course with every kind of input whose own words have no Latin letters, so that any English is quizprop's."""

from tests.course import write_template

ID = "тема/всё"
LINK = f"/q/{ID}/1"

PROSE = """\
+++
about = "Все виды ответов"
level = 3
minutes = 1.5
practice = true
+++
Возьмите $a = << a >>$.

<< listing >>

## Parts
- triple: Чему равно $3a$?
- eighth: А восьмая часть этого?
- grid: Запишите матрицу.
- row: Запишите вектор.
- cube: Запишите тензор.
- size: Какова форма?
- slope: Каков наклон?
- pick: Который?
  - [x] Этот
  - [ ] Тот
- several: Которые?
  - [x] Первый
  - [ ] Второй
  - [x] Третий
- steps: Расставьте по порядку.
  - load: Загрузить
  - fit: Обучить
  - test: Проверить
- why: Почему?
  - Потому что она гладкая.
  - Названа гладкость

## Solution
- triple: Умножьте на три.

## Hints
- triple: Сложите три раза.

## Mistakes
- added: Вы прибавили $3$.
"""
CODE = """\
def build(q):
    q.given(a=q.draw.integer(100_001, 300_000))
    q.integer("triple", "3 * a", mistakes={"added": "a + 3"})
    q.number("eighth", "triple / 8", decimals=3)
    q.array("grid", [[0.5, 1200], [-7.25, 86.75]], decimals=2)
    q.array("row", [1, 2])
    q.array("cube", [[[1, 2], [3, 4]], [[5, 6], [7, 8]]])
    q.shape("size", (32, 128))
    q.formula("slope", "z * 4321", variables={"z": (-2, 2)})
    q.order("steps", ["load", "fit", "test"])
    q.listing("f(x, y=⟦code:'Q'⟧)")
"""
EXAM = f"""\
title = "Экзамен"

[[questions]]
template = "{ID}"
"""


def write_course(root):
    write_template(root, PROSE, CODE, ID)
    (root / "course.toml").write_text('taught = ["тема"]', encoding="utf-8")
    (root / "exam.toml").write_text(EXAM, encoding="utf-8")
    (root / "roster.csv").write_text("id,name\n001,Анна Орлова\n002,Борис Лебедев\n", encoding="utf-8")


def flawed_answers(question):
    """By label: a named mistake, its follow-through, and answers that are partly right, wrong and blank."""
    wrong = question.given["a"] + 3
    parts = {part.name: part for part in question.parts}
    by_name = {
        "triple": str(wrong),
        "eighth": f"{wrong}/8",
        "grid": "[[0.5, 1200], [0, 0]]",
        "row": "[7, 9]",
        "size": "32,127",
        "slope": "z/2",
        "pick": "B" if parts["pick"].answer == "A" else "A",
        "several": parts["several"].answer[0],
        "steps": parts["steps"].answer[::-1].replace(" ,", ", "),
        "why": "Не знаю",
        "code": "'q'",
    }
    return {parts[name].label: text for name, text in by_name.items()}
