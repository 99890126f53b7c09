"""A record of work that an earlier run did, so that it is not done twice."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from quizprop.course.ledger import digest_of
from quizprop.course.output import Output
from quizprop.papers.program import program_digest

Files = dict[Path, bytes]


def _encoded(value: object) -> bytes:
    """As JSON. A path counts by its name alone, so that the course may move: inputs hold what was read from it."""
    return msgspec.json.encode(value, enc_hook=lambda path: Path(path).name)


class _Entry(Struct, array_like=True):
    seal: str  # one hash of the program, the job's inputs and its files
    paths: list[str]  # in the course


class WorkRecord:
    """The jobs of one kind that were done for a sitting, in a hidden file beside its key.

    An entry says only that these inputs give these files, which stays true whatever happens later. Both are
    hashed again before it is believed, so an old, damaged or missing record can only cost time.
    """

    def __init__(self, output: Output, name: str, shared_inputs: object = None) -> None:
        self._output, self._root = output, output.folders.root
        self._path = output.folders.keys / f".{name}.json"
        self._shared = digest_of(_encoded([program_digest(), output.folders.name, shared_inputs]))
        self._entries: dict[str, _Entry] = {}
        try:
            self._earlier = msgspec.json.decode(self._path.read_bytes(), type=dict[str, _Entry])
        except (OSError, ValueError):
            self._earlier = {}

    def recall(self, job: str, inputs: object) -> Files | None:
        """The job's files, if it was done with these inputs and all of them are still as it made them."""
        try:
            entry = self._earlier[job]
            files = {self._root / path: (self._root / path).read_bytes() for path in entry.paths}
            return files if entry == self._entry(inputs, files) else None
        except (KeyError, OSError, ValueError):
            return None

    def add(self, job: str, inputs: object, files: Mapping[Path, bytes] = {}) -> None:
        self._entries[job] = self._entry(inputs, files)

    def save(self) -> None:
        """Stage the record, with only the jobs that this run has added."""
        self._output.write(self._path, _encoded(dict(sorted(self._entries.items()))), overwrite=True)

    def _entry(self, inputs: object, files: Mapping[Path, bytes]) -> _Entry:
        made = {path.relative_to(self._root).as_posix(): digest_of(data) for path, data in files.items()}
        return _Entry(digest_of(_encoded([self._shared, inputs, made])), list(made))
