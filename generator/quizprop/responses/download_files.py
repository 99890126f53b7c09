"""The files of a download, in its zip or unpacked, and the limits on them.

Nothing is unpacked onto the disk, so no name in an archive is ever used as a path.
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from quizprop.errors import QuizpropError
from quizprop.responses.download_names import Label, read_label
from quizprop.responses.handed_files import MAX_BYTES

MAX_FILES = 20_000
MAX_MEGABYTES = 500  # of all that is read from one download
# An archive with a password is a RuntimeError.
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_UTF8_NAMES = 0x800
_SECONDS_TO_WRITE = 5


class File(NamedTuple):
    name: str  # its path within the download
    label: Label | None
    size: int
    time: datetime | None  # to the minute, since files that are uploaded together come in any order
    open: Callable[[], IO[bytes]]

    @property
    def uploaded(self) -> datetime | None:
        """Moodle dates each file at its upload, in the site's time zone. Canvas dates them all at the download."""
        return self.time if self.label and self.label.sender.platform == "Moodle" else None


def zipped_files(path: Path, archive: ZipFile) -> list[File]:
    _check_count(path, len(archive.infolist()))
    return [
        File(
            "/".join(names),
            read_label(names),
            entry.file_size,
            _entry_time(entry),
            partial(_open, archive, entry),
        )
        for entry in archive.infolist()
        if not _is_litter(names := _names(entry))
    ]


def unpacked_files(folder: Path, paths: Sequence[Path]) -> list[File]:
    _check_count(folder, len(paths))
    return [
        File(
            "/".join(names),
            read_label(names),
            path.stat().st_size,
            _kept_time(path),
            partial(_open_file, path),
        )
        for path in paths
        if not _is_litter(names := path.absolute().relative_to(folder).parts)
    ]


def check_size(path: Path, files: Iterable[File]) -> None:
    if sum(min(file.size, MAX_BYTES) for file in files) > MAX_MEGABYTES * 1_000_000:
        raise QuizpropError(
            f"{path} holds more than {MAX_MEGABYTES} MB to read, the limit for one download.",
            "Download one group at a time.",
        )


def _check_count(path: Path, count: int) -> None:
    if count > MAX_FILES:
        raise QuizpropError(f"{path} holds more than {MAX_FILES:,} files, the limit for one download.")


def _entry_time(entry: ZipInfo) -> datetime | None:
    with suppress(ValueError):
        return datetime(*entry.date_time[:5])
    return None


def _kept_time(path: Path) -> datetime | None:
    """The time that an unpacked file had in its zip. None if it was dated when it was unpacked or copied."""
    status = path.stat()
    if abs(status.st_ctime - status.st_mtime) < _SECONDS_TO_WRITE:
        return None
    return datetime.fromtimestamp(status.st_mtime).replace(second=0, microsecond=0)


def _open(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others cannot be unpacked piece by piece
        raise BadZipFile("it is compressed in an unusual way")
    return archive.open(entry)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _names(entry: ZipInfo) -> list[str]:
    """The names along an entry's path. Many programs write them in UTF-8 without saying so."""
    path = entry.filename
    if not entry.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/").split("/")


def _is_litter(names: Sequence[str]) -> bool:
    """Whether it is a folder's own entry, or something that an operating system left."""
    return "__MACOSX" in names or names[-1].startswith("._") or names[-1] in ("", ".DS_Store", "Thumbs.db")
