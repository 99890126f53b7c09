"""Which framework a course has chosen, and which one a template is written for."""

import re

from quizprop.errors import QuizpropError
from quizprop.frameworks import FRAMEWORKS, KERAS, Framework

_ASKS_FRAMEWORK = re.compile(r"<[<%][^<>]*\bframework\b|^[ \t]+- framework *:|\bq\.framework\b", re.M)
# The formula functions count as Keras does, so their keys would not fit a model printed in PyTorch.
_SHOWS_KERAS = re.compile(r"keras|model\.(compile|fit)\(|\b(batch_norm|rnn|lstm|gru)_params\(", re.I)
_SHOWS_PYTORCH = re.compile(r"torch\b|(?<!\.)\bnn\.[A-Z]|\bPyTorch")


def framework_named(name: str) -> Framework:
    """The framework that a name stands for, however it was typed."""
    id = re.sub(r"[\s_-]", "", name.casefold())
    id = "pytorch" if id == "torch" else id
    if id not in FRAMEWORKS:
        raise QuizpropError(f"There is no framework {name!r}.", f"Use {' or '.join(FRAMEWORKS)}.")
    return FRAMEWORKS[id]


def implied_framework(id: str, prose: str, code: str, reworded: str = "") -> Framework | None:
    """Keras, for a template that shows Keras alone and never asks which framework is in force. Else it suits any.

    `reworded` is the bundled Markdown that the prose replaces. If that adapts to the framework and the prose
    does not, the prose states Keras's conventions, and another framework's keys would not fit it.
    """
    if _ASKS_FRAMEWORK.search(prose):
        return None
    if _ASKS_FRAMEWORK.search(reworded):
        return KERAS
    shown = id + prose if _ASKS_FRAMEWORK.search(code) else id + prose + code
    return KERAS if _SHOWS_KERAS.search(shown) and not _SHOWS_PYTORCH.search(shown) else None
