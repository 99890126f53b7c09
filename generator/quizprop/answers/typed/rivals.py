"""Nouns that name another quantity than the one asked for: `recall` for precision, `layers` for units."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, pairwise, takewhile

from quizprop.answers.typed.lexicon import (
    COUNTED,
    COUNTED_WORDS,
    MEASURES,
    NEUTRAL,
    ORDINALS,
    QUALIFIERS,
    RIVALS,
    SCOPES,
    word_set,
    words_of,
)
from quizprop.answers.typed.prompts import printed_words, read_prompt
from quizprop.answers.typed.style import Asked

_VAGUE = word_set("value number total result answer size item new")
_SLOPES = word_set("gradient grad derivative slope")
# What a number may count though its prompt does not say so, and the words that suggest it.
_IMPLIED = {
    "pixel": word_set("padding stride size side field width height kernel"),
    "unit": word_set("output input value activation"),
    "parameter": word_set("trainable non-trainable"),
}
_RIVAL_WORDS = frozenset(
    word for group in (*RIVALS, MEASURES, SCOPES) for meaning in group for word in meaning
)
_TOKEN = re.compile(r"[a-z]+\d*|\d+")
_ORDINAL_OF = {str(number): word for number, word in enumerate(ORDINALS[:4], 1)}


def names_rival(words: list[str], asked: Asked) -> bool:
    """Whether the words name another of a known group of quantities."""
    if _RIVAL_WORDS.isdisjoint(words):
        return False
    prompt = read_prompt(asked.prompt)
    for group in (*RIVALS, MEASURES, SCOPES):
        if not (named := {word for meaning in group for word in meaning.intersection(words)}):
            continue
        for source in (prompt.ask_words, prompt.words, printed_words(_antecedent(asked))):
            if own := {word for meaning in group if not meaning.isdisjoint(source) for word in meaning}:
                if named.isdisjoint(own) if group in (MEASURES, SCOPES) else named - own:
                    return True
                break
        else:  # `real` for the sum, where two other parts ask for the real and for the generated
            others = {word for other in asked.question[1:] for word in read_prompt(other).ask_words}
            meanings = [meaning for meaning in group if meaning & others] if group in RIVALS else []
            named -= {"mu", "sigma"}  # symbols may be working
            if len(meanings) > 1 and sum(bool(meaning & named) for meaning in meanings) == 1:
                return True
    return False


def _antecedent(asked: Asked) -> str:
    """Find whose it is in "What is its loss?": the owner that the prompt before it names."""
    before = dict(zip(asked.question[1:], asked.question, strict=False)).get(asked.prompt, "")
    return " ".join(re.findall(r"(\w+)'s\b", before)) if " its " in asked.prompt else ""


def counts_other(words: list[str], asked: Asked) -> bool:
    """Whether the words count layers, say, where the prompt asks for units, or for nothing like layers."""
    counted, known = _counted(_first_phrase(words)), read_prompt(asked.prompt).words
    if not counted or not known or "shape" in known:
        return False
    if wanted := _counted(read_prompt(asked.prompt).subject):
        return counted.isdisjoint(wanted)
    implied = {noun for noun, cues in _IMPLIED.items() if not cues.isdisjoint(known)}
    return counted.isdisjoint([*known, *implied])


def _counted(phrase: Sequence[str]) -> frozenset[str]:
    """Find what a phrase counts, with its synonyms: updates, for `weight updates`."""
    noun = next((word for word in reversed(phrase) if word in COUNTED_WORDS), "")
    return frozenset().union(*(kind for kind in COUNTED if noun in kind))


def _first_phrase(words: Iterable[str]) -> list[str]:
    return list(takewhile(lambda word: word not in NEUTRAL and word not in QUALIFIERS, words))


def names_other_part(text: str, asked: Asked) -> bool:
    """Whether it names what another part asks for: `input gate` for the forget gate, `denominator` for a ratio."""
    if phrases := _phrases(text):
        own = _phrases(read_prompt(asked.prompt).ask)
        modifiers, nouns = {word for pair in own for word in pair}, {noun for _, noun in own}
        odd = {pair for pair in phrases if pair[0] not in modifiers and pair[1] in nouns}
        if odd and any(odd & _phrases(read_prompt(prompt).ask) for prompt in asked.question[1:]):
            return True
    if re.search(r"\d|\b(?:has|have|needs?|gives?|takes?)\b", text):  # working, or who has the value
        return False
    named = set(_first_phrase(dropwhile(NEUTRAL.__contains__, words_of(text)))) - _VAGUE
    others = (read_prompt(prompt).subject for prompt in asked.question[1:])
    return bool(named) and any(_is_theirs(named, other, asked.prompt) for other in others if other)


def _is_theirs(named: set[str], other: tuple[str, ...], prompt: str) -> bool:
    """Whether the words are the subject of another part, or its noun without this part's."""
    if other[-1] not in named:
        return False
    ours = read_prompt(prompt).subject or read_prompt(prompt).ask_words
    nouns = {*(read_prompt(prompt).subject[-1:] or ours), *words_of(" ".join(re.findall(r"\(\w+\)", prompt)))}
    nouns = nouns.union(*(kind for kind in (*COUNTED, _SLOPES) if kind & nouns))
    if named.isdisjoint(nouns):
        return named <= set(other)
    theirs = set(other) - _VAGUE
    return theirs <= named and not theirs <= {*ours, *nouns} and other[-1] not in COUNTED_WORDS


def _phrases(text: str) -> frozenset[tuple[str, str]]:
    """Pair each noun with the word that singles it out, taking `layer 2` as `second layer`."""
    words = [
        _ORDINAL_OF.get(word, word)
        for word in _TOKEN.findall(re.sub(r"\$[^$]*\$|\b(?:hidden|number) ", "", text.lower()))
    ]
    pairs = [(b, a) if b in _ORDINAL_OF.values() else (a, b) for a, b in pairwise(words)]
    return frozenset(
        pair for pair in pairs if all(word not in NEUTRAL and word not in QUALIFIERS for word in pair)
    )
