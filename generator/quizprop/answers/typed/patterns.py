"""Regular expressions that are compiled on first use. Drawing a quiz needs few of them, and starts sooner."""

import re
from typing import Any, cast


class _Pending:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Pending(source, flags))
