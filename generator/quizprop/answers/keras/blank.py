"""Where a blank sits in its listing, and the statements that typed text could make of it."""

import ast
import re
import textwrap
from functools import cached_property
from itertools import accumulate

from quizprop.answers.keras.typed import parse, tokens, trimmed
from quizprop.answers.keras.values import Unclear
from quizprop.source.trees import nodes_in

BLANK = re.compile(r"_{3,}")


class Blank:
    """Raises Unclear if the listing, with the reference filled in, is not Python."""

    def __init__(self, context: str, reference: str) -> None:
        context = textwrap.dedent(context.replace("\r", "")).strip()
        found = BLANK.search(context)
        if not found:
            raise Unclear
        self.source = context[: found.start()] + reference + context[found.end() :]
        self.start, self.end = found.start(), found.start() + len(reference)
        tree = parse(self.source)
        if tree is None:
            raise Unclear
        self.tree = tree
        self._lines = self.source.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self.nodes = nodes_in(tree)
        self.names = frozenset(node.id for node in self.nodes if isinstance(node, ast.Name))
        self.statements = self._holding(tree.body)
        self.first, self.last = self._span(self.statements[0])[0], self._header_end(self.statements[-1])
        self.indent = " " * self.statements[0].col_offset
        self.before = tokens(self.source[self.first : self.start])
        self.after = tokens(self.source[self.end : self.last])
        nodes = (node for node in nodes_in(self.statements[0]) if isinstance(node, (ast.expr, ast.keyword)))
        line = self.source.count("\n", 0, self.start) + 1
        around = [
            one for one in nodes if one.lineno <= line <= (one.end_lineno or line) and self._surrounds(one)
        ]
        self.in_string = any(isinstance(node, ast.Constant | ast.JoinedStr) for node in around)
        self._wider = [(self._span(node), _sign_of(node)) for node in around[::-1] if _sign_of(node)][:4]
        opening = tokens(self.source[self.first : self.last])[0]
        self._wider.append(((self.first, self.last), rf"^{re.escape(opening)}\b.*(?:[=:(]|import)|^\(.*="))

    def filled(self, text: str, span: tuple[int, int] | None = None) -> str:
        """The blank's statement with `text` in place of the blank, or of a wider `span`."""
        start, end = span or (self.start, self.end)
        return self.indent + self.source[self.first : start] + text + self.source[end : self.last]

    def readings(self, text: str) -> list[str]:
        """The text in the blank; then as a student who retyped some of the line around it meant it."""
        found = [self.filled(text), *(self.filled(core) for core in trimmed(text, self.before, self.after))]
        line = re.sub(r"""\s+#[^'"\n]*$""", "", text).rstrip(",;")
        # After a number, a comma may be what makes a tuple.
        found += [] if line == text or line[-1:].isdigit() else [self.filled(line)]
        found += [self.filled(line, span) for span, sign in self._wider if re.search(sign, line, re.DOTALL)]
        return list(dict.fromkeys(found))

    def until_last_use(self, name: str) -> list[ast.stmt]:
        """The statements after the blank's, as far as the last that reads `name`."""
        end = self.read_later.get(name, 0)
        statements = (node for node in self.nodes if isinstance(node, ast.stmt))
        return sorted((one for one in statements if self.last <= self._span(one)[0] <= end), key=self._span)

    @cached_property
    def read_later(self) -> dict[str, int]:
        """The names read after the blank's statement, each with the place of its last use."""
        read = (node for node in self.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        places = sorted((self._span(node)[0], node.id) for node in read)
        return {name: place for place, name in places if place >= self.last}

    @cached_property
    def filled_in(self) -> set[str]:
        """The arrays whose entries are assigned somewhere."""
        written = (
            one.value
            for one in self.nodes
            if isinstance(one, ast.Subscript) and isinstance(one.ctx, ast.Store)
        )
        return {one.id for one in written if isinstance(one, ast.Name)}

    def is_inside(self, node: ast.stmt) -> bool:
        start, end = self._span(node)
        return start < self.first < end

    @cached_property
    def history_keys(self) -> frozenset[str]:
        """The metric names that the listing looks up or monitors."""
        named = [
            node.slice if isinstance(node, ast.Subscript) else node.value
            for node in self.nodes
            if isinstance(node, ast.Subscript) or (isinstance(node, ast.keyword) and node.arg == "monitor")
        ]
        strings = (node.value for node in named if isinstance(node, ast.Constant))
        return frozenset(text.removeprefix("val_") for text in strings if isinstance(text, str))

    def _holding(self, block: list[ast.stmt]) -> list[ast.stmt]:
        touched = [one for one in block if self._span(one)[0] < self.end and self._span(one)[1] > self.start]
        if not touched:
            raise Unclear
        if len(touched) == 1 and self._header_end(touched[0]) <= self.start:
            inner = [node for name in ("body", "orelse") for node in getattr(touched[0], name, [])]
            return self._holding(inner)
        if any(hasattr(one, "body") for one in touched) and self._header_end(touched[0]) < self.end:
            raise Unclear  # the blank holds a whole block
        return touched

    def _surrounds(self, node: ast.expr | ast.keyword) -> bool:
        start, end = self._span(node)
        return start <= self.start and self.end <= end and (start, end) != (self.start, self.end)

    def _header_end(self, statement: ast.stmt) -> int:
        body = getattr(statement, "body", None)
        if not body:
            return self._span(statement)[1]
        start = self._span(statement)[0]
        header = re.sub(
            r"#.*", lambda comment: " " * len(comment[0]), self.source[start : self._span(body[0])[0]]
        )
        return start + header.rfind(":") + 1

    def _span(self, node: ast.stmt | ast.expr | ast.keyword) -> tuple[int, int]:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def _offset(self, line: int, column: int) -> int:
        """The tree counts columns in bytes."""
        text = self._lines[line - 1]
        return self._starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))


def _sign_of(node: ast.AST) -> str:
    """A pattern for text that retypes this whole node, or nothing if nobody would."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return rf"^[\w.]*{name[:4]}\w*\s*\("
        case ast.keyword():
            return r"^\w+\s*="
        case ast.Constant(value=str()):
            return r"""^['"]|^(?:tf|keras|np)\.|\)$"""
    return ""
