"""Parses fragments of source within bounds, and splits text that may not parse into tokens."""

import ast
import re
import warnings

TOKEN = re.compile(r"\w+|\S")
_LEXEME = re.compile(r"""'[^'"\n]*'|"[^'"\n]*"|[\w.]+|[-+*/<>=!]+|[^ \t]""")


def parse(source: str) -> ast.Module | None:
    """Parse a fragment, which may be indented or end in a colon. Return None if it is not Python."""
    if source[:1] in (" ", "\t"):
        source = f"if 1:\n{source}"
        tree = parse(source)
        outer = tree.body[0] if tree and len(tree.body) == 1 else None
        return ast.Module(outer.body, []) if isinstance(outer, ast.If) and not outer.orelse else None
    try:
        return syntax_tree(f"{source.rstrip()} pass" if source.rstrip().endswith(":") else source)
    except SyntaxError:
        return None


def syntax_tree(source: str) -> ast.Module:
    """Parse without warnings, and raise SyntaxError for every kind of failure."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (RecursionError, MemoryError):
        raise SyntaxError("it is nested too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def tokens(text: str) -> list[str]:
    """Split text into words and single signs, with all quotes made single."""
    return TOKEN.findall(text.replace('"', "'"))


def lexemes(text: str) -> list[str]:
    """Split text so that spacing and the style of quotes make no difference."""
    return [f"'{word[1:-1]}'" if len(word) > 1 and word[0] == '"' else word for word in _LEXEME.findall(text)]
