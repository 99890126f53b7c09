"""Puts typed words into the letter case of the key, the listing or the libraries."""

import re
from functools import cache, partial

from quizprop.answers.keras.names import ALIASES, STRINGS, USUAL_IMPORTS
from quizprop.answers.keras.numeric import FUNCTIONS
from quizprop.answers.keras.signatures import SIGNATURES

_WORD = re.compile(r"""(['"])[^'"\n]*\1|[^\W\d]\w*""")


@cache
def _library_words() -> list[str]:
    source = " ".join([*SIGNATURES, *SIGNATURES.values(), *ALIASES, *FUNCTIONS, *USUAL_IMPORTS, "T"])
    return sorted(
        {match[0] for match in _WORD.finditer(source) if not match[1]} | {*STRINGS["keras.activations"]}
    )


@cache
def _library(capitals: bool) -> dict[str, str]:
    """Where two words differ only in case (ReLU, relu), the one with or without capitals."""
    return {word.lower(): word for word in _library_words()[:: -1 if capitals else 1]}


class Recaser:
    def __init__(self, listing: str, reference: str, in_string: bool) -> None:
        self.reference = reference
        self.in_string = in_string
        self.words = [match[0].replace('"', "'") for match in _WORD.finditer(f"{listing}\n{reference}")]
        self.own = {word.lower(): word for word in self.words}

    def variants(self, text: str) -> list[str]:
        if text.lower() == self.reference.lower():
            found = [self.reference]
        elif self.in_string:
            found = [text.lower()]
        else:
            orders = [(self.own, _library(True)), (_library(True), self.own), (self.own, _library(False))]
            found = [_WORD.sub(partial(self._respell, *order), text) for order in orders]
        return [variant for variant in dict.fromkeys(found) if variant != text]

    def _respell(self, first: dict[str, str], second: dict[str, str], match: re.Match[str]) -> str:
        word = match[0]
        if match[1]:
            inner = self.own.get(f"'{word[1:-1].lower()}'", word.lower())[1:-1]
            return f"{match[1]}{inner}{match[1]}"
        if word in self.words and word.lower() not in self.reference.lower():
            return word
        return first.get(word.lower()) or second.get(word.lower(), word)
