"""Reading what people type. Reading never depends on the key: judging is the job of each kind of answer.

A reader returns every plausible reading, the likeliest first. Where it is in doubt it raises `Unreadable`,
and the answer goes to review. `style.py` holds what it knows of the part. Text takes this way through:

1. Bare digits are read at once                         plain
2. Unicode, LaTeX and Markdown become one spelling      spelling
   Thai, Khmer and Chinese words become English         glossary, number_words
3. The value is found among reasons and asides          remarks, echoes
4. Its labels, working, nouns and units are dropped     wording, roles; entry_labels, assignments
   if they are known to be harmless                     harmless, rivals, symbols; prompts, lexicon
5. What is left is worked out                           numbers, expressions

`single_value`, `arrays`, `shapes` and `formula` each take one kind of answer through those steps.
`options` reads a choice or an order, with `option_sentences` and `option_words` in place of steps 3 to 5.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quizprop.answers.typed.arrays import read_arrays
    from quizprop.answers.typed.formula import is_mislabelled, read_formula
    from quizprop.answers.typed.options import read_options
    from quizprop.answers.typed.remarks import takes_back
    from quizprop.answers.typed.shapes import read_shapes
    from quizprop.answers.typed.single_value import digits_after_label, may_state, read_number

__all__ = [
    "digits_after_label",
    "is_mislabelled",
    "may_state",
    "read_arrays",
    "read_formula",
    "read_number",
    "read_options",
    "read_shapes",
    "takes_back",
]
_MODULES = {
    "digits_after_label": "single_value",
    "is_mislabelled": "formula",
    "may_state": "single_value",
    "read_arrays": "arrays",
    "read_formula": "formula",
    "read_number": "single_value",
    "read_options": "options",
    "read_shapes": "shapes",
    "takes_back": "remarks",
}


def __getattr__(name: str) -> Any:
    """Import a reader on first use, so that making a quiz does not wait for hundreds of regexes to compile."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]
