"""Puts typed words into the letter case of the key, the listing or the libraries."""

import re
from functools import cache, partial

from quizprop.source.blanks.blank import Blank
from quizprop.source.libraries import Libraries

_WORD = re.compile(r"""(['"])[^'"\n]*\1|[^\W\d]\w*""")

Spellings = dict[str, str]  # words by their lower case


def recased(text: str, key: str, blank: Blank, libraries: Libraries) -> list[str]:
    """List the likeliest texts that differ from this one only in letter case."""
    words = [match[0].replace('"', "'") for match in _WORD.finditer(f"{blank.source}\n{key}")]
    own = {word.lower(): word for word in words}

    def respell(first: Spellings, second: Spellings, match: re.Match[str]) -> str:
        word, quote = match[0], match[1]
        if quote:
            return quote + own.get(f"'{word[1:-1].lower()}'", word.lower())[1:-1] + quote
        if word in words and word.lower() not in key.lower():
            return word
        return first.get(word.lower()) or second.get(word.lower(), word)

    if text.lower() == key.lower():
        found = [key]
    elif blank.in_string:
        found = [text.lower()]
    else:
        capitalised, plain = _library_spellings(libraries)
        orders = [(own, capitalised), (capitalised, own), (own, plain)]
        found = [_WORD.sub(partial(respell, *order), text) for order in orders]
    return [variant for variant in dict.fromkeys(found) if variant != text]


@cache
def _library_spellings(libraries: Libraries) -> tuple[Spellings, Spellings]:
    """Index the libraries' words twice: where two differ only in case, by the one with and without capitals."""
    names = [
        *libraries.parameters,
        *libraries.parameters.values(),
        *libraries.aliases,
        *libraries.functions,
        *libraries.usual_imports,
        *(name for name, function in libraries.array_attributes.items() if function),
        *(member for strings in libraries.strings.values() for member in strings.values()),
    ]
    words = sorted({match[0] for match in _WORD.finditer(" ".join(names)) if not match[1]})
    return {word.lower(): word for word in reversed(words)}, {word.lower(): word for word in words}
