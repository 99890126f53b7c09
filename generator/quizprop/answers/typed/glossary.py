"""Thai, Khmer and Chinese words put into English, so that one set of rules judges all four languages."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from quizprop.answers.typed.style import UNASKED, Asked

MAX_LETTERS = 400
# A run of letters in the glossary's three languages, which put no spaces between words.
_RUN = re.compile("[\u0e01-\u0e4e\u1780-\u17d3\u17d7\u3007\u4e00-\u9fff]+")
_LOOSE_SPACE = re.compile(r"(?<=[ (\[\n]) | (?=[)\],;:.\n](?!\d))")
_TIGHT_COMMA = re.compile(r"(?<=[a-z]) ?,(?=\S)")


def in_english(text: str, asked: Asked = UNASKED) -> str:
    """Translate text in plain spelling, word by word. Unknown words are left as they are."""
    if text.isascii() or not 0 < len("".join(_RUN.findall(text))) <= MAX_LETTERS:
        return text
    printed = unicodedata.normalize("NFKC", "\n".join(asked.question))
    translated = _RUN.sub(lambda run: _translate(run[0], printed), text)
    return _LOOSE_SPACE.sub("", _TIGHT_COMMA.sub(", ", translated)).strip()


def _translate(run: str, printed: str) -> str:
    """Translate one run of letters. `printed` is the question, whose own nouns become `items`."""
    english, known = _glossary()
    words = []
    pieces = ["", *filter(None, known.split(run)), ""]
    for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
        if piece in english:
            words.append(english[piece])
        elif any(len(noun) > 1 and noun in printed for noun in (piece, before + piece, piece + after)):
            words.append("items")  # a noun of the question
        else:  # a stray vowel or tone mark makes the word before it another word
            words.append(piece if piece[0].isalpha() else before + piece)
    return f" {' '.join(filter(None, words))} "


@cache
def _glossary() -> tuple[dict[str, str], re.Pattern[str]]:
    """Load the English for each word, and a regex that finds the words, the longest first."""
    text = re.sub("#.*", "", Path(__file__).with_suffix(".txt").read_text(encoding="utf-8"))
    pairs = (entry.split(":") for entry in re.split("[;\n]", unicodedata.normalize("NFKC", text)) if entry)
    english = {word: meaning.strip() for meaning, words in pairs for word in words.split()}
    return english, re.compile(f"({'|'.join(sorted(english, key=len, reverse=True))})")
