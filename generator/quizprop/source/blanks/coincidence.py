"""Tells whether a draw's values could make two different pieces of code mean the same.

Marking by meaning takes milliseconds, too long for every mistake of every draw. This reads only the words,
and errs towards "could". Code that is equivalent whatever is drawn is a fault that `quizprop check` finds.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from quizprop.source.libraries import Libraries
from quizprop.source.library import Trait

_CALLEE = re.compile(r"\b(\w+)\((?:[^()]*, )?$")  # the call whose arguments the blank holds
_SET_TO_NUMBER = re.compile(r"^ *(\w[\w, ]*)= ?[-+*/\d.e, ]+(?:#.*)?$", re.MULTILINE)

Token = str | float


def could_coincide(
    libraries: Libraries, first: str, second: str, context: str, arrays: Mapping[str, Any]
) -> bool:
    """Tell whether two answers to the blank in `context` might mean the same."""
    callee = _CALLEE.findall(context.partition("___")[0].rpartition("\n")[2])
    if _could_read_alike(_vocabulary(libraries), first, second, callee[0] if callee else ""):
        return True
    # A name that stands for a number, or an axis of length 1, can take the difference away.
    numbers = {name.strip() for names in _SET_TO_NUMBER.findall(context) for name in names.split(",")}
    numbers |= {name for name, example in arrays.items() if isinstance(example, int | float)}
    if numbers and numbers.intersection(re.findall(r"\w+", f"{first} {second}")):
        return True
    return any(isinstance(shape, tuple) and 1 in shape[:2] for shape in arrays.values())


class _Vocabulary:
    """The libraries' words: which are synonyms, which only name modules, and which have defaults behind them."""

    def __init__(self, libraries: Libraries) -> None:
        self.synonyms = {
            word: name for strings in libraries.strings.values() for word, name in strings.items()
        }
        self.synonyms |= {word: path.rpartition(".")[2] for word, path in libraries.usual_imports.items()}
        self.synonyms |= {word: other for word, other in libraries.aliases.items() if "." not in word}
        paths = [*libraries.aliases, *libraries.strings, *libraries.parameters, *libraries.functions]
        self.modules = {word for path in paths for word in path.split(".")[:-1]}
        self.modules |= {module.rpartition(".")[2] for module in libraries.strings}
        self.parameters = {path.rpartition(".")[2].lower(): one for path, one in libraries.parameters.items()}
        self.implied_defaults = {f"{name}=": value for name, value in libraries.implied_defaults.items()}
        self._all_parameters = " " + ", ".join(libraries.parameters.values())
        self._defaults: dict[str, list[Token]] = {}
        # An axis is one token with its name, since its 0 or 1 never goes without saying.
        axes = "".join(rf"{name} ?= ?-?\d|" for name in libraries.traits[Trait.AXIS])
        self._token = re.compile(axes + r"-1(?=,)|(\d*\.?\d+(?:e-?\d+)?)\.?|\w+=(?!=)|\w+|[^\s'\"]")
        # Sums of numbers, and sizes that only the listing knows.
        sizes = "".join(rf"|\.{word}\b" for word in libraries.words_with(Trait.SIZE))
        self.worked_out = re.compile(r"\d\)? ?[-+*/%]+ ?\(?[\d.]" + sizes)

    def tokens(self, code: str) -> list[Token]:
        code = code.replace("(None,", "(batch,").replace("()", "")
        return [float(match[1]) if match[1] else self.plain(match[0]) for match in self._token.finditer(code)]

    def plain(self, word: str) -> str:
        return self.synonyms.get(word, word).lower()

    def is_value(self, token: Token) -> bool:
        return isinstance(token, float) or (token[-1].isalnum() and token not in self.modules)

    def defaults(self, word: str) -> list[Token]:
        """List the default values behind a class, a method or an `argument=`."""
        if word not in self._defaults:
            is_argument = word[1:].endswith("=")
            name, source = (
                (f" {word}", self._all_parameters) if is_argument else ("=", self.parameters.get(word, ""))
            )
            self._defaults[word] = self.tokens(" ".join(set(re.findall(rf"{name}(\([^)]*\)|[^,]+)", source))))
        return self._defaults[word]


_vocabulary = cache(_Vocabulary)


@lru_cache(maxsize=4096)
def _could_read_alike(vocabulary: _Vocabulary, first: str, second: str, callee: str) -> bool:
    """Tell whether two texts differ only by synonyms, arithmetic, or what can go without saying."""
    ours, theirs = vocabulary.tokens(first), vocabulary.tokens(second)
    if ours == theirs or vocabulary.worked_out.search(f"{first} ; {second}"):
        return True
    values = [Counter(filter(vocabulary.is_value, tokens)) for tokens in (ours, theirs)]
    extra = ((values[0] - values[1]) + (values[1] - values[0])).keys()
    if "len" in extra and any(isinstance(token, float) for token in extra):
        return True
    # What can go without saying: a default, a repeat as in (3, 3), and the 1 of `x * 1`.
    words = {token for token in ours + theirs if isinstance(token, str)}
    callees = (words | {vocabulary.plain(callee)}) & vocabulary.parameters.keys()
    parameters = " ".join(vocabulary.parameters[name] for name in callees)
    unsaid = {token for word in callees or words for token in vocabulary.defaults(word)}
    unsaid |= {
        value for word, value in vocabulary.implied_defaults.items() if word in words or word in parameters
    }
    unsaid |= {token for token in values[0] & values[1] if isinstance(token, float)}
    if re.search(r"[\w)] ?[-+*/:]|\w\(", f"{first} {second}"):
        unsaid |= {0.0, 1.0}
    if extra:
        return extra <= unsaid
    # The same values, as in `f(0.5)` and `f(rate=0.5)`. Two that are swapped stay different.
    keywords = [[token for token in tokens if str(token).endswith("=")] for tokens in (ours, theirs)]
    return len(keywords[0]) != len(keywords[1])
