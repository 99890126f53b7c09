"""The signature and alias tables, held to the real libraries."""

import inspect
import warnings
from functools import reduce
from operator import attrgetter

import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from quizprop.answers.code import libraries_of
from quizprop.answers.keras.names import ALIASES, STRINGS, USUAL_IMPORTS
from quizprop.answers.keras.signatures import RARE_PARAMETERS
from tests.oracle import keras

LIBRARIES = libraries_of("keras")
SIGNATURES = LIBRARIES.parameters
VARIADIC = (inspect.Parameter.VAR_KEYWORD, inspect.Parameter.VAR_POSITIONAL)
REQUIRED = {
    "kernel_size": 1,
    "pool_size": 2,
    "rate": 0.5,
    "activation": "relu",
    "target_shape": (1,),
    "factor": 0.1,
}
REQUIRED |= {"height_factor": 0.1, "stddev": 0.1, "layer": keras.layers.GRU(1)}


def signature(path):
    return LIBRARIES.owner(path).signatures[path]


def real(path):
    if path.startswith("numpy"):
        return attrgetter(path.removeprefix("numpy."))(np)
    if path.startswith("sklearn"):
        return train_test_split
    root, *rest = path.split(".")
    return reduce(getattr, rest, keras if root else keras.Sequential)


def real_parameters(path):
    function = keras.Sequential.__init__ if path.endswith("Sequential") else real(path)
    found = inspect.signature(function).parameters.values()
    return [one for one in found if one.kind not in VARIADIC and (one.name != "self" or path[0] == ".")]


@pytest.mark.parametrize("path", SIGNATURES)
def test_signature(path):
    ours, theirs = signature(path), real_parameters(path)
    read = LIBRARIES.owner(path).signatures.read_argument
    in_order = [one.name for one in theirs if one.kind != one.KEYWORD_ONLY]
    assert list(ours.positional) == in_order[: len(ours.positional)]
    assert {one.name for one in theirs} <= ours.names | RARE_PARAMETERS
    for one in theirs:
        if one.name in ours.names and one.name != "name":
            assert (one.default is one.empty) == (one.name not in ours.defaults), one.name
            if one.default is not one.empty:
                assert read(path, one.name, one.default) == read(path, one.name, ours.defaults[one.name]), (
                    one.name
                )


@pytest.mark.parametrize("path", [path for path in SIGNATURES if ".layers." in path and "Input" not in path])
def test_layers_take_their_extra_keywords(path):
    ours = signature(path)
    required = {name: REQUIRED.get(name, 2) for name in ours.positional if name not in ours.defaults}
    samples = {"name": "a", "dtype": "float32", "trainable": False, "input_shape": (2,), "input_dim": 2}
    extras = ours.names - {one.name for one in real_parameters(path)}
    with warnings.catch_warnings(action="ignore"):
        for name in extras:
            assert real(path)(**required, **{name: samples.get(name, 1)}).name


def test_aliases_name_the_same_object():
    for alias, path in ALIASES.items():
        if alias.startswith("keras.") and not alias.startswith("keras.ops"):
            assert real(alias) is real(path), alias
    for path in USUAL_IMPORTS.values():
        assert not path.startswith("keras") or real(path)


def test_no_alias_of_a_known_object_is_missing():
    known = {id(real(path)): path for path in SIGNATURES if path.startswith("keras")}
    for module in {"keras", "keras.saving", *(path.rpartition(".")[0] for path in known.values())}:
        for name, thing in vars(real(module)).items():
            if id(thing) in known:
                assert LIBRARIES.resolve(f"{module}.{name}").path == known[id(thing)]


def meaning(module, text):
    """What Keras makes of a string, in a form that a class shares with the function it wraps."""
    try:
        found = real(module).get(text)
    except (ValueError, TypeError):
        return None
    found = found() if inspect.isclass(found) else found
    name = found.__name__ if inspect.isfunction(found) else type(found).__name__
    return name.replace("_", "").lower()


@pytest.mark.parametrize("module", STRINGS)
def test_strings_mean_what_they_do_in_keras(module):
    ours = {text: name.replace("_", "").lower() for text, name in STRINGS[module].items()}
    theirs = getattr(keras.src, module.removeprefix("keras.")).ALL_OBJECTS_DICT
    tried = {form for text in [*ours, *theirs] for form in (text, text.lower(), text.upper(), text.title())}
    found = {text: meaning(module, text) for text in tried}
    assert {text: name for text, name in found.items() if name in ours.values()} == ours
