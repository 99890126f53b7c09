"""Writing files so that a kill, a full disk or a second run loses nothing."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from quizprop.jobs.folders import Folders


class Output:
    """Files wait in a staging folder, and move into place only when all of them are whole.

    A file that someone has edited since we wrote it stays as it is, and ours goes beside it.
    """

    def __init__(self, folders: Folders) -> None:
        self.written: list[Path] = []
        self.notes: list[str] = []
        self.folders = folders
        self._old: Folders | None = None
        self._staging = _staging(folders)
        self._waiting: dict[Path, tuple[Path, str, bool]] = {}
        self._removals: list[Path] = []

    def write(self, path: Path, content: bytes | str, *, overwrite: bool = False) -> Path:
        """Stage a file, and return where it waits. `overwrite` is for a file whose edits were taken in."""
        data = content.encode() if isinstance(content, str) else content
        staged = self._waiting[path][0] if path in self._waiting else self._staging / str(len(self._waiting))
        staged.write_bytes(data)
        self._waiting[path] = staged, _digest(data), overwrite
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
        """Move the files into place, in the order in which they were written."""
        if self._old:
            # Papers leave before their key, so that none is ever left beside another's key.
            for current, old in (self.folders.out, self._old.out), (self.folders.keys, self._old.keys):
                if current.exists():
                    current.rename(old)
        ledger = self._read_ledger()
        moves = []
        for path, (staged, digest, overwrite) in self._waiting.items():
            if not overwrite and self._edited(path, [*ledger.get(self._entry(path), []), digest]):
                if digest in ledger.get(self._entry(path), [])[-1:]:
                    continue  # their copy started from this very content
                path = self._beside(path, ledger)
            path.parent.mkdir(parents=True, exist_ok=True)
            ledger[self._entry(path)] = list(dict.fromkeys([*self._digest_of(path), digest]))
            moves.append((staged, path))
        # The ledger knows both versions of each file first, so a kill between two moves makes none look edited.
        self._save_ledger(ledger)
        for staged, path in moves:
            staged.replace(path)
            ledger[self._entry(path)] = ledger[self._entry(path)][-1:]
            self.written.append(path)
        for path in self._removals:
            if not self._edited(path, ledger.get(self._entry(path), [])):
                path.unlink(missing_ok=True)
        self._save_ledger(ledger)

    @property
    def _ledger_file(self) -> Path:
        return self.folders.keys / ".written.json"

    def _beside(self, path: Path, ledger: dict[str, list[str]]) -> Path:
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
        free = next(name for name in names if not self._edited(name, ledger.get(self._entry(name), [])))
        self.notes.append(f"{path} has been edited, so it is kept. The new version is {free.name}.")
        return free

    def _edited(self, path: Path, ours: list[str]) -> bool:
        return any(digest not in ours for digest in self._digest_of(path))

    def _digest_of(self, path: Path) -> list[str]:
        return [_digest(path.read_bytes())] if path.exists() else []

    def _entry(self, path: Path) -> str:
        return path.relative_to(self.folders.root).as_posix()

    def _read_ledger(self) -> dict[str, list[str]]:
        try:
            return dict(json.loads(self._ledger_file.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return {}  # then every file counts as edited, which loses nothing

    def _save_ledger(self, ledger: dict[str, list[str]]) -> None:
        staged = self._staging / "ledger"
        staged.write_bytes(json.dumps(ledger, indent=0, sort_keys=True).encode())
        self._ledger_file.parent.mkdir(parents=True, exist_ok=True)
        staged.replace(self._ledger_file)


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


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
