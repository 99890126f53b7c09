"""The hashes of the files that we wrote, which tell whether anyone has changed one since."""

import hashlib
import json
from pathlib import Path

from quizprop.papers.key import Key, read_key

LEDGER = ".written.json"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def read_ledger(folder: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads((folder / LEDGER).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # then every file counts as edited, which loses nothing


def is_as_written(key_file: Path, data: bytes) -> bool:
    """By its hash alone, since the folder may have been renamed."""
    return [digest_of(data)] in read_ledger(key_file.parent).values()


def load_key(key_file: Path) -> Key:
    return read_key(key_file, is_as_written)
