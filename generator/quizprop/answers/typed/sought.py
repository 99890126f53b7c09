"""What a part asks for, as its prompt and its share of the solution put it."""

import re
from functools import lru_cache

from quizprop.answers.typed.lexicon import words_of
from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.style import Asked

_ASKING = pattern(r"(?:^|(?<=[.?] ))(?:(?![.?] ).)*\?")
_SUBJECT = pattern(
    r"\b(?:what|which|how (?:many|much|large))(?: is| are| would)?(?: of)?(?: the| its| their| that| those)?"
    r"(?:(?: \w+)? number of)?((?: (?!(?:of|in|at|for|do|does|did|after|if|is|are|with|on|would|that|as|to"
    r"|should|by|between|over|has|have|can|will|must|be|from|when|now)\b)[\w'-]+){1,5})"
)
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


def sought_words(prompt: str) -> tuple[str, ...]:
    """The subject, or else all that the prompt asks."""
    return subject(prompt) or prompt_words(asking(prompt))


@lru_cache(maxsize=256)
def own_solution(asked: Asked) -> str:
    """This part's first paragraph in the solution. Empty if that cannot be told."""
    prompts, sections = asked.question[1:], _SECTION.split(asked.solution)[1:] or [asked.solution]
    is_clear = len(sections) == len(prompts) and prompts.count(asked.prompt) == 1
    return sections[prompts.index(asked.prompt)].strip().partition("\n\n")[0] if is_clear else ""
