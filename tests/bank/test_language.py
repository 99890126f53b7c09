"""Translating a template's Markdown and the catalogue translates all of its question, and changes no key."""

import re

import msgspec
import pytest
from msgspec.structs import replace

from quizprop import engine
from quizprop.answers import Written
from quizprop.frameworks import PYTORCH
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.own_model import FOR_ANY_MODEL
from tests.bank.disguise import CODE_OR_MATHS, disguised_template
from tests.bank.test_own_model import MODELS, MODELS_SUITED, network
from tests.bundled import BANK, TEMPLATES, for_each
from tests.course import CODE, recipe
from tests.pseudo_language import english_in, pseudo_language

SEEDS = 24
# What is written alike in every language.
LAYER_CLASSES = [name for name in engine.__all__ if engine.Layer in getattr(engine, name).__mro__[1:]]
LAYER_CLASSES += [*PYTORCH.layer_names.values(), "BatchNorm1d", "BatchNorm2d"]
PROPER_NAMES = {
    *("relu", "softmax", "tanh", "ELU", "SELU"),
    *("Adam", "Adagrad", "AdaGrad", "RMSprop", "SGD", "Glorot", "He", "LeCun"),
    *("AND", "NAND", "NOR", "OR"),
    *("Keras", "PyTorch"),
}
SYMBOLS = {"None", "KB", "MB", "km", "MAE", "MSE", "TP", "FP", "FN"}
NOT_PROSE = re.compile(rf"{CODE_OR_MATHS}|\(figure:\w+\)|\b({'|'.join(LAYER_CLASSES)})\b", re.S)


def keys(question):
    def key(part):
        answer = None if isinstance(part.rule, Written) else part.answer
        mistakes = [(mistake.id, mistake.answer, mistake.formula) for mistake in part.mistakes]
        return part.name, part.kind, part.points, answer, part.value, part.follows, mistakes

    return question.given, question.steps, question.attempt, [key(part) for part in question.parts]


def strings_in(data):
    """The text in a figure's plain data."""
    if isinstance(data, dict):
        data = [value for name, value in data.items() if name not in ("kind", "style")]
    if isinstance(data, list | tuple):
        return [text for item in data for text in strings_in(item)]
    return [data] if isinstance(data, str) else []


def texts(question):
    """All that a student may read of a question."""
    yield from (question.about, question.text, question.whole_solution)
    for part in question.parts:
        yield from (part.prompt, part.hint, *part.options, *part.entry_names)
        yield from (mistake.explanation for mistake in part.mistakes)
        if isinstance(part.rule, Written):
            yield from (part.answer, *part.rule.rubric)
    yield from strings_in(msgspec.to_builtins(list(question.figures.values())))


def english_left(english):
    """Draw a recipe in disguise too, compare the keys, and return the English words that remain."""
    original = draw(english)
    with pseudo_language():
        question = draw(replace(english, template=disguised_template(english.template)))
    assert keys(question) == keys(original)
    words = (NOT_PROSE.sub(" ", text) for text in texts(question))
    return english_in(" ".join(words)) - PROPER_NAMES - SYMBOLS


@for_each(TEMPLATES)
def test_no_english_is_left_and_no_key_changes(template):
    left = set()
    for seed in range(SEEDS):
        left |= english_left(Recipe(template, f"language-{seed}", multiple_choice=seed % 3 == 0))
    assert left == set()


@pytest.mark.parametrize("id", [id for id in BANK.ids if BANK.template(id).front.own_model])
def test_the_same_holds_for_a_students_own_model(id):
    for name in MODELS if id in FOR_ANY_MODEL else MODELS_SUITED[id].split():
        for seed in range(6):
            assert english_left(Recipe(BANK.template(id), f"language-{seed}", model=network(name))) == set()


def test_a_word_from_a_templates_python_is_found(tmp_path):
    code = CODE.replace("a=q.draw.integer(11, 99)", "a=q.draw.integer(11, 99), fruit='apples'")
    own = recipe(tmp_path, code=code)
    prose = own.template.prose.replace("Take ", "Take << fruit >>, ")
    assert english_left(replace(own, template=replace(own.template, prose=prose))) == {"apples"}
