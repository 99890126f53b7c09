"""Labels and nouns that name another quantity than the one asked for: `σ²` for σ, `recall` for precision."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile

from quizprop.answers.formulas.latex import GREEK
from quizprop.answers.typed.lexicon import (
    COUNTED,
    LINKS,
    MEASURES,
    NEUTRAL,
    QUALIFIERS,
    RIVALS,
    SCOPES,
    words_of,
)
from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.spelling import plain_spelling
from quizprop.answers.typed.style import Asked

_ASKING = pattern(r"(?:^|(?<=[.?] ))(?:(?![.?] ).)*\?")
# Not the symbol in "the variance of $z$" or "at $t = 5$".
_WANTED = pattern(
    r"^(?:[^$]*?[a-z] )(?<!\bat )(?<!\bto )(?<!\bfor )(?<!With )(?:(?<!\bof )|(?<=value of ))\$([^$=]{1,80})[$=]"
)
_DECORATION = pattern(r"hat|bar|sqrt|√|ln|log|exp|abs|[\d.'^|*/+-]")
_FUNCTIONS = r"\b(?:ln|log\d*|exp|sqrt|abs)\b"
_TRANSFORM = pattern(rf"{_FUNCTIONS}|[√^*×/+]|^-| - |(?<=\d)-", re.IGNORECASE)
# Functions, constants, the sign of a product, words that count a number, and names such as `w(t+1)`.
_NO_QUANTITY = pattern(
    rf"^var\(.*\)$|{_FUNCTIONS}|\b(?:e|pi|x(?= ?[\d(])|mod|of|the|none)\b"
    r"|(?<=\d)(?:[ex](?=[-\d(])| [a-z ]+)|[a-z_]{2,}(?=\()|.*[(_][tkn] ?[-+] ?1.*|.*\^\(?[t(\[].*"
)
_LETTER = pattern(f"[A-Za-z]|{'|'.join(GREEK.values())}")
_UNKNOWNS = ("x", "n")  # what students call any number that is sought
_CUSTOMARY = {
    **dict.fromkeys(["L", "J"], "loss|entropy|error|cost"),
    "mu": "mean|average",
    "sigma": "deviation|sigma|sigmoid",
    "eta": "rate",
}
_DERIVATIVE = pattern(r"d(\w+)/d(\w+)")
_CHANGE = pattern(r"(?:[Dd]elta ?|d|∇|grad[ _]?)[A-Za-z]_?\d?|(?i:(?:the )?(?:step|update|change)(?: is)?)")
_ASKS_CHANGE = pattern(r"partial|\$d|gradient|derivative|slope|change|[Hh]ow|(?:the|which) (?:step|update)")
_OLD = pattern(r"(?:the )?(?:old|previous) [a-z ]+|\w+_old")
_GIVEN = pattern(r"\$\\?(\w+) = [-\d\[]")
_TOKEN = pattern(r"[a-z]+\d*|\d+")
_ORDINALS = {"1": "first", "2": "second", "3": "third", "4": "fourth"}


@lru_cache(maxsize=1024)
def asking(prompt: str) -> str:
    """The sentence of a prompt that asks, without those that give facts or advice."""
    return " ".join(_ASKING.findall(" ".join(prompt.split()))) or prompt


@lru_cache(maxsize=1024)
def prompt_words(prompt: str) -> tuple[str, ...]:
    return tuple(words_of(prompt.replace("\\partial", "gradient")))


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
    """Whether the words after a number count layers, say, where the prompt asks how many units."""
    counted = _counted(words)
    wanted = list(dropwhile(lambda word: word != "many", prompt_words(asking(asked.prompt))))
    return bool(counted) and _counted(dropwhile(LINKS.__contains__, wanted[1:])) not in (None, counted)


def _counted(words: Iterable[str]) -> frozenset[str] | None:
    """What the words start by counting: updates, for `weight updates per epoch`."""
    words = takewhile(lambda word: word not in NEUTRAL and word not in QUALIFIERS, words)
    return next((kind for word in reversed(list(words)) for kind in COUNTED if word in kind), None)


def names_other_part(text: str, asked: Asked) -> bool:
    """Whether it says `input gate`, where this part asks for the forget gate and another for that one."""
    own = _phrases(asking(asked.prompt))
    modifiers, nouns = {word for pair in own for word in pair}, {noun for _, noun in own}
    odd = {pair for pair in _phrases(text) if pair[0] not in modifiers and pair[1] in nouns}
    return bool(odd) and any(odd & _phrases(asking(prompt)) for prompt in asked.question[1:])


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


def is_wanted_symbol(label: str, asked: Asked) -> bool:
    return _symbol(label) == _wanted_symbol(asked.prompt) != ""


def is_other_symbol(label: str, asked: Asked) -> bool:
    """Whether a label is a symbol that another part asks for, or a changed form of this part's."""
    typed, own = _symbol(label), _wanted_symbol(asked.prompt)
    if not typed or typed == own or not asked.prompt:
        return False
    if _is_change_or_given(label, asked) or _is_transformed(label, asked) or _is_rearranged(typed, own):
        return True
    if typed in map(_wanted_symbol, asked.question[1:]):
        return typed not in map(_symbol, re.findall(r"\$([^$=]{1,80})", asked.prompt)) or bool(own)
    if (theirs := _DERIVATIVE.fullmatch(typed)) and (ours := _DERIVATIVE.fullmatch(own)):
        return theirs[2] != ours[2] or (theirs[1] != ours[1] and ours[1] != "L")
    if not re.search(r"hat|\^", own) and own.startswith(typed) and own[len(typed) :].isalnum():
        return False  # `v` for v₁
    if own.isalpha() and re.fullmatch(rf"{own}\d+", typed) and ("_" in label or typed[-1] != "2"):
        return False  # `v₅` for v
    if _is_other_letter(typed, own, asked):
        return True
    return bool(own) and _DECORATION.sub("", typed) == _DECORATION.sub("", own)


def _is_other_letter(typed: str, own: str, asked: Asked) -> bool:
    """Where the prompt has a symbol, any other letter may be another quantity. Else custom says which are."""
    if not _LETTER.fullmatch(typed):
        return False
    if own:
        return typed not in _UNKNOWNS or typed in _printed_letters(asked)
    meaning = _CUSTOMARY.get(typed, "")
    prompts = (asking(prompt).lower() for prompt in asked.question[1:])
    is_elsewhere = typed == "sigma" or any(re.search(meaning, prompt) for prompt in prompts)
    return is_elsewhere and not re.search(meaning, asked.prompt.lower())


def _is_transformed(label: str, asked: Asked) -> bool:
    """Whether it is a function of one quantity, as `ln(perplexity)` is, and not known to be this part's working.

    `-ln(p)` is working for a loss, if p is not what is asked for and the solution prints it.
    """
    ask = set(re.findall("[a-z]+", plain_spelling(asking(asked.prompt)).lower()))
    quantities = set(re.findall("[a-z]+", _NO_QUANTITY.sub(" ", label.lower())))
    transforms = {found.lower() for found in _TRANSFORM.findall(label)} - ask
    if not quantities or not transforms or _DERIVATIVE.fullmatch(_symbol(label)):
        return False
    if _symbol(label) in ("sigma^2", "s^2") and "variance" in ask:
        return False
    if any(not sign.isalpha() and sign not in "^-" for sign in transforms) and len(quantities) > 1:
        return False  # a formula in several quantities
    is_letter = len(quantities) == 1 and _LETTER.fullmatch(min(quantities))
    return quantities <= ask or (bool(is_letter) and _symbol(label) not in _printed_symbols(asked))


def _is_rearranged(typed: str, own: str) -> bool:
    """`H(q, p)` is not H(p, q), nor `w21` w12."""
    return len(own) > 2 and sorted(typed) == sorted(own)


@lru_cache(maxsize=256)
def _printed_symbols(asked: Asked) -> str:
    maths = re.findall(r"\$([^$]{1,300})\$", " ".join([*asked.question, asked.solution]))
    return " ".join(_symbol(plain_spelling(formula)) for formula in maths)


def _is_change_or_given(label: str, asked: Asked) -> bool:
    """`Δw` and `old weight` are not the new weight, and a symbol that the question gives is not its answer."""
    ask, label = asking(asked.prompt), label.strip()
    if _CHANGE.fullmatch(label):
        return not _ASKS_CHANGE.search(ask)
    given = _GIVEN.findall(" ".join([asked.prompt, *asked.question[:1]]))
    return bool(_OLD.fullmatch(label)) or (label in given and not re.search("after|new|now", ask))


@lru_cache(maxsize=1024)
def _wanted_symbol(prompt: str) -> str:
    found = _WANTED.search(asking(prompt))
    return _symbol(plain_spelling(found[1])) if found else ""


@lru_cache(maxsize=256)
def _printed_letters(asked: Asked) -> frozenset[str]:
    maths = " ".join(re.findall(r"\$([^$]+)\$", " ".join(asked.question)))
    return frozenset(re.findall(r"(?<![A-Za-z_\\])[A-Za-z](?![A-Za-z])", maths))


def _symbol(text: str) -> str:
    return re.sub(
        r"[\s_(){}\[\]]", "", re.sub(r"\|\||[lr]Vert", "‖", text).replace("partial", "d").replace("∂", "d")
    )
