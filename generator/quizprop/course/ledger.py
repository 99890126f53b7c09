"""The hashes of the files that we wrote, which tell whether anyone has changed one since."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path

import msgspec

LEDGER = ".written.json"
Ledger = dict[str, list[str]]  # by path in the course, such as out/NAME/print.pdf; the newest hash is last


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def is_among(data: bytes, digests: Collection[str]) -> bool:
    """Whether the data has one of these hashes, or had before a checkout changed its line ends."""
    if digest_of(data) in digests:
        return True
    unix = data.replace(b"\r\n", b"\n")
    return digest_of(unix) in digests or digest_of(unix.replace(b"\n", b"\r\n")) in digests


def read_ledger(folder: Path) -> Ledger:
    """The ledger in a key's folder, with its paths under the name that the folder has now."""
    try:
        saved = msgspec.json.decode((folder / LEDGER).read_bytes(), type=Ledger)
    except (OSError, ValueError):
        return {}  # then every file counts as edited, which loses nothing
    ledger: Ledger = {}
    for entry, digests in saved.items():
        if path := re.fullmatch(r"(out|answer_keys)/[^/]+/(.+)", entry):
            ledger.setdefault(f"{path[1]}/{folder.name}/{path[2]}", []).extend(digests)
        else:  # a file of the whole course
            ledger[entry] = digests
    return ledger
