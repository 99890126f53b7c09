"""What both XML formats need of their text."""

import re

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def legal(xml: str) -> bytes:
    """Encode XML without control characters. It cannot escape them, and a platform would refuse the whole file."""
    return _FORBIDDEN.sub(" ", xml).encode()
