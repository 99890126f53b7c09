"""Independent checks of the bank's keys: one module per topic, one function per template, named alike.

A check gets a drawn question and starts from what is printed (`question.given`, or the text itself). It
never calls quizprop's engine or formulas. It returns, by part name, what each answer must be:

- a number, array or shape;
- for a choice, the text of the right option (a set for select-all; a list, first to last, for an order);
- or a function that says whether the part is right.

Every part that is not written needs an entry. `SEEDS = {"name": 5}` in a module lowers a slow check's count.
"""

from tests import oracle  # not `keras` itself, which the module of that name here would rebind


def keras_model(source):
    """Run a printed Sequential model in real Keras."""
    keras = oracle.keras
    names = {**vars(keras.layers), "Sequential": keras.Sequential, "keras": keras, "layers": keras.layers}
    exec(source, names)
    return names["model"]


def filled_listing(part):
    """The whole listing that a code part belongs to, with the key in every blank."""
    return part.rule.context.replace("___", part.answer)
