"""Words that stand for an option, or beside its letter. They must suit that option and no other."""

import re

from quizprop.answers.typed.harmless import are_familiar
from quizprop.answers.typed.lexicon import EVERYDAY, LINKS, QUALIFIERS, stem, word_set, words_of
from quizprop.answers.typed.prompts import read_prompt
from quizprop.answers.typed.style import Asked

_FILLER = LINKS | word_set(
    "a an and to with as by i we my it its they this that these there here is are was were be been will would "
    "should must can do does has have use need get give so therefore think believe say choose chose pick select "
    "go final definitely clearly answer ans option choice statement letter number one item order function model "
    "network graph gate logical logic curve activation plain ordinary vanilla init please thanks sir teacher "
    "alan frank marvin seymour warren walter geoffrey geoff yann yoshua david ronald alex ilya sepp ashish ian"
)
_DENIALS = word_set("no not never none nothing cannot without neither nor except")
_SAME = {
    stem(word): stem(group.split()[0])
    for group in (
        "raise increase increases higher larger bigger greater more",
        "lower decrease decreases reduce smaller less fewer",
        "error crash exception fail",
        "colleague al coworker",
        "rate lr",
        "deviation std sd",
        "backpropagation backprop",
        "same identical",
    )
    for word in group.split()
}
_SHORT_NAMES = {
    "hyperbolic tangent": "tanh",
    "rectified linear unit": "relu",
    "logistic function": "sigmoid",
    "high bias": "underfitting",
    "high variance": "overfitting",
    "exclusive or": "xor",
}
_LONG_NAME = re.compile("|".join(_SHORT_NAMES), re.IGNORECASE)
_RELATION = re.compile(r"\b(?:than|above|below|before|after|but|while|then)\b")
_RAISES = re.compile(r"\b(?:raises?|throws?) (?=(?:an )?(?:error|exception))")
_ET_AL = re.compile(r"\bet\b|\b(?:1[89]|20)\d\d\b")
_SYMBOLS = re.compile(r"[^\w\s,.;:!'\"()*-]|(?<![a-z])-|\w\(", re.IGNORECASE)


def _content(text: str) -> tuple[str, ...]:
    """List the words that carry the meaning, each in one form, and then the numbers."""
    words = [
        _SAME.get(stem(word), stem(word))
        for word in words_of(_RAISES.sub("", _in_short(text)))
        if word not in _FILLER
    ]
    return (*(word for word in words if word != "et"), *re.findall(r"-?\d+(?:\.\d+)?", _ET_AL.sub("", text)))


def _in_short(text: str) -> str:
    return _LONG_NAME.sub(lambda name: _SHORT_NAMES[name[0].lower()], text)


def _gates(text: str, options: list[str]) -> list[int]:
    """Find the options such as OR and AND that the text names. Only capitals tell them from ordinary words."""
    words = re.findall(r"[A-Z]{2,}|\w+(?= gate)", text)
    return [at for at, option in enumerate(options) if option.isupper() and option in map(str.upper, words)]


def _is_denied(text: str) -> bool:
    return not _DENIALS.isdisjoint(words_of(text))


def _prompt_words(asked: Asked) -> set[str]:
    return set(
        _content(" ".join(word for word in words_of(read_prompt(asked.prompt).ask) if word not in QUALIFIERS))
    )


def is_filler(text: str, asked: Asked) -> bool:
    """Whether the words around a letter only repeat the prompt, as `raise errors` may."""
    return (
        not _SYMBOLS.search(text)
        and "AND" not in text
        and set(_content(text)) <= set(_content(read_prompt(asked.prompt).ask))
    )


def described(text: str, options: list[str], asked: Asked) -> int | None:
    """Find the one option that has all these words: `increase the rate` is "Raise the learning rate"."""
    if _SYMBOLS.search(text):
        return None
    printed = {word for option in options for word in _content(option)}
    if gates := _gates(text, options):
        rest = re.sub(rf"(?i)\b{options[gates[0]]}\b", " ", text, count=1)
        return gates[0] if len(gates) == 1 and is_filler(rest, asked) else None
    spare = _prompt_words(asked) - printed
    words = [word for word in _content(text) if word not in spare]
    if not any(len(word) > 2 for word in set(words) - _prompt_words(asked) - set(map(stem, QUALIFIERS))):
        return None
    holding = [at for at, option in enumerate(options) if set(words) <= set(_content(option))]
    if len(holding) > 1:  # `ReLU` is not "Leaky ReLU"
        holding = [at for at in holding if set(words) == set(_content(options[at]))]
    if len(holding) != 1 or _is_denied(text) != _is_denied(option := options[holding[0]]):
        return None
    remaining = iter(_content(option))
    is_in_order = all(word in remaining for word in words)
    return holding[0] if is_in_order or (len(words) < 4 and not _RELATION.search(text)) else None


def may_gloss(gloss: str, chosen: list[int], options: list[str], asked: Asked, *, is_reason: bool) -> bool:
    """Whether a remark on the chosen options can be dropped. Only a reason may bring words of its own."""
    words = set(_content(gloss)) - _prompt_words(asked)
    own = {word for at in chosen for word in _content(options[at])}
    others = [set(_content(option)) for at, option in enumerate(options) if at not in chosen]
    if is_reason:
        return not any(other and words <= other and words - own for other in others)
    if not set(_gates(gloss, options)) <= set(chosen):
        return False
    denial = re.match(r"(?i)(?:not|no|never)\b", gloss)
    if denial and not all(denial[0].lower() in words_of(options[at]) and words for at in chosen):
        return False
    is_sentence = len(words_of(gloss)) > 3
    for other in others:
        theirs, ours = len(words & other - own), len(words & own - other)
        if theirs and (theirs >= ours + (1 if len(other) > 5 else 0) or not is_sentence):
            return False
    # To deny an option's own words is to reject it, unless the false one is asked for.
    is_opposite = _is_denied(gloss) != any(_is_denied(options[at]) for at in chosen)
    if is_opposite and (
        len(words & own) > 2 and "false" not in asked.prompt if is_sentence else _is_denied(gloss)
    ):
        return False
    unknown = [word for word in words_of(_in_short(gloss)) if not set(_content(word)) <= own]
    if not words & own and not is_sentence:
        return not words or (
            bool(asked.solution) and words <= set(_content(asked.solution)) and len(words) > 1
        )
    if len((words & own).difference(*others)) > 1:  # it retells the option
        return QUALIFIERS.isdisjoint(set(unknown) - EVERYDAY)
    return are_familiar(unknown, asked._replace(question=(*asked.question, *options)))
