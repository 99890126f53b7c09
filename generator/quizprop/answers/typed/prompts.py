"""What a part asks for, as its prompt and its share of the solution put it."""

import re
from functools import lru_cache
from typing import NamedTuple

from quizprop.answers.typed.lexicon import QUALIFIERS, words_of
from quizprop.answers.typed.spelling import sides_of
from quizprop.answers.typed.style import Asked

_ASKING = re.compile(r"(?:^|(?<=[.?] ))(?:(?![.?] ).)*\?")
_SUBJECT = re.compile(
    r"\b(?:what|which|how (?:many|much|large))(?: is| are| would)?(?: of)?(?: the| its| their| that| those)?"
    r"(?:(?: \w+)? number of(?: the)?)?((?: (?!(?:of|in|at|for|do|does|did|after|if|is|are|with|on|would|that|as|to"
    r"|should|by|between|over|has|have|can|will|must|be|from"
    r"|when|now|before|per|the|keeps|makes|gives|comes)\b)[\w'-]+){1,5})"
)
# Not the symbol in "the variance of $z$" or "at $t = 5$".
_WANTED = re.compile(
    r"^(?:[^$]*?[a-z] )(?<!\bat )(?<!\bto )(?<!\bfor )(?<!With )(?<!\bwith )(?<!\bthat )(?<!\bsame )"
    r"(?<!\beach )"
    r"(?:(?<!\bof )|(?<=value of )|(?<=values of ))\$([^$]{1,80})\$"
)
_SHAPE_OF = re.compile(r"shape of [$`]([^$`]{1,80})[$`]")
_CONTAINERS = ("state", "vector", "matrix", "size", "test")
_SECTION = re.compile(r"\*\*\([a-z]\)\*\*")


class Prompt(NamedTuple):
    """What the prompt of a part asks for."""

    words: tuple[str, ...]
    ask: str  # the sentence that asks, without those that give facts or advice
    ask_words: tuple[str, ...]
    subject: tuple[str, ...]  # the words that name what is asked for: `total loss`. Empty for "What is $h$?"
    quantity: str  # the noun of the subject. A `mean loss` is a loss, and a `cell state` a cell
    symbols: tuple[str, ...]  # in compact spelling: both sides of "What is $\\delta = dL/dz$?"


@lru_cache(maxsize=1024)  # every label is held against every prompt of its question
def read_prompt(prompt: str) -> Prompt:
    """Work out what a prompt asks for."""
    ask = " ".join(_ASKING.findall(" ".join(prompt.split()))) or prompt
    named = _SUBJECT.search(ask.lower())
    subject = tuple(word for word in words_of(named[1]) if word != "value") if named else ()
    nouns = [word for word in subject if word not in QUALIFIERS and word not in _CONTAINERS]
    maths = _SHAPE_OF.search(prompt) or _WANTED.search(ask)
    return Prompt(
        words=printed_words(prompt),
        ask=ask,
        ask_words=printed_words(ask),
        subject=subject,
        quantity=nouns[-1] if nouns else "",
        symbols=tuple(side for side in sides_of(maths[1]) if re.search("[A-Za-z]", side)) if maths else (),
    )


def printed_words(text: str) -> tuple[str, ...]:
    """List the words of printed text, counting the sign of a derivative as the word `gradient`."""
    return tuple(words_of(re.sub(r"\\partial|\$d\w+ ?/ ?d", " gradient ", text)))


def own_solution(asked: Asked) -> str:
    """Return this part's first paragraph in the solution. Empty if that cannot be told."""
    prompts, sections = asked.question[1:], _SECTION.split(asked.solution)[1:] or [asked.solution]
    is_clear = len(sections) == len(prompts) and prompts.count(asked.prompt) == 1
    return sections[prompts.index(asked.prompt)].strip().partition("\n\n")[0] if is_clear else ""
