"""Which words beside a value are known to be harmless: those of the lexicon, and those of the question."""

import re
from collections.abc import Iterable
from itertools import pairwise

from quizprop.answers.formulas.functions import ELEMENTARY, FUNCTIONS
from quizprop.answers.formulas.latex import GREEK
from quizprop.answers.typed.lexicon import (
    DOINGS,
    EVERYDAY,
    LEADS,
    LINKS,
    NARROWING,
    NEUTRAL,
    NOUNS,
    QUALIFIERS,
    VERBS,
    stem,
    word_set,
    words_of,
)
from quizprop.answers.typed.prompts import printed_words, read_prompt
from quizprop.answers.typed.rivals import counts_other, names_other_part, names_rival
from quizprop.answers.typed.style import Asked, Style
from quizprop.answers.typed.symbols import is_other_symbol, is_wanted_symbol

_LABELS = LEADS | word_set(
    f"and sum hat bar out old fan partial nabla ceiling math numpy {' '.join(GREEK.values())}"
)
_THE_VALUE = word_set("i it this that these those they which one value result answer number total")
_ACTIONS = frozenset(map(stem, VERBS | DOINGS))
_EVERYDAY_STEMS = _ACTIONS | frozenset(map(stem, EVERYDAY | NOUNS))
_COMPARING = word_set("only negative positive more less fewer than before half twice")
_GOING_ON = word_set(
    "i we per for in on at of to by with from after over under up plus minus times not and then next now add "
    "subtract multiply multiplied divide divided increased decreased take change changed"
)
_STILL_TO_ADD = word_set("add added top extra additional separate separately out must should still later")
_NOT_PROSE = re.compile(r"```.*?```|\$[^$]*\$|\\\(.*?\\\)|\\\[.*?\\\]", re.DOTALL)
_NOUN_PHRASE = re.compile(r"(?:\b(?:the|an?|its|many|each)|\d) (?=([a-z-]+(?: [a-z-]+)?))")
_PHRASES = re.compile(
    r"\b(?:in all|all together|(?:equal|come|move|amount|work|add|sum|turn|end)(?: out| up)?(?: to| with)?(?= |$)"
    r"|(?:the )?same as before|(?:is|are|stay|remain|still) the same|(?<=used )to|no change"
    r"|an? (?=\w+ of\b)|(?<=weight )(?:and )?bias"
    r"|(?:including|with|counting) (?:the )?bias(?: included)?|bias included|of them|broadcast to)"
)
_BEFORE_NUMBER = re.compile(r"(?:^|\b(?:is|are|has|need) )(?:only|just|with|an?)$")
_TIMES = re.compile(r"(?i)after|epoch|step|update|iteration")
_EACH = ("per", "each", "every", "one", "a", "an")
_ARITHMETIC = re.compile(r"[+*×]| - |/ ?[(\d]|\d (?:[a-z]+ )*(?:x|mod|%|times|plus|minus|divided by) \(?\d")
_NO_LABEL = re.compile(r"[!<>]|\bw/o\b|\b(?:if|up)\b|^-\w+$|[-+*/]$", re.IGNORECASE)
_GREEK_PREFIX = re.compile(rf"\b({'|'.join(GREEK.values())})(?=[A-Za-z](?![a-z]))")  # Δw is spelt Deltaw
_PLURAL_LABEL = re.compile(
    r"(?:the )?(?:(?:total|number|num|no|n|#)[ ._]*(?:of )?)*([a-z]+s) ?", re.IGNORECASE
)
_ARTICLE = re.compile(r"\ban? [a-z]{3}", re.IGNORECASE)
_SIDES = re.compile(r"\b(?:(?:per|each|every|all) side|wide)\b")
_COUNTS_THINGS = re.compile(r"many (?:of the )?(?:epoch|example|row|image|param|layer|unit|class|word|token)")
_FACTOR = re.compile("factor|ratio|times|multipl")
_METRIC = re.compile(r"What is the (?:precision|recall|accuracy|F1)")
_INITIALS = {"P": "precision", "R": "recall", **dict.fromkeys(["TP", "FP", "FN", "TN"], "cases")}
_PLAYER = re.compile(r"(?<![A-Za-z])[GDgd](?![A-Za-z(])|(?<=\bL)[GD]")
_GROWS = re.compile(r"\btime(?: (?:larger|bigger|greater|more|as (?:many|much|large|big)))?(?=$| per )")
_SHRINKS = re.compile(r"\btime(?: (?:smaller|fewer|less)\b|$)")


def may_follow(text: str, style: Style) -> bool:
    """Whether these words after a value leave it as it is: `steps per epoch`, but not `per neuron`."""
    words, prompt = words_of(text), style.asked.prompt
    if text == "i" or counts_other(words, style.asked) or names_other_part(text, style.asked):
        return False
    if words and f"{words[0]}s" in text.lower() and _asks_which(words[0], prompt):  # `3 lines` is not line 3
        return False
    phrase, is_tally = " ".join(words), style.exact and not _COUNTS_THINGS.search(read_prompt(prompt).ask)
    if style.unit in ("", "×", "times") and (is_tally or not prompt or _FACTOR.search(prompt)):
        phrase = (_SHRINKS if "reduc" in prompt else _GROWS).sub("", phrase)
    return _are_known(phrase, NEUTRAL, style)


def may_lead(text: str, style: Style) -> bool:
    """Whether these words before a value leave it as it is: `it stops at epoch`, but not `before epoch`."""
    if _is_other_axis(text, style.asked):
        return False
    if names_other_part(text, style.asked) or (not style.exact and is_other_symbol(text, style.asked)):
        return False
    return _are_known(_BEFORE_NUMBER.sub("", " ".join(words_of(text))), LEADS | _after(style.asked), style)


def may_label(text: str, style: Style) -> bool:
    """Whether a label or a step of working leaves a value as it is. It may hold symbols and functions."""
    if is_wanted_symbol(text, style.asked):
        return True
    if _NO_LABEL.search(text) or (_is_other_axis(text, style.asked) and text.lower() != "rows"):
        return False
    if not style.names and names_other_part(text, style.asked):
        return False
    plural = style.exact and not style.names and text.lower() != "rows" and _PLURAL_LABEL.fullmatch(text)
    if plural and counts_other(words_of(plural[1]), style.asked):
        return False
    text = _GREEK_PREFIX.sub(r"\1 ", text)
    if _METRIC.search(style.asked.prompt) and not style.names:
        text = _INITIALS.get(text.strip().upper(), text)
    if _PLAYER.search(text) and "discriminator" in _nouns(style.asked):
        text = _PLAYER.sub(lambda initial: " generator " if initial[0] in "Gg" else " discriminator ", text)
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
    if len(words) == 2 and words[0] == "no":  # `no biases`, where there are none
        return " ".join(words) in " ".join(printed_words(style.asked.whole))
    has_subject = not _ACTIONS.isdisjoint(map(stem, words[1:])) and _THE_VALUE.isdisjoint(words[:3])
    narrowing = NARROWING - _COMPARING if has_subject and words[-1] not in _COMPARING else NARROWING
    if not narrowing.isdisjoint(words) or not are_familiar(words, style.asked):
        return False
    if text[0].isdigit() or _ARITHMETIC.search(text) or not words:
        return True
    if words[0] in _GOING_ON or (style.exact and not _STILL_TO_ADD.isdisjoint(words)):
        return False
    if has_subject:
        return True
    # What is left names the value itself, or what it is made of.
    if words[0] in QUALIFIERS - {"a", "an", "one", "two"} or words[-1] in QUALIFIERS or "not" in words:
        return has_number and words[0] not in QUALIFIERS
    parts = [word for word in words if word != "bias" or "weight" not in words]  # together they are the whole
    is_other = names_rival(parts, style.asked) or names_other_part(text, style.asked)
    return has_number or (len(set(words) - NEUTRAL) > 1 and not is_other)


def are_familiar(words: Iterable[str], asked: Asked) -> bool:
    """Whether each is a symbol, an everyday word, or a word of the question or of its solution."""
    unknown = {word for word in words if len(word) > 2 or not word.isascii()} - NOUNS - _LABELS
    return not unknown or set(map(stem, unknown)) - _EVERYDAY_STEMS <= _printed_stems(asked)


def is_printed(word: str, asked: Asked) -> bool:
    """Whether the question or its solution uses the word, and it does not narrow a value."""
    return word not in NARROWING and (word == "unchanged" or stem(word) in _printed_stems(asked))


def _asks_which(noun: str, prompt: str) -> bool:
    """Whether the prompt asks for a place. `7 epochs` and epoch 7 come to the same, so steps in time do not count."""
    is_place = re.search(rf"\b(?:which|number of the(?: \w+)?) {re.escape(noun)}\b", prompt.lower())
    return bool(is_place) and not _TIMES.search(noun)


def _after(asked: Asked) -> set[str]:
    """Return the word `after` where it is harmless: `after epoch 4` is epoch 4, but `after line 4` is no line 4."""
    return {"after"} if not asked.prompt or _TIMES.search(asked.prompt) else set()


def _unless_qualifier(word: re.Match[str]) -> str:
    return word[0] if word[0].lower() in QUALIFIERS else " "


def _are_known(phrase: str, known: Iterable[str], style: Style) -> bool:
    """Whether each word is in `known`, a harmless noun or the question's own, and names no rival quantity."""
    prompt = read_prompt(style.asked.prompt).ask_words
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


def _is_other_axis(text: str, asked: Asked) -> bool:
    """Whether the text ends in a row or column that the prompt does not ask for.

    Then `row 16` is no flat index, and `columns:` turns a matrix round.
    """
    words = [word for word in words_of(text) if word not in LEADS]
    is_axis = words[-1:] in (["row"], ["column"], ["col"]) and not re.search(r"\d", text)
    return is_axis and bool(asked.prompt) and words[-1] not in read_prompt(asked.prompt).words


def _without_echoes(words: list[str], prompt: tuple[str, ...]) -> list[str]:
    """Drop the qualifiers that only repeat the prompt, as `per epoch` does for "in one epoch"."""
    if QUALIFIERS.isdisjoint(words):
        return words
    pairs = set(pairwise(prompt)) if prompt else {("per", "epoch")}
    pairs |= {
        pair
        for pair in zip(prompt, prompt[2:], strict=False)
        if pair[1] in NOUNS and pair[0] not in ("a", "and", "or", "not")
    }
    pairs |= {(each, noun) for word, noun in pairs if word in _EACH for each in ("per", "each", "every")}
    return [
        word
        for before, word, following in zip(["", *words], words, [*words[1:], ""], strict=False)
        if (following in LINKS or (word, following) not in pairs or word not in QUALIFIERS)
        and not (word == "out" and (stem(before), word) in pairs)  # held out
    ]


def _nouns(asked: Asked) -> frozenset[str]:
    """Collect the words of the prompt, and those that follow an article or a number in the question."""
    prose = _NOT_PROSE.sub("|", "\n".join(asked.question)).lower()
    elsewhere = {
        word for word in word_set(" ".join(_NOUN_PHRASE.findall(prose))) if word[-2:] not in ("ed", "ly")
    }
    words = elsewhere | word_set(_NOT_PROSE.sub("|", asked.prompt))
    return frozenset(word for word in words - QUALIFIERS if len(word) > 2)


def _asked_stems(asked: Asked) -> frozenset[str]:
    return frozenset(map(stem, word_set(_NOT_PROSE.sub("|", read_prompt(asked.prompt).ask)) - QUALIFIERS))


def _printed_stems(asked: Asked) -> frozenset[str]:
    return frozenset(map(stem, word_set(asked.whole)))
