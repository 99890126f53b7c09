"""Reading the TOML that people type, with errors that give the place and a suggestion."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from quizprop.course.backslashes import eaten_backslash
from quizprop.errors import QuizpropError, did_you_mean

MAX_BYTES = 1_000_000
T = TypeVar("T")


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise QuizpropError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise QuizpropError(f"{path} is not UTF-8 text.", "Save it again with the encoding UTF-8.") from None


def parse_toml(text: str, schema: type[T], path: Path) -> T:
    text = text.replace("\xa0", " ")  # as pasted from a web page
    if eaten := eaten_backslash(text):
        line = text.count("\n", 0, eaten.start()) + 1
        raise QuizpropError(
            f"{path}, line {line}: between double quotes, TOML does not keep the backslash of {eaten[0]}.",
            "Put the text in single quotes, as in '$\\beta$', or write every backslash twice. "
            "A title, a section and `about` are plain text, so type the sign itself there: β.",
        )
    try:
        return msgspec.convert(_plain_keys(tomllib.loads(text)), schema, strict=False)
    except msgspec.ValidationError as error:
        raise _explain(str(error), text, schema, path) from None
    except (ValueError, RecursionError) as error:
        hint = (
            'Put text in straight quotes: "like this".'
            if re.search("[“”‘’]|Invalid value", f"{text}{error}")
            else ""
        )
        raise QuizpropError(f"{path}: {error}.", hint) from None


def place(path: Path, text: str, table: str = "", index: int = 0, key: str = "") -> str:
    """`file, line N` of a key, at the top level or in one entry of an array of tables."""
    entries = list(re.finditer(rf"^[ \t]*\[\[\s*{table}\s*\]\]", text, re.M | re.I)) if table else []
    start = entries[index].start() if index < len(entries) else 0
    found = re.compile(rf"(?:^|[{{,\[])[ \t\"']*{re.escape(key)}[ \t\"']*[=.\]]", re.M | re.I).search(
        text, start
    )
    line = text.count("\n", 0, found.start() if key and found else start) + 1
    return f"{path}, line {line}"


def _plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    """`Multiple-Choice` is `multiple_choice`, at the top and in arrays of tables. Pins keep their spelling."""
    plain = {}
    for key, value in table.items():
        entries = isinstance(value, list) and all(isinstance(entry, dict) for entry in value)
        name = key.casefold().replace("-", "_")
        if name in plain:
            raise ValueError(f"{key!r} is given twice, in different spellings")
        plain[name] = [_plain_keys(entry) for entry in value] if entries else value
    return plain


def _explain(problem: str, text: str, schema: type, path: Path) -> QuizpropError:
    problem, _, trail = problem.partition(" - at ")
    entry = re.search(r"(\w+)\[(\d+)\]", trail)
    table, index = (entry[1], int(entry[2])) if entry else ("", 0)
    if unknown := re.search(r"unknown field `(.*)`", problem):
        shapes = msgspec.json.schema(schema)["$defs"].values()
        known = {name for shape in shapes for name in shape.get("properties", ())}
        where = place(path, text, table, index, unknown[1])
        if unknown[1] in known:
            hint = "It is in the wrong place: general settings go above the first [[questions]], the others below."
            return QuizpropError(f"{where}: {unknown[1]!r} cannot stand here.", hint)
        hint = did_you_mean(unknown[1], known) or f"The keys are: {', '.join(sorted(known))}."
        return QuizpropError(f"{where}: unknown key {unknown[1]!r}.", hint)
    key = "".join(re.findall(r"\.(\w+)", trail)[-1:])
    return QuizpropError(f"{place(path, text, table, index, key)}: {key + ': ' if key else ''}{problem}.")
