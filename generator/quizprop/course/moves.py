"""Renaming many files and folders: all of them, or none."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from quizprop.errors import QuizpropError


class Moves:
    """Moves that can be taken back. What they replace or delete waits in `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._ways_back: list[tuple[Path, Path]] = []

    def move(self, source: Path, target: Path) -> None:
        """Move a file or folder to a name that is free."""
        target.parent.mkdir(parents=True, exist_ok=True)
        with naming_open_files(source):
            source.replace(target)
        self._ways_back.append((target, source))

    def put(self, staged: Path, target: Path) -> None:
        """Give the target new content, keeping it whole at every moment: it may be the only copy of a key."""
        with naming_open_files(target):
            if target.exists():
                way_back = Path(shutil.copy2(target, self._spare_name()))
                staged.replace(target)
                self._ways_back.append((way_back, target))
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(target)
                self._ways_back.append((target, staged))

    def delete(self, path: Path) -> None:
        self.move(path, self._spare_name())

    def take_back(self) -> None:
        for source, target in reversed(self._ways_back):
            if source.is_dir() and target.exists():
                _remove_empty_folders(target)  # they were made for the files that have just left
            source.replace(target)

    def _spare_name(self) -> Path:
        return self._scratch / f"before-{len(self._ways_back)}"


@contextmanager
def all_or_none(scratch: Path) -> Iterator[Moves]:
    moves = Moves(scratch)
    try:
        yield moves
    except BaseException:
        moves.take_back()
        raise


@contextmanager
def naming_open_files(path: Path) -> Iterator[None]:
    """Say which file to close. Windows lets nobody move a file that Excel holds, nor a folder above it."""
    try:
        yield
    except PermissionError:
        raise _close(_held(sorted(path.rglob("*"))) or [path]) from None


def refuse_if_open(files: Iterable[Path]) -> None:
    """Raise before work that cannot be taken back, if any of these files could not be replaced."""
    if held := _held(files):
        raise _close(held)


def _close(held: list[Path]) -> QuizpropError:
    return QuizpropError(
        f"Cannot change {' and '.join(map(str, held[:10]))}: open in another program, or read-only. "
        "No file was replaced.",
        f"Close {' and '.join(file.name for file in held[:10])}, and run the command again.",
    )


def _held(files: Iterable[Path]) -> list[Path]:
    return [file for file in files if file.is_file() and _is_held(file)]


def _is_held(file: Path) -> bool:
    with suppress(PermissionError):
        file.replace(file)
        return False
    return True


def _remove_empty_folders(top: Path) -> None:
    for folder in [*sorted(top.rglob("*"), reverse=True), top]:
        folder.rmdir()
