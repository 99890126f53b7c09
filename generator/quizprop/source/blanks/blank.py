"""Where a blank sits in its listing, and the statements that typed text could make of it."""

import ast
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from quizprop.source.libraries import Libraries
from quizprop.source.parsing import TOKEN, parse, tokens
from quizprop.source.trees import names_in, nodes_in
from quizprop.source.values import CannotFollow

BLANK = re.compile(r"_{3,}")


class Blank:
    """A listing with the key in its blank. Raises CannotFollow if that is not Python."""

    def __init__(self, context: str, key: str, libraries: Libraries) -> None:
        context = textwrap.dedent(context.replace("\r", "")).strip()
        found = BLANK.search(context)
        if not found:
            raise CannotFollow
        self.source = context[: found.start()] + key + context[found.end() :]
        self.start, self.end = found.start(), found.start() + len(key)
        tree = parse(self.source)
        if tree is None:
            raise CannotFollow
        self.tree = tree
        self._lines = self.source.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self.nodes = nodes_in(tree)
        self.names = frozenset(node.id for node in self.nodes if isinstance(node, ast.Name))
        self.has_imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in tree.body)
        self.statements = self._statements_at_blank(tree.body)
        # The span of those statements, without the body of a compound one.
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
        self._retypable = self._retypable_spans(around, libraries)

    def filled(self, text: str, span: tuple[int, int] | None = None) -> str:
        """Write the blank's statement with `text` in place of the blank, or of a wider `span`."""
        start, end = span or (self.start, self.end)
        return self.indent + self.source[self.first : start] + text + self.source[end : self.last]

    def possible_statements(self, text: str) -> list[str]:
        """List what the text could mean: first in the blank, then as retyping some of the line around it."""
        found = [
            self.filled(text),
            *(self.filled(core) for core in _without_repeats(text, self.before, self.after)),
        ]
        line = re.sub(r"""\s+#[^'"\n]*$""", "", text).rstrip(",;")
        # After a number, a comma may be what makes a tuple.
        found += [] if line == text or line[-1:].isdigit() else [self.filled(line)]
        found += [
            self.filled(line, span)
            for span, pattern in self._retypable
            if re.search(pattern, line, re.DOTALL)
        ]
        return list(dict.fromkeys(found))

    def until_last_use(self, name: str) -> list[ast.stmt]:
        """List the statements after the blank's, as far as the last that reads `name`."""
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
    def is_used_later(self) -> bool:
        """Whether a later statement reads a name that the blank's statement assigns."""
        return not names_in(*self.statements, how=ast.Store).isdisjoint(self.read_later)

    @cached_property
    def local_names(self) -> set[str]:
        """The names that exist only inside the functions that bind them."""
        functions = [node for node in self.nodes if isinstance(node, ast.FunctionDef)]
        local: set[str] = set()
        inside: set[ast.AST] = set()
        for function in functions:
            nodes = nodes_in(function)
            own = names_in(function, how=ast.Store) | {one.arg for one in nodes if isinstance(one, ast.arg)}
            inside |= {one for one in nodes if isinstance(one, ast.Name) and one.id in own}
            local |= own
        return local - {one.id for one in self.nodes if isinstance(one, ast.Name) and one not in inside}

    @cached_property
    def assigned_by_item(self) -> set[str]:
        """The arrays whose entries are assigned somewhere."""
        written = (
            one.value
            for one in self.nodes
            if isinstance(one, ast.Subscript) and isinstance(one.ctx, ast.Store)
        )
        return {one.id for one in written if isinstance(one, ast.Name)}

    def touches(self, node: ast.expr) -> bool:
        """Tell whether an expression overlaps the blank."""
        start, end = self._span(node)
        return start < self.end and self.start < end

    def is_inside(self, node: ast.stmt) -> bool:
        start, end = self._span(node)
        return start < self.first < end

    def _retypable_spans(
        self, around: list[ast.expr | ast.keyword], libraries: Libraries
    ) -> list[tuple[tuple[int, int], str]]:
        """List the spans around the blank that a student might retype, each with a pattern for such text."""
        packages = [name for name, path in libraries.usual_imports.items() if "." not in path]
        inner = [(self._span(node), _retyping_pattern(node, packages)) for node in around[::-1]]
        opening = tokens(self.source[self.first : self.last])[0]
        statement = (self.first, self.last), rf"^{re.escape(opening)}\b.*(?:[=:(]|import)|^\(.*="
        return [*[(span, pattern) for span, pattern in inner if pattern][:4], statement]

    def _statements_at_blank(self, block: list[ast.stmt]) -> list[ast.stmt]:
        touched = [one for one in block if self._span(one)[0] < self.end and self._span(one)[1] > self.start]
        if not touched:
            raise CannotFollow
        if len(touched) == 1 and self._header_end(touched[0]) <= self.start:
            inner = [node for name in ("body", "orelse") for node in getattr(touched[0], name, [])]
            return self._statements_at_blank(inner)
        if any(hasattr(one, "body") for one in touched) and self._header_end(touched[0]) < self.end:
            raise CannotFollow  # the blank holds a whole block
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
        """Turn a place in the tree, which counts columns in bytes, into an index of the source."""
        text = self._lines[line - 1]
        return self._starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))


def _retyping_pattern(node: ast.AST, packages: list[str]) -> str:
    """Return a pattern for text that retypes this whole node, or nothing if nobody would."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return rf"^[\w.]*{name[:4]}\w*\s*\("
        case ast.keyword():
            return r"^\w+\s*="
        case ast.Constant(value=str()):
            return rf"""^['"]|^(?:{"|".join(packages)})\.|\)$"""
    return ""


def _without_repeats(text: str, before: list[str], after: list[str]) -> Iterator[str]:
    """Yield the text less whatever it repeats of the tokens `before` and `after` the blank."""
    spans = [match.span() for match in TOKEN.finditer(text)]
    words = tokens(text)
    count = len(words)
    # A minus alone is never a repeat: `-m` after `z - ` is an error.
    starts = [
        n for n in range(1, min(count, len(before) + 1)) if words[:n] == before[-n:] and words[:n] != ["-"]
    ]
    ends = [n for n in range(1, min(count, len(after) + 1)) if words[-n:] == after[:n]]
    for start in [*starts[::-1][:2], 0]:
        for end in [*ends[::-1][:2], 0]:
            if 0 < start + end < count:
                yield text[spans[start][0] : spans[count - end - 1][1]]
