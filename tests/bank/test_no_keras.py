"""A student of a PyTorch course never sees Keras, and one of a Keras course gets none of PyTorch's code."""

import re

from quizprop.engine import __all__ as ENGINE_NAMES
from quizprop.frameworks import PYTORCH
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.pool import EXAM_SIDE
from tests.bank.test_language import texts
from tests.bundled import BANK, PYTORCH_BANK, for_each

# Layers that PyTorch calls otherwise. Its prose may still speak of a dense layer, in small letters.
LAYERS = [name for name in ENGINE_NAMES if PYTORCH.layer_name(name) != name and name != "Reshape"]
KERAS = re.compile(
    rf"(?i:keras|tensorflow|non-trainable|moving (mean|variance))|\b({'|'.join(LAYERS)})\b(?! layer)|\(None\b"
    r"|\b(fit|compile|predict|evaluate|summary)\(|`(fit|compile|predict|evaluate)`|Input\(|EarlyStopping"
    r"|\b(validation_(split|data)|use_bias|return_sequences|from_logits|input_shape|kernel_(regularizer|initializer)"
    r"|\w*_crossentropy|to_categorical|clip(norm|value)\b|restore_best_weights|learning_rate=|activation=|trainable ?=)"
)
PYTORCH_CODE = re.compile(r"\btorch\.|\bnn\.[A-Z]|\boptim\.|DataLoader|requires_grad")


def seen(template):
    """All that students read of a template, over many draws."""
    sides = (False, True) if f"## {EXAM_SIDE[0]}" in template.prose else (False,)
    for exam in sides:
        for seed in range(20 if template.code else 60):
            question = draw(Recipe(template, f"seen-{seed}", exam=exam))
            yield from texts(question)
            for part in question.parts:
                yield part.answer
                yield from (mistake.name for mistake in part.mistakes)


def test_only_questions_about_one_api_are_left_out():
    for bank, other in (BANK, PYTORCH_BANK), (PYTORCH_BANK, BANK):
        left_out = set(bank.all_ids) - set(bank.ids)
        assert left_out == {id for id in bank.all_ids if other.framework.id in id}


@for_each(list(map(PYTORCH_BANK.template, PYTORCH_BANK.ids)))
def test_a_pytorch_course_never_sees_keras(template):
    assert {found[0] for text in seen(template) for found in KERAS.finditer(text)} == set()


@for_each([one for one in map(BANK.template, BANK.ids) if "framework" in one.prose + one.code])
def test_a_keras_course_sees_no_pytorch_code(template):
    assert {found[0] for text in seen(template) for found in PYTORCH_CODE.finditer(text)} == set()
