"""A template's `## Solution`, split into an introduction, the working of each part, and closing remarks."""

import re
from collections.abc import Collection
from typing import NamedTuple

from quizprop.questions.outline import split_list

_PART_NAMES = re.compile(r"([\w-]+(?:, *[\w-]+)*):(?:\s+|$)(.*)", re.S)


class Solution(NamedTuple):
    introduction: str
    working: dict[str, str]  # by part name
    closing: str


def split_solution(section: str, parts: Collection[str]) -> Solution:
    """Split the section at its `- name: working` items, of which `- a, b: working` serves two parts.

    A solution with any other list, or with none, is all introduction.
    """
    introduction, entries, closing = split_list(section)
    working: dict[str, str] = {}
    for entry in entries:
        names, text = named_parts(entry)
        if not names or not set(names) <= set(parts):
            return Solution(section, {}, "")
        for name in names:
            working[name] = f"{working[name]}\n\n{text}" if name in working else text
    return Solution(introduction, working, closing)


def named_parts(entry: str) -> tuple[list[str], str]:
    """The names that a list item starts with, if any, and the rest of it."""
    match = _PART_NAMES.fullmatch(entry)
    return (re.split(", *", match[1]), match[2]) if match else ([], entry)
