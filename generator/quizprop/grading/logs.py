"""Append-only files of entries, one JSON object to a line."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from quizprop.course.formats import format_of, refuse_newer
from quizprop.errors import QuizpropError
from quizprop.grading.entries import FORMAT, AnyEntry, Entry
from quizprop.responses.scans import page

Line = TypeVar("Line")


def read_log(path: Path) -> list[Entry]:
    """Read a log's entries."""
    return _read_lines(path, msgspec.json.Decoder(AnyEntry), FORMAT)


def read_pages(path: Path) -> dict[str, page.Page]:
    """Read the log of scanned pages, if there is one: the last word on each page, by digest."""
    lines = _read_lines(path, msgspec.json.Decoder(page.Page), page.FORMAT) if path.exists() else []
    return {line.digest: line for line in lines}


def _read_lines(path: Path, decoder: "msgspec.json.Decoder[Line]", newest: int) -> list[Line]:
    """A line that a kill cut short is passed over; other damage is an error."""
    lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
    entries: list[Line] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            refuse_newer(path, format_of(line), newest)
            entries.append(decoder.decode(line))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            cut_short = number == len(lines) or (number + 1 < len(lines) and not lines[number].strip())
            if not cut_short:
                raise QuizpropError(
                    f"{path} is damaged at line {number}: {error}",
                    "Restore it from a backup, or delete that line and enter again what it held.",
                ) from None
    return entries


def append_log(path: Path, entries: Sequence[Entry | page.Page]) -> None:
    """Append the entries, and return only once they are on the disk."""
    if not entries:
        return
    data = msgspec.json.Encoder().encode_lines(entries)
    with path.open("a+b") as file:
        if size := file.seek(0, os.SEEK_END):
            file.seek(size - 1)
            if file.read(1) != b"\n":
                data = b"\n\n" + data  # the empty line tells readers that the one above was cut short
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
