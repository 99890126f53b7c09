"""Writing files so that a kill, a full disk, an open file or a second run loses nothing."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from quizprop.course.folders import Folders
from quizprop.course.ledger import LEDGER, Ledger, digest_of, is_among, read_ledger
from quizprop.course.moves import all_or_none, naming_open_files

_MOVED_ASIDE = re.compile(r".*-edited-\d+")
_BESIDE = re.compile(r"-\d\d?(?=\.\w+$)")
MAX_NAMED = 5  # files that get a note each
BlankTest = Callable[[Path], bool]  # whether nothing is typed into a form, for when no ledger can tell


class _Staged(NamedTuple):
    file: Path
    digest: str
    overwrite: bool


class Output:
    """The files of one run. They wait in a staging folder, and move into place only when all are whole.

    A file that someone has edited is never lost. A result moves aside, so that its name always holds the
    newest. A form that answers or points are typed into stays where `grade` looks for it, and ours goes beside.
    """

    def __init__(self, folders: Folders, is_blank: BlankTest) -> None:
        self._is_blank = is_blank
        self.written: list[Path] = []
        self.notes: list[str] = []
        self.folders = folders
        self.old: Folders | None = None  # where the present files go, if they are all being replaced
        self.scratch = _staging(folders)  # emptied when the run ends
        self._waiting: dict[Path, _Staged] = {}
        self._removals: list[Path] = []
        self._ledger: Ledger = {}

    def write(self, path: Path, content: bytes | str, *, overwrite: bool = False) -> Path:
        """Stage a file, and return where it waits. `overwrite` is for a file whose edits were taken in."""
        data = content.encode() if isinstance(content, str) else content
        staged = self._waiting[path].file if path in self._waiting else self.scratch / str(len(self._waiting))
        staged.write_bytes(data)
        if overwrite:  # it may take the place of the only copy of a key, so it has to outlast a power cut
            with staged.open("r+b") as file:
                os.fsync(file.fileno())
        self._waiting[path] = _Staged(staged, digest_of(data), overwrite)
        return staged

    def remove(self, path: Path) -> None:
        """Delete a file of ours that is out of date. If someone has edited it, it moves aside."""
        if not _MOVED_ASIDE.fullmatch(path.stem):
            self._removals.append(path)

    def set_aside_first(self) -> None:
        """On commit, move the present key, marks and papers to `NAME-old-N`, where they can still be graded."""
        self.old = self.folders.next_set_aside()
        self.notes.append(f"The old key, marks and papers are kept under the name {self.old.name}.")

    def commit(self) -> None:
        """Move the files into place, in the order in which they were written. If one fails, all go back."""
        self._ledger = {} if self.old else read_ledger(self.folders.keys)
        new, edited = self._plan_writes()
        stale = [path for path in dict.fromkeys(self._removals) if self._content(path) is not None]
        edited += [path for path in stale if self._is_edited(path) and not self._is_form(path)]
        deleted = [path for path in dict.fromkeys([*stale, *self._outdated_copies()]) if self._is_ours(path)]
        aside = {path: _free_name(path) for path in edited}
        # While files move the ledger knows both versions of each, so that a kill makes none look edited.
        during = self._stage_ledger("during", self._ledger)
        after = self._stage_ledger("after", {entry: digests[-1:] for entry, digests in self._ledger.items()})

        with all_or_none(self.scratch) as moves:
            if self.old:
                # Papers leave before their key, so that none is ever left beside another's key.
                for current, old in (self.folders.out, self.old.out), (self.folders.keys, self.old.keys):
                    if current.exists():
                        moves.move(current, old)
            moves.put(during, self.folders.keys / LEDGER)
            for path, name in aside.items():
                moves.move(path, name)
            for path, staged in new.items():
                moves.put(staged, path)
            for path in deleted:
                moves.delete(path)
            moves.put(after, self.folders.keys / LEDGER)
        self.notes += _aside_notes(aside)

    def _plan_writes(self) -> tuple[dict[Path, Path], list[Path]]:
        """The staged file for each path that changes, and the edited results that must make way."""
        new, edited = {}, []
        for path, (staged, digest, overwrite) in self._waiting.items():
            if not overwrite and self._is_edited(path, digest):
                if not self._is_form(path):
                    edited.append(path)
                elif digest in self._digests(path)[-1:]:
                    continue  # their copy started from this very content
                else:
                    path = self._beside(path, digest)
            content = None if overwrite else self._content(path)
            if content is None or digest_of(content) != digest:  # or else it may stay open in a viewer
                new[path] = staged
            self._ledger[self._entry(path)] = [*self._digests(path), digest]
            self.written.append(path)
        return new, edited

    def _outdated_copies(self) -> list[Path]:
        """What earlier runs put beside a file that has now been written under its own name."""
        written = set(map(self._entry, self.written))
        copies = (entry for entry in self._ledger.keys() - written if _BESIDE.sub("", entry) in written)
        return [self.folders.root / entry for entry in sorted(copies)]

    def _beside(self, path: Path, digest: str) -> Path:
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
        free = next(name for name in names if not self._is_edited(name, digest))
        self.notes.append(f"{path} has been edited, so it is kept. The new version is {free.name}.")
        return free

    def _is_form(self, path: Path) -> bool:
        """Whether a file that differs from ours may hold typed answers or points."""
        is_worksheet = path.suffix == ".md" and path.is_relative_to(self.folders.out)
        if not is_worksheet and path.name not in ("responses.xlsx", "review.csv"):
            return False
        return bool(self._digests(path)) or not self._is_blank(path)

    def _is_edited(self, path: Path, *also_ours: str) -> bool:
        content = self._content(path)
        return content is not None and not is_among(content, [*self._digests(path), *also_ours])

    def _is_ours(self, path: Path) -> bool:
        return path.exists() and not self._is_edited(path)

    def _content(self, path: Path) -> bytes | None:
        with naming_open_files(path):
            return path.read_bytes() if not self.old and path.exists() else None

    def _digests(self, path: Path) -> list[str]:
        return self._ledger.get(self._entry(path), [])

    def _entry(self, path: Path) -> str:
        return path.relative_to(self.folders.root).as_posix()

    def _stage_ledger(self, name: str, ledger: Ledger) -> Path:
        staged = self.scratch / name
        staged.write_bytes(json.dumps(ledger, indent=0, sort_keys=True).encode())
        return staged


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _aside_notes(aside: dict[Path, Path]) -> list[str]:
    notes = [
        f"The old {path} may have been edited, so it is kept as {to.name}." for path, to in aside.items()
    ]
    if len(notes) > MAX_NAMED:
        notes[MAX_NAMED - 1 :] = [f"So are {len(notes) - MAX_NAMED + 1:,} more, with -edited in their names."]
    return notes


@contextmanager
def writing(folders: Folders, is_blank: BlankTest = lambda form: False) -> Iterator[Output]:
    """Hold the course's lock, and commit what was written if the block ends well."""
    with folders.locked():
        staging = _staging(folders)
        shutil.rmtree(staging, ignore_errors=True)  # left by a run that was killed
        staging.mkdir()
        try:
            output = Output(folders, is_blank)
            yield output
            output.commit()
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def saved_at(path: Path) -> int:
    """When the file was last saved, in nanoseconds; 0 if there is none."""
    return path.stat().st_mtime_ns if path.exists() else 0


def _staging(folders: Folders) -> Path:
    # Keys pass through it, so it is never under `out/`.
    return folders.keys.parent / ".staging"
