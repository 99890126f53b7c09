"""Paper codes: short, easy to read, and no typo turns one into another."""

from collections.abc import Collection, Iterator
from itertools import product
from math import gcd

from quizprop.questions.stream import Stream

# No 0, O, 1, I or L. Their count, 31, is prime, so the check character catches
# every wrong character and every swap of two.
_DIGITS = "23456789"
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"
ALPHABET = _DIGITS + _LETTERS
MAX_PAPERS = 9_000

# A letter first and a digit soon after, so that a spreadsheet sees neither 2E34 nor MAR5.
_MIDDLES = ["".join(pair) for pair in product(ALPHABET, repeat=2) if not "".join(pair).isalpha()]
_COUNT = len(_LETTERS) * len(_MIDDLES)


def paper_codes(seed: str, sitting: int, taken: Collection[str] = ()) -> Iterator[str]:
    """Every free code once, in an order of the seed's own."""
    stream = Stream(seed, "codes", sitting)
    first = stream.integer(0, _COUNT - 1)
    stride = next(
        n for n in iter(lambda: stream.integer(_COUNT // 5, _COUNT // 2), None) if gcd(n, _COUNT) == 1
    )
    for count in range(_COUNT):
        middle, head = divmod((first + count * stride) % _COUNT, len(_LETTERS))
        body = _LETTERS[head] + _MIDDLES[middle]
        check = sum(weight * ALPHABET.index(character) for weight, character in enumerate(body, 1))
        if (code := body + ALPHABET[check % len(ALPHABET)]) not in taken:
            yield code
