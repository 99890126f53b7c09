"""A made-up library, written from docs/marking-code.md. Its arrays have methods and a `dim`, unlike NumPy's."""

from functools import partial

import numpy as np

from quizprop.locale import message
from quizprop.source import lazy
from quizprop.source.arrays import as_array, elementwise, shape_of
from quizprop.source.library import Library, Trait
from quizprop.source.signatures import Signatures
from quizprop.source.values import Call, WouldRaise


def read_argument(path, name, value):
    if name == "window" and isinstance(value, float):
        raise WouldRaise(message("{name} cannot be {value}.", name=name, value=value))
    return (value, value) if name == "window" and isinstance(value, int) else value


def total(x, dim=None, keepdim=False):
    return lazy.reduce(np.sum, as_array(x), dim, keepdim)


def cap(x, limit=1):
    return elementwise(np.minimum, 2, x, limit)


class Toy(Library):
    def canonical(self, call, interpreter):
        return Call("toy.nn.Scale", {"factor": 2, "title": None}) if call.name == "Double" else call


LIBRARY = Toy(
    packages=("toy.nn",),
    usual_imports={"toy": "toy", "nn": "toy.nn", "F": "toy.functional"},
    aliases={"toy.nn.Zoom": "toy.nn.Scale", "toy.functional.cap": "toy.cap"},
    constants={"toy.tau": 2 * np.pi},
    signatures=Signatures(
        {
            "toy.nn.Scale": "factor=1, *, title=None",
            "toy.nn.Double": "",
            "toy.nn.Blur": "window, wrap=False",
            "toy.nn.Cap": "limit=1",
        },
        read_argument,
    ),
    functions={
        "toy.exp": partial(elementwise, np.exp, 1),
        "toy.total": total,
        "toy.cap": cap,
        "toy.nn.Cap.__call__": lambda layer, x: cap(x, layer["limit"]),
        "toy.noise": lambda draw, *shape: draw(shape, lambda u: u),
    },
    array_methods={"exp": "toy.exp", "total": "toy.total", "cap": "toy.cap", "sort": None},
    array_attributes={"dims": shape_of},
    traits={Trait.HARMLESS: ["title"], Trait.THRESHOLD: ["toy.cap"], Trait.RANDOM: ["toy.noise"]},
    rewrites=[(r"toy\.exp\((\w+)\)", r"\1.exp()")],
)
