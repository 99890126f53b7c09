"""Writing files so that a kill, a full disk or a second run loses nothing."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from quizprop.jobs.folders import Folders
from quizprop.jobs.ledger import LEDGER, digest_of, read_ledger


class Output:
    """Files wait in a staging folder, and move into place only when all of them are whole.

    A file that someone has edited since we wrote it stays as it is, and ours goes beside it.
    """

    def __init__(self, folders: Folders) -> None:
        self.written: list[Path] = []
        self.notes: list[str] = []
        self.folders = folders
        self._old: Folders | None = None
        self.scratch = _staging(folders)  # emptied when the run ends
        self._waiting: dict[Path, tuple[Path, str, bool]] = {}
        self._removals: list[Path] = []

    def write(self, path: Path, content: bytes | str, *, overwrite: bool = False) -> Path:
        """Stage a file, and return where it waits. `overwrite` is for a file whose edits were taken in."""
        data = content.encode() if isinstance(content, str) else content
        staged = self._waiting[path][0] if path in self._waiting else self.scratch / str(len(self._waiting))
        staged.write_bytes(data)
        if overwrite:  # it may take the place of the only copy of a key, so it has to outlast a power cut
            with staged.open("r+b") as file:
                os.fsync(file.fileno())
        self._waiting[path] = staged, digest_of(data), overwrite
        return staged

    def remove(self, path: Path) -> None:
        """Delete a file of ours that is out of date, unless someone has edited it."""
        self._removals.append(path)

    def set_aside_first(self) -> None:
        """On commit, move the present key, marks and papers to `NAME-old-N`, where they can still be graded."""
        names = (Folders(f"{self.folders.name}-old-{number}", self.folders.root) for number in count(1))
        self._old = next(old for old in names if not old.keys.exists() and not old.out.exists())
        self.notes.append(f"The old key, marks and papers are kept under the name {self._old.name}.")

    def commit(self) -> None:
        """Move the files into place, in the order in which they were written. Renames need no disk space."""
        ledger = {} if self._old else read_ledger(self.folders.keys)
        moves = []
        for path, (staged, digest, overwrite) in self._waiting.items():
            ours = ledger.get(self._entry(path), [])
            if not overwrite and self._edited(path, [*ours, digest]):
                if digest in ours[-1:]:
                    continue  # their copy started from this very content
                path = self._beside(path, ledger)
            ledger[self._entry(path)] = [*self._on_disk(path), digest]
            moves.append((staged, path))
        # While files move the ledger knows both versions of each, so that a kill makes none look edited.
        during = self._stage_ledger("during", ledger)
        after = self._stage_ledger("after", {entry: digests[-1:] for entry, digests in ledger.items()})

        if self._old:
            # Papers leave before their key, so that none is ever left beside another's key.
            for current, old in (self.folders.out, self._old.out), (self.folders.keys, self._old.keys):
                if current.exists():
                    current.rename(old)
        for folder in {self.folders.keys, *(path.parent for _, path in moves)}:
            folder.mkdir(parents=True, exist_ok=True)
        during.replace(self._ledger_file)
        for staged, path in moves:
            staged.replace(path)
            self.written.append(path)
        for path in self._removals:
            if not self._edited(path, ledger.get(self._entry(path), [])):
                path.unlink(missing_ok=True)
        after.replace(self._ledger_file)

    @property
    def _ledger_file(self) -> Path:
        return self.folders.keys / LEDGER

    def _beside(self, path: Path, ledger: dict[str, list[str]]) -> Path:
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
        free = next(name for name in names if not self._edited(name, ledger.get(self._entry(name), [])))
        self.notes.append(f"{path} has been edited, so it is kept. The new version is {free.name}.")
        return free

    def _edited(self, path: Path, ours: list[str]) -> bool:
        return any(digest not in ours for digest in self._on_disk(path))

    def _on_disk(self, path: Path) -> list[str]:
        return [digest_of(path.read_bytes())] if not self._old and path.exists() else []

    def _entry(self, path: Path) -> str:
        return path.relative_to(self.folders.root).as_posix()

    def _stage_ledger(self, name: str, ledger: dict[str, list[str]]) -> Path:
        staged = self.scratch / name
        staged.write_bytes(json.dumps(ledger, indent=0, sort_keys=True).encode())
        return staged


@contextmanager
def writing(folders: Folders) -> Iterator[Output]:
    """Hold the course's lock, and commit what was written if the block ends well."""
    with folders.locked():
        staging = _staging(folders)
        shutil.rmtree(staging, ignore_errors=True)  # left by a run that was killed
        staging.mkdir()
        try:
            output = Output(folders)
            yield output
            output.commit()
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _staging(folders: Folders) -> Path:
    # Keys pass through it, so it is never under `out/`.
    return folders.keys.parent / ".staging"
