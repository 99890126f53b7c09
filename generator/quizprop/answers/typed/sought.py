"""What a part asks for, as its prompt and its share of the solution put it."""

import re
from functools import lru_cache

from quizprop.answers.typed.lexicon import QUALIFIERS, words_of
from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.style import Asked

_ASKING = pattern(r"(?:^|(?<=[.?] ))(?:(?![.?] ).)*\?")
_SUBJECT = pattern(
    r"\b(?:what|which|how (?:many|much|large))(?: is| are| would)?(?: of)?(?: the| its| their| that| those)?"
    r"(?:(?: \w+)? number of(?: the)?)?((?: (?!(?:of|in|at|for|do|does|did|after|if|is|are|with|on|would|that|as|to"
    r"|should|by|between|over|has|have|can|will|must|be|from"
    r"|when|now|before|per|the|keeps|makes|gives|comes)\b)[\w'-]+){1,5})"
)
_CONTAINERS = ("state", "vector", "matrix", "size", "test")
_SECTION = pattern(r"\*\*\([a-z]\)\*\*")


@lru_cache(maxsize=1024)
def asking(prompt: str) -> str:
    """The sentence of a prompt that asks, without those that give facts or advice."""
    return " ".join(_ASKING.findall(" ".join(prompt.split()))) or prompt


@lru_cache(maxsize=1024)
def prompt_words(prompt: str) -> tuple[str, ...]:
    return tuple(words_of(re.sub(r"\\partial|\$d\w+ ?/ ?d", " gradient ", prompt)))


@lru_cache(maxsize=1024)
def subject(prompt: str) -> tuple[str, ...]:
    """The words that name what is asked for: `total loss`. Empty for "What is $h$?"."""
    found = _SUBJECT.search(asking(prompt).lower())
    return tuple(word for word in words_of(found[1]) if word != "value") if found else ()


def quantity(prompt: str) -> str:
    """The noun of the subject. A `mean loss` is a loss, and a `cell state` a cell."""
    nouns = [word for word in subject(prompt) if word not in QUALIFIERS and word not in _CONTAINERS]
    return nouns[-1] if nouns else ""


@lru_cache(maxsize=256)
def own_solution(asked: Asked) -> str:
    """This part's first paragraph in the solution. Empty if that cannot be told."""
    prompts, sections = asked.question[1:], _SECTION.split(asked.solution)[1:] or [asked.solution]
    is_clear = len(sections) == len(prompts) and prompts.count(asked.prompt) == 1
    return sections[prompts.index(asked.prompt)].strip().partition("\n\n")[0] if is_clear else ""
