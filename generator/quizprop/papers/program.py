"""What, besides its own inputs, decides the result of any work: our files, the libraries and the language."""

import re
import secrets
import sys
from functools import cache
from importlib.metadata import requires, version
from pathlib import Path

import quizprop
from quizprop import locale
from quizprop.course.ledger import digest_of
from quizprop.questions.bank import BUNDLED

PACKAGE = Path(quizprop.__file__).parent


def program_digest() -> str:
    """A hash of the running program. What cannot be hashed gets one that never comes again."""
    return _installed_digest() if locale.current() is locale.ENGLISH else secrets.token_hex()


@cache
def _installed_digest() -> str:
    """Hash the files themselves, since a checkout changes under one version number."""
    files = {
        path.relative_to(folder.parent).as_posix(): path
        for folder in (PACKAGE, BUNDLED)
        for path in sorted(folder.rglob("[!.]*"))
        if path.parent.name != "__pycache__" and path.is_file()
    }
    contents = {name: digest_of(path.read_bytes()) for name, path in files.items()}
    if any(path.stat().st_ctime > quizprop.IMPORTED_AT for path in files.values()):
        return secrets.token_hex()  # upgraded under a running notebook, which still has the old code
    needed = (re.split(r"[^\w.-]", line)[0] for line in requires("quizprop") or () if ";" not in line)
    libraries = {name: version(name) for name in needed}
    return digest_of(repr([sys.version, libraries, contents]).encode())
