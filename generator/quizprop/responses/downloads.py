"""The files in a platform's "download all submissions", zipped or unpacked.

Nothing is unpacked onto the disk, so no name in an archive is ever used as a path.
Moodle dates each entry when its file was uploaded, in the site's time zone. Canvas dates them all at download.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from quizprop.errors import QuizpropError, some
from quizprop.papers.index import Papers
from quizprop.responses.download_names import Label, read_label
from quizprop.responses.handed_files import MAX_BYTES, read_handed_file
from quizprop.responses.submission import Sender, Submission

MAX_FILES = 20_000
MAX_EACH = 20  # files of one student
MAX_MEGABYTES = 500  # of all that is read from one download
_OURS = (".json", ".md", ".markdown", ".txt")
_UTF8_NAMES = 0x800
_SECONDS_TO_WRITE = 5
# An archive with a password is a RuntimeError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class NoAnswers(QuizpropError):
    """A download has no answers in it. A zip of papers or feedback for Moodle has the same names."""


class _File(NamedTuple):
    name: str
    label: Label | None
    size: int
    time: datetime | None  # to the minute, since files that are uploaded together come in any order
    open: Callable[[], IO[bytes]]


def read_archive(path: Path, papers: Papers, problems: list[str]) -> list[Submission] | None:
    """Read a zip of students' files. None if it is another kind of archive."""
    try:
        with ZipFile(path) as archive:
            _check_count(path, len(archive.infolist()))
            files = [
                _File(
                    "/".join(names),
                    read_label(names),
                    entry.file_size,
                    _entry_time(entry),
                    partial(_open, archive, entry),
                )
                for entry in archive.infolist()
                if not entry.is_dir() and not _is_litter(names := _names(entry))
            ]
            if labelled := _from_platform(files):
                return _read_download(path, labelled, papers, problems)
            loose = [file for file in files if file.name.lower().endswith(_OURS)]
            _check_size(path, loose)
            found, faults = _read_files(loose, f"{path}: ", papers)
    except _DAMAGE as error:
        raise QuizpropError(f"{path} cannot be read as a zip: {error}.", "Download it again.") from None
    problems += faults if found else []
    return found or None


def unpacked_downloads(paths: Iterable[Path]) -> dict[Path, list[Path]]:
    """Of these files, the ones that students handed in through a platform, by the folder of their download."""
    found = defaultdict(list)
    for path in paths:
        if label := read_label(path.absolute().parts):
            found[Path(*path.absolute().parts[: label.depth])].append(path)
    return {folder: files for folder, files in found.items() if _from_platform(_on_disk(folder, files))}


def read_unpacked(
    folder: Path, paths: Sequence[Path], papers: Papers, problems: list[str]
) -> list[Submission]:
    """Read the files of one of the `unpacked_downloads`."""
    _check_count(folder, len(paths))
    return _read_download(Path(folder.name), _on_disk(folder, paths), papers, problems)


def _on_disk(folder: Path, paths: Sequence[Path]) -> list[_File]:
    def opener(path: Path) -> Callable[[], IO[bytes]]:
        return lambda: path.open("rb")

    return [
        _File("/".join(names), read_label(names), path.stat().st_size, _kept_time(path), opener(path))
        for path in paths
        if not _is_litter(names := path.absolute().relative_to(folder).parts)
    ]


def _from_platform(files: list[_File]) -> list[_File]:
    """The files that a platform named. A teacher's `marks_2027_11_final.csv` only looks like Canvas's."""
    labelled = [file for file in files if file.label]
    is_sure = any(
        label.sender.platform == "Moodle" or label.late or name.lower().endswith((*_OURS, ".html", ".pdf"))
        for name, label, *_ in labelled
        if label
    )
    return labelled if is_sure else []


def _read_download(path: Path, files: list[_File], papers: Papers, problems: list[str]) -> list[Submission]:
    """Read each student's files. A student with no answers in them has a submission that says so."""
    by_sender: dict[Sender, list[_File]] = defaultdict(list)
    for file in files:
        assert file.label
        by_sender[file.label.sender].append(file)
    read = {sender: own if len(own) <= MAX_EACH else [] for sender, own in by_sender.items()}
    _check_size(path, (file for own in read.values() for file in own))
    submissions, left_out = [], []
    for sender, own in by_sender.items():
        found, faults = _read_files(read[sender], f"{path}: ", papers)
        if not read[sender]:
            faults = [f"{path}: {sender} handed in more than the limit of {MAX_EACH} files."]
        if found:
            left_out += faults
        else:
            found = [
                Submission(f"{path}: {own[0].name}", handed_in=_uploaded(own[0]), query=some(faults, 3, " "))
            ]
        labels = [file.label for file in own if file.label]
        for one in found:
            one.sender, one.late = sender, any(label.late for label in labels)
            one.upload = max(label.upload for label in labels)
        submissions += found
    if all(one.is_empty for one in submissions):
        raise NoAnswers(f"No file in {path} holds answers.", submissions[0].query)
    problems += [f"{fault} The student's other files are graded." for fault in left_out]
    return submissions


def _read_files(files: list[_File], prefix: str, papers: Papers) -> tuple[list[Submission], list[str]]:
    """The submissions in these files, without exact copies, and why any file gave none."""
    found, faults, seen = [], [], set()
    for file in sorted(files, key=lambda file: file.time or datetime.min):
        place = prefix + file.name
        try:
            with file.open() as stream:
                data = stream.read(MAX_BYTES + 1)
            if data not in seen:
                seen.add(data)
                answered = [one for one in read_handed_file(data, place, papers) if not one.is_empty]
                for one in answered:
                    one.handed_in = _uploaded(file)
                found += answered
                faults += [] if answered else [f"{place} has no answer typed into it."]
        except QuizpropError as error:
            faults.append(error.message)
        except _DAMAGE as error:
            faults.append(f"{place} cannot be read: {error}.")
    return found, faults


def _uploaded(file: _File) -> datetime | None:
    return file.time if file.label and file.label.sender.platform == "Moodle" else None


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
    if entry.compress_type not in (
        ZIP_STORED,
        ZIP_DEFLATED,
    ):  # the others cannot be unpacked a piece at a time
        raise BadZipFile("it is compressed in an unusual way")
    return archive.open(entry)


def _names(entry: ZipInfo) -> list[str]:
    """The names along an entry's path. Many programs write them in UTF-8 without saying so."""
    path = entry.filename
    if not entry.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/").split("/")


def _is_litter(names: Sequence[str]) -> bool:
    return "__MACOSX" in names or names[-1].startswith("._") or names[-1] in (".DS_Store", "Thumbs.db")


def _check_count(path: Path, count: int) -> None:
    if count > MAX_FILES:
        raise QuizpropError(f"{path} holds more than {MAX_FILES:,} files, the limit for one download.")


def _check_size(path: Path, files: Iterable[_File]) -> None:
    if sum(min(file.size, MAX_BYTES) for file in files) > MAX_MEGABYTES * 1_000_000:
        raise QuizpropError(
            f"{path} holds more than {MAX_MEGABYTES} MB to read, the limit for one download.",
            "Download one group at a time.",
        )
