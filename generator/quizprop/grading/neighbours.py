"""The texts that are one character away from a text."""

CHARACTERS = "0123456789-."


def neighbours(text: str) -> set[str]:
    """The text with one character changed, added or lost, or with two adjacent ones swapped."""
    cuts = [(text[:at], text[at:]) for at in range(len(text) + 1)]
    found = {head + new + tail[skip:] for head, tail in cuts for new in ("", *CHARACTERS) for skip in (0, 1)}
    found.update(head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2])
    return found - {text}


def within_one(text: str, other: str) -> bool:
    """Whether two texts are equal, or one is a neighbour of the other."""
    while text and other and text[0] == other[0]:
        text, other = text[1:], other[1:]
    while text and other and text[-1] == other[-1]:
        text, other = text[:-1], other[:-1]
    return max(len(text), len(other)) <= 1 or (len(text) == 2 and text == other[::-1])
