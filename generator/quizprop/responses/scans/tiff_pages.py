"""Goes straight to one page of a TIFF. Pillow would go through all those before it, for every page."""

import io
import os
import struct
from pathlib import Path


def page_offsets(path: Path) -> list[int]:
    """Follow the chain of a TIFF's pages. Where it is broken, the last offset is one that will not load."""
    offsets: dict[int, None] = {}
    with path.open("rb") as file:
        header = file.read(16)
        order = "<" if header.startswith(b"II") else ">"
        count, entry, pointer = ("Q", 20, "Q") if b"+" in header[2:4] else ("H", 12, "I")

        def number(code: str) -> int:
            size = struct.calcsize(order + code)
            data = file.read(size)
            return int(struct.unpack(order + code, data)[0]) if len(data) == size else 0

        file.seek(struct.calcsize(order + pointer))
        while (offset := number(pointer)) and offset not in offsets:
            offsets[offset] = None
            file.seek(offset)
            file.seek(number(count) * entry, os.SEEK_CUR)
    return list(offsets) or [0]


class FromPage(io.FileIO):
    """A file whose header, if it is a TIFF, names the page at `offset` as its first."""

    def __init__(self, path: Path, offset: int) -> None:
        super().__init__(path)
        self._header = super().read(16) if offset else b""
        if offset:
            size = 8 if b"+" in self._header[2:4] else 4
            pointer = offset.to_bytes(size, "little" if self._header.startswith(b"II") else "big")
            self._header = self._header[:size] + pointer
            self.seek(0)

    def read(self, size: int | None = -1, /) -> bytes:
        start, data = self.tell(), super().read(size)
        replaced = self._header[start : start + len(data)]
        return replaced + data[len(replaced) :]
