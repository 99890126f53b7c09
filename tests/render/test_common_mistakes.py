"""A solution lists the mistakes that it has not explained already."""

import quizprop
from quizprop import Choice
from quizprop.papers.key import read_key
from quizprop.questions.question import Mistake
from quizprop.render.wording import common_mistakes
from tests.platforms.conftest import part, question


def test_a_mistake_is_listed_although_the_solution_ends_in_the_same_words():
    ending = "the gradient would vanish in deep layers."
    choice = part(Choice(["ReLU", "sigmoid"], [0]), Mistake("sigmoid", "B", f"With a sigmoid {ending}"))
    assert len(list(common_mistakes(question(choice, solution=f"Otherwise {ending}")))) == 1


def test_a_pools_reasons_are_not_given_twice(tmp_path):
    (tmp_path / "exam.toml").write_text(
        '[[questions]]\ntemplate = "backprop/concepts"\npin = { style = "which-is" }', encoding="utf-8"
    )
    made = quizprop.exam(tmp_path / "exam.toml", variants=2, formats="md", root=tmp_path)
    file = made.folders.key_file
    for key in (made.key, read_key(file)):
        (pool,) = key.papers[0].questions
        assert pool.parts[0].mistakes and not list(common_mistakes(pool))
