"""Which words beside a value are known to be harmless: short lists, and the nouns of the question."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from quizprop.answers.formulas.functions import ELEMENTARY, FUNCTIONS
from quizprop.answers.formulas.latex import GREEK
from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.style import Asked, Style

_WORD = pattern(r"f1|[^\W\d_]+")
_JOINED = pattern(r"\b(non|mini|pre)[- ]|'s\b")
_PLURAL = pattern(r"(?<=ch|sh|ss|as)es$|(?<=x)es$|(?<=\w[^sau])s$")


def words_of(text: str) -> list[str]:
    """The words in lower case and in the singular, with `non-trainable` as one."""
    words = _WORD.findall(_JOINED.sub(r"\1", text.lower()))
    return [f"{word[:-3]}y" if word.endswith("ies") else _PLURAL.sub("", word) for word in words]


def _set(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


_NOUNS = _set(
    "answer ans result solution total number num count value item size shape length width height depth dimension "
    "dim rank parameter param weight bias trainable non-trainable learnable layer unit neuron node hidden "
    "network model epoch step iteration update batch mini-batch line row column index entry position token word "
    "class label digit example sample image pixel px head channel filter kernel stride padding pad pool window "
    "receptive field factor scale rate ratio threshold loss error accuracy acc precision recall score "
    "probability prob entropy perplexity mean average variance var standard deviation std stdev gradient grad "
    "derivative slope norm input output activation prediction logit angle period wavelength patience learning "
    "training train validation val test memory vector matrix array tensor graph state gate patch cross "
    "bug correct new final paramètre parámetro parametern параметров"
)
_LINKS = _set("the in of for at on approx approximately about altogether overall exactly")
_LEADS = _LINKS | _set(
    "i we my it its this that there is are was be will would equal has have give get got need take stop end "
    "grow think so thus hence therefore by around roughly ca"
)
_LABELS = _LEADS | _set(
    f"and sum hat bar out old fan partial nabla ceiling math numpy {' '.join(GREEK.values())}"
)
# These are no nouns, though a question may hold them.
_QUALIFIERS = _set(
    "a an and or nor not no non none never neither either both but except excluding including ignoring without "
    "with within per each every any all some other another only alone just also too if unless until when while "
    "before after since from to into than then between above below over under up down off out beyond past near "
    "nearly almost least most more less fewer many much few extra further again apart apiece instead plus minus "
    "negative positive opposite inverse reciprocal reverse reversed transpose transposed complement half halved "
    "twice double doubled triple times multiplied divided divide added add subtract subtracted increased "
    "decreased square squared cube cubed power exponent root log logarithm factorial absolute percent percentage "
    "minimum maximum bound limit larger smaller bigger greater higher lower one two three four five six seven "
    "eight nine ten dozen hundred thousand million billion tenth hundredth thousandth quarter pair pi sigma inf "
    "infinity might may could cannot wrong false"
)
# An answer may not name one of these where the part asks for another. Those within a set mean the same.
_RIVALS = [
    list(map(_set, group.split("|")))
    for group in (
        "precision | recall | accuracy acc | f1 | loss error entropy",
        "mean average mu | variance var sigma | deviation sd std stdev sigma",
        "trainable learnable | non-trainable frozen",
        "mse | mae",
        "stride | padding pad",
        "parameter param weight | bias",
        "input | output",
        "first | second | third | fourth | last output | whole",
        "whole | layer hidden",
    )
]
_NOT_PROSE = pattern(r"```.*?```|\$[^$]*\$|\\\(.*?\\\)|\\\[.*?\\\]", re.DOTALL)
_NOUN_PHRASE = pattern(r"(?:\b(?:the|an?|its|many|each)|\d) (?=([a-z-]+(?: [a-z-]+)?))")
_ASKED_SYMBOL = pattern(r"\$([^$=]+)[^$]*\$\?$")
_PHRASES = pattern(r"\b(?:in all|equal to|an? (?=\w+ of\b)|(?<=weight )(?:and )?bias)")
_BEFORE_NUMBER = pattern(r"(?:^|\b(?:is|are|has|need) )(?:only|just|with|an?)$")
_TIMES = pattern(r"(?i)after|epoch|step|update|iteration")
_EACH = ("per", "each", "every", "one", "a", "an")
_ARITHMETIC = pattern(r"[+*×]| - |/ ?[(\d]")
_NO_LABEL = pattern(r"[!<>]|\bw/o\b|\b(?:if|up)\b|^-\w+$", re.IGNORECASE)
_GREEK_PREFIX = pattern(rf"\b({'|'.join(GREEK.values())})(?=[A-Za-z](?![a-z]))")  # Δw is spelt Deltaw
_ARTICLE = pattern(r"\ban? [a-z]{3}", re.IGNORECASE)
_SIDES = pattern(r"\b(?:(?:per|each|every|all) side|wide)\b")
_GROWS = pattern(r"\btime(?: (?:larger|bigger|greater|more|as (?:many|much|large|big)))?(?=$| per )")
_SHRINKS = pattern(r"\btime(?: (?:smaller|fewer|less))?$")


def may_follow(text: str, style: Style) -> bool:
    """Whether these words after a value leave it as it is: `steps per epoch`, but not `per neuron`."""
    factor = _SHRINKS if "reduc" in style.asked.prompt else _GROWS
    return _are_known(factor.sub("", " ".join(words_of(text))), _LINKS, style)


def may_lead(text: str, style: Style) -> bool:
    """The same for words before a value: `it stops at epoch`, but not `before epoch`."""
    return _are_known(_BEFORE_NUMBER.sub("", " ".join(words_of(text))), _LEADS | _after(style.asked), style)


@lru_cache(maxsize=1024)
def may_label(text: str, style: Style) -> bool:
    """The same for a label or a step of working, which may also hold symbols and functions."""
    if _NO_LABEL.search(text) or _is_another_parts(text, style.asked):
        return False
    text = _GREEK_PREFIX.sub(r"\1 ", text)
    # Before a bracket or a prime, a word names a function.
    words = words_of(re.sub(r"\b[A-Za-z]+(?=\(|'(?!s\b))", _unless_qualifier, text))
    known = {word for word in words if len(word) < 3 and word.isascii()}
    if _ARTICLE.search(text):  # `for a neuron`
        known -= {"a", "an"}
    known |= _LABELS | _after(style.asked) | _set(" ".join(style.names))
    functions = FUNCTIONS.keys() & words
    known |= functions if re.search(r"[(\d]", text) else functions - ELEMENTARY.keys() - _QUALIFIERS
    if _ARITHMETIC.search(text):  # working may use the quantities that other parts ask for
        return set(words) - known <= _NOUNS | _nouns(style.asked)
    return _are_known(" ".join(words), known, style)


def _after(asked: Asked) -> set[str]:
    """`after epoch 4` is epoch 4, but `after line 4` is not line 4."""
    return {"after"} if not asked.prompt or _TIMES.search(asked.prompt) else set()


def _unless_qualifier(word: re.Match[str]) -> str:
    return word[0] if word[0].lower() in _QUALIFIERS else " "


def _are_known(phrase: str, known: Iterable[str], style: Style) -> bool:
    prompt = _prompt_words(style.asked.prompt)
    if style.square:
        phrase = _SIDES.sub("", phrase)
        if "total" in phrase:  # of both sides
            return False
    words = _without_echoes(_PHRASES.sub("", phrase).split(), prompt)
    if any(_is_rival(word, prompt) for word in words):
        return False
    unknown = set(words).difference(known, _NOUNS, _set(style.unit) - _QUALIFIERS)
    return not unknown or unknown <= _nouns(style.asked)


def _without_echoes(words: list[str], prompt: tuple[str, ...]) -> list[str]:
    """Drop the qualifiers that only repeat the prompt, as `per epoch` does for "in one epoch"."""
    pairs = set(pairwise(prompt)) if prompt else {("per", "epoch")}
    pairs |= {(each, noun) for word, noun in pairs if word in _EACH for each in ("per", "each", "every")}
    return [
        word
        for word, following in pairwise([*words, ""])
        if following in _LINKS or (word, following) not in pairs
    ]


def _is_rival(word: str, prompt: tuple[str, ...]) -> bool:
    for group in _RIVALS:
        asked = [meaning for meaning in group if not meaning.isdisjoint(prompt)]
        if (
            asked
            and any(word in meaning for meaning in group)
            and not any(word in meaning for meaning in asked)
        ):
            return True
    return False


def _is_another_parts(label: str, asked: Asked) -> bool:
    """Whether the label is `h2`, where this part asks for h1 and another for h2."""
    own = _asked_symbol(asked.prompt)
    return bool(own) and own != _symbol(label) in filter(None, map(_asked_symbol, asked.question))


@lru_cache(maxsize=1024)
def _asked_symbol(prompt: str) -> str:
    found = _ASKED_SYMBOL.search(prompt)
    return _symbol(found[1]) if found else ""


def _symbol(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


@lru_cache(maxsize=1024)
def _prompt_words(prompt: str) -> tuple[str, ...]:
    return tuple(words_of(prompt))


@lru_cache(maxsize=256)
def _nouns(asked: Asked) -> frozenset[str]:
    """The words of the prompt, and those that follow an article or a number elsewhere in the question."""
    prose = _NOT_PROSE.sub("|", "\n".join(asked.question)).lower()
    elsewhere = {
        word for word in _set(" ".join(_NOUN_PHRASE.findall(prose))) if word[-2:] not in ("ed", "ly")
    }
    words = elsewhere | _set(_NOT_PROSE.sub("|", asked.prompt))
    return frozenset(word for word in words - _QUALIFIERS if len(word) > 2)
