"""Plain text and code as Markdown that shows them unchanged."""

import re


def literal(text: str) -> str:
    """Escape plain text, and put it on one line."""
    return re.sub(r"([\\`*_<>$|#&~]|\](?=[(\[:]))", r"\\\1", " ".join(text.split()))


def code_span(text: str) -> str:
    """Set text as inline code, whatever backticks it holds."""
    text = " ".join(text.splitlines())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
