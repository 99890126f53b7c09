"""Which words beside a value are known to be harmless: those of the lexicon, and those of the question."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile

from quizprop.answers.formulas.functions import ELEMENTARY, FUNCTIONS
from quizprop.answers.formulas.latex import GREEK
from quizprop.answers.typed.lexicon import (
    COUNTED,
    EVERYDAY,
    LEADS,
    LINKS,
    MEASURES,
    NARROWING,
    NEUTRAL,
    NOUNS,
    QUALIFIERS,
    RIVALS,
    VERBS,
    stem,
    word_set,
    words_of,
)
from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.style import Asked, Style

_LABELS = LEADS | word_set(
    f"and sum hat bar out old fan partial nabla ceiling math numpy {' '.join(GREEK.values())}"
)
_PRONOUNS = word_set("i it this that these those they which one")
_PREPOSITIONS = word_set("per for in on at of to by with from after over under up plus minus times not and")
_NOT_PROSE = pattern(r"```.*?```|\$[^$]*\$", re.DOTALL)
_NOUN_PHRASE = pattern(r"(?:\b(?:the|an?|its|many|each)|\d) (?=([a-z-]+(?: [a-z-]+)?))")
_ASKED_SYMBOL = pattern(r"\$([^$=]+)[^$]*\$(?:\?$| should )")
_CHANGED = pattern(
    r"(?:sqrt|√|ln|log|exp|abs|1 ?[-/]|\d+ ?\*?|\|) ?\(? ?([\w ]+)[)|]?|([\w ]+)(?:\^|[*/] ?\d).*"
)
_PHRASES = pattern(
    r"\b(?:in all|all together|(?:equal|come|amount|work|add|sum|turn|end)(?: out| up)?(?: to| with)?(?= |$)"
    r"|(?:the )?same as before|(?:is|are|stay|remain|still) the same|(?<=used )to|no change"
    r"|an? (?=\w+ of\b)|(?<=weight )(?:and )?bias|(?:including|with) (?:the )?bias|bias included)"
)
_ASKING = pattern(r"(?:^|(?<=[.?] ))(?:(?![.?] ).)*\?")
_BEFORE_NUMBER = pattern(r"(?:^|\b(?:is|are|has|need) )(?:only|just|with|an?)$")
_TIMES = pattern(r"(?i)after|epoch|step|update|iteration")
_EACH = ("per", "each", "every", "one", "a", "an")
_ARITHMETIC = pattern(r"[+*×]| - |/ ?[(\d]|\d (?:[a-z]+ )*(?:x|mod|%|times|plus|minus|divided by) \(?\d")
_NO_LABEL = pattern(r"[!<>]|\bw/o\b|\b(?:if|up)\b|^-\w+$", re.IGNORECASE)
_GREEK_PREFIX = pattern(rf"\b({'|'.join(GREEK.values())})(?=[A-Za-z](?![a-z]))")  # Δw is spelt Deltaw
_ARTICLE = pattern(r"\ban? [a-z]{3}", re.IGNORECASE)
_SIDES = pattern(r"\b(?:(?:per|each|every|all) side|wide)\b")
_GROWS = pattern(r"\btime(?: (?:larger|bigger|greater|more|as (?:many|much|large|big)))?(?=$| per )")
_SHRINKS = pattern(r"\btime(?: (?:smaller|fewer|less))?$")


def may_follow(text: str, style: Style) -> bool:
    """Whether these words after a value leave it as it is: `steps per epoch`, but not `per neuron`."""
    factor = _SHRINKS if "reduc" in style.asked.prompt else _GROWS
    words = words_of(text)
    if _counted(words) not in (None, wanted := _asked_count(style.asked.prompt)) and wanted is not None:
        return False
    return _are_known(factor.sub("", " ".join(words)), NEUTRAL, style)


def may_lead(text: str, style: Style) -> bool:
    """The same for words before a value: `it stops at epoch`, but not `before epoch`."""
    return _are_known(_BEFORE_NUMBER.sub("", " ".join(words_of(text))), LEADS | _after(style.asked), style)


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
    known |= _LABELS | _after(style.asked) | word_set(" ".join(style.names))
    functions = FUNCTIONS.keys() & words
    known |= functions if re.search(r"[(\d]", text) else functions - ELEMENTARY.keys() - QUALIFIERS
    if _ARITHMETIC.search(text):  # working may use the quantities that other parts ask for
        unknown = set(words) - known - NOUNS - _nouns(style.asked)
        return not unknown or (unknown.isdisjoint(NARROWING) and are_familiar(unknown, style.asked))
    return _are_known(" ".join(words), known, style)


def may_explain(text: str, style: Style) -> bool:
    """Whether a remark explains a value and leaves it as it is: `dropout has no weights`, but not `per layer`."""
    words, has_number = words_of(text), bool(re.search(r"\d", text))
    if not has_number and may_follow(text, style):
        return True
    if not NARROWING.isdisjoint(words) or not are_familiar(words, style.asked):
        return False
    if text[0].isdigit() or _ARITHMETIC.search(text):
        return True
    if words and words[0] in _PREPOSITIONS:
        return False
    if has_number or (not VERBS.isdisjoint(words[1:]) and _PRONOUNS.isdisjoint(words)):
        return True  # it has a subject of its own
    is_denied = words[:1] == ["no"] or "not" in words
    return len(set(words) - NEUTRAL) > 1 and not is_denied and not names_rival(words, style.asked)


def are_familiar(words: Iterable[str], asked: Asked) -> bool:
    """Whether each is a symbol, an everyday word, or a word of the question or of its solution."""
    unknown = {word for word in words if len(word) > 2 or not word.isascii()} - NOUNS - _LABELS - EVERYDAY
    return not unknown or set(map(stem, unknown)) <= _printed_stems(asked)


def names_rival(words: list[str], asked: Asked) -> bool:
    """Whether the words name another quantity than the one asked for."""
    sources = _prompt_words(asking(asked.prompt)), _prompt_words(asked.prompt)
    for group in (*RIVALS, MEASURES):
        if not (named := {word for meaning in group for word in meaning.intersection(words)}):
            continue
        for source in sources:
            if own := {word for meaning in group if not meaning.isdisjoint(source) for word in meaning}:
                if named.isdisjoint(own) if group is MEASURES else named - own:
                    return True
                break
    return False


@lru_cache(maxsize=1024)
def asking(prompt: str) -> str:
    """The sentence of a prompt that asks, without those that give facts or advice."""
    return " ".join(_ASKING.findall(" ".join(prompt.split()))) or prompt


def _counted(words: Iterable[str]) -> frozenset[str] | None:
    """What the words start by counting: updates, for `weight updates per epoch`."""
    words = takewhile(lambda word: word not in NEUTRAL and word not in QUALIFIERS, words)
    return next((kind for word in reversed(list(words)) for kind in COUNTED if word in kind), None)


@lru_cache(maxsize=1024)
def _asked_count(prompt: str) -> frozenset[str] | None:
    words = list(dropwhile(lambda word: word != "many", words_of(asking(prompt))))
    return _counted(dropwhile(lambda word: word in LINKS, words[1:]))


def _after(asked: Asked) -> set[str]:
    """`after epoch 4` is epoch 4, but `after line 4` is not line 4."""
    return {"after"} if not asked.prompt or _TIMES.search(asked.prompt) else set()


def _unless_qualifier(word: re.Match[str]) -> str:
    return word[0] if word[0].lower() in QUALIFIERS else " "


def _are_known(phrase: str, known: Iterable[str], style: Style) -> bool:
    prompt = _prompt_words(style.asked.prompt)
    if style.square:
        phrase = _SIDES.sub("", phrase)
        if "total" in phrase:  # of both sides
            return False
    words = _without_echoes(_PHRASES.sub("", phrase).split(), prompt)
    if names_rival(words, style.asked):
        return False
    unknown = set(words).difference(known, NOUNS, word_set(style.unit) - QUALIFIERS)
    return not unknown or all(
        word in _nouns(style.asked) or (word not in QUALIFIERS and stem(word) in _asked_stems(style.asked))
        for word in unknown
    )


def _without_echoes(words: list[str], prompt: tuple[str, ...]) -> list[str]:
    """Drop the qualifiers that only repeat the prompt, as `per epoch` does for "in one epoch"."""
    pairs = set(pairwise(prompt)) if prompt else {("per", "epoch")}
    pairs |= {pair for pair in zip(prompt, prompt[2:], strict=False) if pair[1] in NOUNS and pair[0] != "a"}
    pairs |= {(each, noun) for word, noun in pairs if word in _EACH for each in ("per", "each", "every")}
    return [
        word
        for before, word, following in zip(["", *words], words, [*words[1:], ""], strict=False)
        if (following in LINKS or (word, following) not in pairs or word not in QUALIFIERS)
        and not (word == "out" and (stem(before), word) in pairs)  # held out
    ]


def _is_another_parts(label: str, asked: Asked) -> bool:
    """Whether the label is `h2` where another part asks for that, or `√h1` where this one asks for h1."""
    own = _asked_symbol(asked.prompt)
    if own and (changed := _CHANGED.fullmatch(label)) and _symbol(changed[1] or changed[2]) == own:
        return _symbol(label) != own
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
        word for word in word_set(" ".join(_NOUN_PHRASE.findall(prose))) if word[-2:] not in ("ed", "ly")
    }
    words = elsewhere | word_set(_NOT_PROSE.sub("|", asked.prompt))
    return frozenset(word for word in words - QUALIFIERS if len(word) > 2)


@lru_cache(maxsize=1024)
def _asked_stems(asked: Asked) -> frozenset[str]:
    return frozenset(map(stem, word_set(_NOT_PROSE.sub("|", asking(asked.prompt))) - QUALIFIERS))


@lru_cache(maxsize=256)
def _printed_stems(asked: Asked) -> frozenset[str]:
    return frozenset(map(stem, word_set(" ".join([*asked.question, asked.solution]))))
