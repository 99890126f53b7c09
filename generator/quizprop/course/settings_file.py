"""Reading the TOML that people type, with errors that give the place and a suggestion."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from quizprop.course.backslashes import eaten_backslash
from quizprop.errors import QuizpropError, did_you_mean

MAX_BYTES = 1_000_000
T = TypeVar("T", bound=msgspec.Struct)
_USUAL_SLIPS = {
    r"[“”‘’]|=[ \t\[]*(?!(?:true|false|inf|nan)\b)[^\W\d]": 'Put text in straight quotes: "like this".',
    r"[=\[,][ \t]*-?\.\d": "Write 0.5, not .5.",
}


class _Misfit(NamedTuple):
    """A key that does not suit the schema, at the top level or in one entry of an array of tables."""

    key: str
    problem: str
    hint: str = ""
    table: str = ""
    entry: int = 0


def read_text(path: Path) -> str:
    """Read a small UTF-8 file that a person typed."""
    if path.stat().st_size > MAX_BYTES:
        raise QuizpropError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise QuizpropError(f"{path} is not UTF-8 text.", "Save it again with the encoding UTF-8.") from None


def parse_toml(text: str, schema: type[T], path: Path) -> T:
    """Parse settings by their schema. `path` is for the errors."""
    text = text.replace("\xa0", " ")  # as pasted from a web page
    if eaten := eaten_backslash(text):
        line = text.count("\n", 0, eaten.start()) + 1
        raise QuizpropError(
            f"{path}, line {line}: between double quotes, TOML does not keep the backslash of {eaten[0]}.",
            "Put the text in single quotes, as in '$\\beta$', or write every backslash twice. In a path, write /. "
            "A title, a section and `about` are plain text, so type the sign itself there: β.",
        )
    try:
        settings = _plain_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        hints = [hint for slip, hint in _USUAL_SLIPS.items() if re.search(slip, text)]
        raise QuizpropError(f"{path}: {error}.", " ".join(hints)) from None
    try:
        return msgspec.convert(settings, schema, strict=False)
    except msgspec.ValidationError as error:
        misfit = next(_misfits(settings, schema), _Misfit("", str(error)))
        where = place(path, text, misfit.table, misfit.entry, misfit.key)
        raise QuizpropError(f"{where}: {misfit.problem}.", misfit.hint) from None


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
    """Respell keys, as `Multiple-Choice` to `multiple_choice`, at the top and in arrays of tables."""
    plain = {}
    for key, value in table.items():
        name = key.casefold().replace("-", "_")
        if name in plain:
            raise ValueError(f"{key!r} is given twice, in different spellings")
        plain[name] = [_plain_keys(entry) for entry in value] if _is_array_of_tables(value) else value
    return plain


def _misfits(
    settings: dict[str, Any], schema: type[T], known: Collection[str] = (), table: str = ""
) -> Iterator[_Misfit]:
    """Try each key alone, to find those that are unknown, missing or of the wrong type."""
    fields = {field.name: field for field in msgspec.structs.fields(schema)}
    tables = {name: inner for name, field in fields.items() if (inner := _entry_schema(field.type))}
    table = table or next(iter(tables), "")
    known = known or {*fields, *(name for inner in tables.values() for name in inner.__struct_fields__)}
    for key, value in settings.items():
        if key not in fields:
            yield _unknown(key, known, table)
            continue
        for index, entry in enumerate(value) if key in tables and _is_array_of_tables(value) else ():
            yield from (
                one._replace(table=key, entry=index) for one in _misfits(entry, tables[key], known, key)
            )
        try:
            msgspec.convert(value, fields[key].type, strict=False)
        except msgspec.ValidationError as error:
            yield _Misfit(key, f"{key}: {error}")
    for name, field in fields.items():
        if field.required and name not in settings:
            yield _Misfit("", f"`{name}` is missing")


def _unknown(key: str, known: Collection[str], table: str) -> _Misfit:
    if key in known:
        hint = f"It is in the wrong place: general settings go above the first [[{table}]], the others below."
        return _Misfit(key, f"{key!r} cannot stand here", hint)
    hint = did_you_mean(key, known) or f"The keys are: {', '.join(sorted(known))}."
    return _Misfit(key, f"unknown key {key!r}", hint)


def _entry_schema(annotation: Any) -> type[msgspec.Struct] | None:
    """For a field that is an array of tables, the schema of its entries."""
    info = msgspec.inspect.type_info(annotation)
    if isinstance(info, msgspec.inspect.ListType) and isinstance(info.item_type, msgspec.inspect.StructType):
        return info.item_type.cls
    return None


def _is_array_of_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)
