"""A script or a notebook's cells as one tree, whose line numbers lead back to the file."""

import ast
import bisect
import re
import textwrap
from dataclasses import dataclass

import msgspec

from quizprop.errors import QuizpropError
from quizprop.source.parsing import syntax_tree

MAX_CODE = 500_000  # characters

_MAGIC = re.compile(
    r"^(?P<indent>[ \t]*)(?:"
    r"%(?P<timer>timeit|time|prun)\b *(?P<timed>.*)"
    r"|(?P<run>%run\b.*)"
    r"|(?P<target>\w+) *= *(?:!|%[a-z]).*"
    r"|(?:%{1,2}[a-z]|!(?!=)|(?:pip3?|conda) +install\b)(?:.*\\\n)*.*"
    r"|\?{1,2}[\w.]+ *|[\w.]+\?{1,2} *"
    r")$",
    re.MULTILINE,
)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@dataclass
class SourceFile:
    """The statements of a file, with what it takes to name a place in it."""

    name: str
    statements: list[ast.stmt]
    starts: list[int]  # how many lines come before each cell; empty for a script

    def place(self, line: int) -> str:
        if not self.starts:
            return f"line {line}"
        cell = bisect.bisect_left(self.starts, line)
        return f"cell {cell}, line {line - self.starts[cell - 1]}"

    def error(self, line: int, problem: str, hint: str = "") -> QuizpropError:
        return QuizpropError(f"{self.name}, {self.place(line)}: {problem}", hint)


def parse_file(text: str, name: str, is_notebook: bool) -> SourceFile:
    """Parse a script, or the code cells of a notebook from top to bottom."""
    cells = _cells(text, name) if is_notebook else [text]
    if sum(map(len, cells)) > MAX_CODE:
        raise QuizpropError(f"{name} holds more than {MAX_CODE:,} characters of code.")
    source = SourceFile(name, [], [])
    before = 0
    for cell in cells:
        code = re.sub(r"\r\n?", "\n", cell).replace("\u00a0", " ").lstrip("\ufeff")
        if is_notebook:
            source.starts.append(before)
        try:
            source.statements += ast.increment_lineno(_tree(code), before).body
        except SyntaxError as error:
            # A cell of stray prose cannot have set anything.
            if not is_notebook or re.search(r"[=(]|\bimport\b", code):
                raise source.error(
                    before + (error.lineno or 1), f"this is not valid Python ({error.msg})."
                ) from None
        before += code.count("\n") + 1
    return source


def _cells(text: str, name: str) -> list[str]:
    try:
        notebook = msgspec.json.decode(text.lstrip("\ufeff"), type=_Notebook)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise QuizpropError(
            f"{name} is not a Jupyter notebook: {error}.", "Save it again from Jupyter."
        ) from None
    return ["".join(cell.source) if cell.cell_type == "code" else "" for cell in notebook.cells]


def _tree(code: str) -> ast.Module:
    """Parse one cell, with its magics and shell lines turned into Python."""
    code = textwrap.dedent(code)
    if magic := re.match(r"\s*%%(\w+).*", code):
        opening = "\n" * magic[0].count("\n")
        if magic[1] in ("timeit", "prun"):
            code = f"{opening}while repeating:{textwrap.indent(code[magic.end() :], ' ')}\n pass"
        elif magic[1] not in ("time", "capture"):
            code = ""  # a shell script, a file to write, or markup
    try:
        return syntax_tree(code)
    except SyntaxError:
        return syntax_tree(_MAGIC.sub(_magic_as_python, code))


def _magic_as_python(magic: re.Match[str]) -> str:
    """Write a line of Python that could change as much as this magic or shell line could."""
    if magic["timer"] == "time":
        python = magic["timed"] or "pass"
    elif magic["timer"]:
        python = "while repeating: " + (re.sub(r"^(-\w ?\d* +)+", "", magic["timed"]) or "pass")
    else:
        python = "exec()" if magic["run"] else f"{magic['target']} = shell()" if magic["target"] else "pass"
    return magic["indent"] + python + "\n" * magic[0].count("\n")
