"""Which files to read for responses, and the name by which the logs know each: its source."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from quizprop.course.folders import KEY_FILE, KEYS, OUT, PAGES_LOG, Folders
from quizprop.errors import QuizpropError
from quizprop.responses.download_names import read_label
from quizprop.responses.readers import FILE_READERS
from quizprop.tables.read import SUFFIXES

LOG_SUFFIX = ".jsonl"
_RESULT = re.compile(
    r"(answers|decisions|draft-past|key|sheet(-large)?|marks(-moodle|-canvas)?|papers|report|solutions)(-edited)?(-\d+)?"
)


def files_in(paths: Sequence[Path], folders: Folders) -> Iterator[tuple[Path, bool]]:
    """Each file that is not hidden or one of our results, and whether it was named itself or found in a folder."""
    for path in paths:
        if not path.exists():
            raise QuizpropError(f"There is no file or folder {path}.")
        if not path.is_dir():
            yield path, True
            continue
        for file in sorted(path.rglob("*")):
            is_hidden = any(name.startswith((".", "~$")) for name in file.relative_to(path).parts)
            if not is_hidden and file.is_file() and not _is_result(file, folders):
                yield file, False


def is_wanted(file: Path, folders: Folders) -> bool:
    """Whether a file that was found in a folder is of a kind that may hold responses."""
    if file.suffix == ".html" and file.resolve().is_relative_to(folders.out.resolve()):
        return False  # a paper as it was handed out
    return file.suffix.lower() in (*SUFFIXES, *FILE_READERS, ".zip", LOG_SUFFIX)


def source_name(path: Path, folders: Folders) -> str:
    """Name a file so that the name stays however the path is spelt, and after the course has moved."""
    path, root = path.resolve(), folders.root.resolve()
    name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    return present_source(name.encode(errors="replace").decode(), folders)


def present_source(source: str, folders: Folders) -> str:
    """The name that a file in the exam's own folders has now, after they were renamed or set aside."""
    if not (match := re.fullmatch(rf"({OUT}|{KEYS})/([^/]+)/(.+)", source)) or match[2] == folders.name:
        return source
    renamed = f"{match[1]}/{folders.name}/{match[3]}"
    before, now = folders.root / source, folders.root / renamed
    has_moved = not before.exists() or folders.is_set_aside_from(match[2])
    return renamed if now.exists() and (has_moved or now.samefile(before)) else source


def _is_result(file: Path, folders: Folders) -> bool:
    """Whether it is one of our tables of answers or marks, or another exam's sheet. Both read as responses."""
    file, keys = file.resolve(), folders.keys.resolve()
    if file.name == PAGES_LOG:
        return True
    if file.is_relative_to(keys.parent) and not file.is_relative_to(keys):
        return file.parent != keys.parent
    if read_label(file.parts) or (file.suffix == ".json" and file.stem.startswith("answers")):
        return False  # a student's
    if file.parent == keys and (file.suffix == LOG_SUFFIX or file.stem.startswith("review")):
        return True
    is_beside_key = any((folder / KEY_FILE).exists() for folder in file.parents[:2])
    is_named_so = bool(_RESULT.fullmatch(file.stem)) or file.parent.name == "solutions"
    return is_beside_key and is_named_so and file.suffix != LOG_SUFFIX
