"""Nouns that name another quantity than the one asked for: `recall` for precision, `layers` for units."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile

from quizprop.answers.typed.lexicon import (
    COUNTED,
    MEASURES,
    NEUTRAL,
    QUALIFIERS,
    RIVALS,
    SCOPES,
    word_set,
    words_of,
)
from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.sought import asking, prompt_words, sought_words, subject
from quizprop.answers.typed.style import Asked

_VAGUE = word_set("value number total result answer size item")
_LENGTHS = word_set("padding stride size side field width height kernel")
_TOKEN = pattern(r"[a-z]+\d*|\d+")
_ORDINALS = {"1": "first", "2": "second", "3": "third", "4": "fourth"}


def names_rival(words: list[str], asked: Asked) -> bool:
    """Whether the words name another of a known group of quantities."""
    for group in (*RIVALS, MEASURES, SCOPES):
        if not (named := {word for meaning in group for word in meaning.intersection(words)}):
            continue
        for source in (prompt_words(asking(asked.prompt)), prompt_words(asked.prompt)):
            if own := {word for meaning in group if not meaning.isdisjoint(source) for word in meaning}:
                if named.isdisjoint(own) if group in (MEASURES, SCOPES) else named - own:
                    return True
                break
    return False


def counts_other(words: list[str], asked: Asked) -> bool:
    """Whether the words count layers, say, where the prompt asks for units, or for nothing like layers."""
    counted = _counted(words)
    if not counted or not asked.prompt:
        return False
    if wanted := _counted(subject(asked.prompt)):
        return counted.isdisjoint(wanted)
    known = prompt_words(" ".join([asked.prompt, *asked.question[:1]]))
    return counted.isdisjoint(known) and not ("pixel" in counted and _LENGTHS.intersection(known))


def _counted(words: Iterable[str]) -> frozenset[str] | None:
    """What the words start by counting: updates, for `weight updates per epoch`."""
    return next((kind for word in reversed(_first_phrase(words)) for kind in COUNTED if word in kind), None)


def _first_phrase(words: Iterable[str]) -> list[str]:
    return list(takewhile(lambda word: word not in NEUTRAL and word not in QUALIFIERS, words))


def names_other_part(text: str, asked: Asked) -> bool:
    """Whether it names what another part asks for: `input gate` for the forget gate, `denominator` for a ratio."""
    own = _phrases(asking(asked.prompt))
    modifiers, nouns = {word for pair in own for word in pair}, {noun for _, noun in own}
    odd = {pair for pair in _phrases(text) if pair[0] not in modifiers and pair[1] in nouns}
    if odd and any(odd & _phrases(asking(prompt)) for prompt in asked.question[1:]):
        return True
    if re.search(r"\d|\b(?:has|have|needs?|gives?|takes?)\b", text):  # working, or who has the value
        return False
    named = set(_first_phrase(dropwhile(NEUTRAL.__contains__, words_of(text)))) - _VAGUE
    ours = {*sought_words(asked.prompt), *words_of(" ".join(re.findall(r"\(\w+\)", asked.prompt)))}
    ours = ours.union(*(kind for kind in (*MEASURES, *COUNTED) if kind & ours))
    theirs = (subject(prompt) for prompt in asked.question[1:])
    return named.isdisjoint(ours) and any(other and other[-1] in named <= {*other} for other in theirs)


@lru_cache(maxsize=4096)
def _phrases(text: str) -> frozenset[tuple[str, str]]:
    """Each noun with the word that singles it out. `layer 2` is `second layer`."""
    words = [
        _ORDINALS.get(word, word)
        for word in _TOKEN.findall(re.sub(r"\$[^$]*\$|\b(?:hidden|number) ", "", text.lower()))
    ]
    pairs = [(b, a) if b in _ORDINALS.values() else (a, b) for a, b in pairwise(words)]
    return frozenset(
        pair for pair in pairs if all(word not in NEUTRAL and word not in QUALIFIERS for word in pair)
    )
