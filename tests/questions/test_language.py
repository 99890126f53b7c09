"""The words that questions/ adds to a template's own go through the catalogue."""

import pytest

from quizprop.questions.drawing import draw
from tests.course import PROSE, drawn, recipe
from tests.pseudo_language import english_in, pseudo_language

POOL = '+++\nabout = "?"\n+++\n## True\n- 1 < 2\n  - 1\n- 2 < 3\n  - 2\n## False\n- 2 < 1\n  - 3\n- 3 < 2\n  - 4\n'
WITH_DIAGRAM = """
from quizprop.engine import Dense, Network

def build(q):
    q.given(a=2, b=3)
    q.figure("diagram", Network((3,), [Dense(2, activation="relu"), Dense(1, activation="relu")]))
    q.integer("product", "a * b")
    q.integer("half", "product / 2")
"""


@pytest.mark.parametrize("seed", "12345678")
def test_a_pool_has_no_english_of_its_own(tmp_path, seed):
    pool = recipe(tmp_path, POOL, "", seed)
    with pseudo_language():
        question = draw(pool)
    (part,) = question.parts
    explanations = [mistake.explanation for mistake in part.mistakes]
    assert not english_in(" ".join([part.prompt, question.whole_solution, *explanations]))
    assert part.answer == draw(pool).parts[0].answer


def test_a_network_s_diagram_has_no_english_but_its_activations(tmp_path):
    with pseudo_language():
        diagram = drawn(tmp_path, PROSE, WITH_DIAGRAM).figures["diagram"]
    assert english_in(" ".join([diagram.alt, *(column.caption for column in diagram.columns)])) == {"relu"}
