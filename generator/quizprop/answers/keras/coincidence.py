"""Whether a draw's values could make two different pieces of code mean the same.

Marking by meaning takes milliseconds, too long for every mistake of every draw. This reads only the words,
and errs towards "could". Code that is equivalent whatever is drawn is a fault that `quizprop check` finds.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from quizprop.answers.keras.names import STRINGS, USUAL_IMPORTS
from quizprop.answers.keras.signatures import SIGNATURES

_TOKEN = re.compile(r"axis ?= ?-?\d|-1(?=,)|(\d*\.?\d+(?:e-?\d+)?)\.?|\w+=(?!=)|\w+|[^\s'\"]")
# Sums of numbers, and sizes that only the listing knows.
_WORKED_OUT = re.compile(r"\d\)? ?[-+*/%]+ ?\(?[\d.]|\.(?:shape|size)\b")
_CALLEE = re.compile(r"\b(\w+)\((?:[^()]*, )?$")  # the call whose arguments the blank holds
_SET_TO_NUMBER = re.compile(r"^ *(\w[\w, ]*)= ?[-+*/\d.e, ]+(?:#.*)?$", re.MULTILINE)
_ALIASES = {word: name for strings in STRINGS.values() for word, name in strings.items()}
_ALIASES |= {word: path.rpartition(".")[2] for word, path in USUAL_IMPORTS.items()}
_ALIASES |= {"acc": "accuracy"}
_MODULES = {"tensorflow", "keras", "numpy", "layers", "nn", *(module.split(".")[1] for module in STRINGS)}

_PARAMETERS = " " + ", ".join(SIGNATURES.values())
_BY_NAME = {path.rpartition(".")[2].lower(): parameters for path, parameters in SIGNATURES.items()}

Token = str | float

# What a default of None stands for.
_UNWRITTEN: dict[str, Token] = {"batch_size=": 32.0, "test_size=": 0.25, "activation=": "linear"}


def could_coincide(first: str, second: str, context: str, arrays: Mapping[str, Any]) -> bool:
    callee = _CALLEE.findall(context.partition("___")[0].rpartition("\n")[2])
    if _could_read_alike(first, second, callee[0] if callee else ""):
        return True
    # A name that stands for a number, or an axis of length 1, can take the difference away.
    numbers = {name.strip() for names in _SET_TO_NUMBER.findall(context) for name in names.split(",")}
    numbers |= {name for name, example in arrays.items() if isinstance(example, int | float)}
    if numbers and numbers.intersection(re.findall(r"\w+", f"{first} {second}")):
        return True
    return any(isinstance(shape, tuple) and 1 in shape[:2] for shape in arrays.values())


@lru_cache(maxsize=4096)
def _could_read_alike(first: str, second: str, callee: str) -> bool:
    ours, theirs = _tokens(first), _tokens(second)
    if ours == theirs or _WORKED_OUT.search(f"{first} ; {second}"):
        return True
    values = [Counter(filter(_is_value, tokens)) for tokens in (ours, theirs)]
    extra = ((values[0] - values[1]) + (values[1] - values[0])).keys()
    if "len" in extra and any(isinstance(token, float) for token in extra):
        return True
    # What can go without saying: a default, a repeat as in (3, 3), and the 1 of `x * 1`.
    words = {token for token in ours + theirs if isinstance(token, str)}
    named = (words | {_plain(callee)}) & _BY_NAME.keys()
    parameters = " ".join(_BY_NAME[name] for name in named)
    silent = {token for word in named or words for token in _defaults(word)}
    silent |= {value for word, value in _UNWRITTEN.items() if word in words or word in parameters}
    silent |= {token for token in values[0] & values[1] if isinstance(token, float)}
    if re.search(r"[\w)] ?[-+*/:]|\w\(", f"{first} {second}"):
        silent |= {0.0, 1.0}
    if extra:
        return extra <= silent
    # The same values, as in `Dropout(0.5)` and `Dropout(rate=0.5)`. Two that are swapped stay different.
    keywords = [[token for token in tokens if str(token).endswith("=")] for tokens in (ours, theirs)]
    return len(keywords[0]) != len(keywords[1])


def _tokens(code: str) -> list[Token]:
    code = code.replace("(None,", "(batch,").replace("()", "")
    return [float(match[1]) if match[1] else _plain(match[0]) for match in _TOKEN.finditer(code)]


def _plain(word: str) -> str:
    return _ALIASES.get(word, word).lower()


def _is_value(token: Token) -> bool:
    return isinstance(token, float) or (token[-1].isalnum() and token not in _MODULES)


@lru_cache(maxsize=4096)
def _defaults(word: str) -> list[Token]:
    """The default values behind a class, a method or an `argument=`."""
    name, source = (rf" {word}", _PARAMETERS) if word[1:].endswith("=") else ("=", _BY_NAME.get(word, ""))
    return _tokens(" ".join(set(re.findall(rf"{name}(\([^)]*\)|[^,]+)", source))))
