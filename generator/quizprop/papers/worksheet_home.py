"""The folders that worksheets go to, so that none takes the place of another's key."""

import itertools
from contextlib import suppress

from quizprop.course.folders import Folders
from quizprop.errors import QuizpropError
from quizprop.papers.key import Key, load_key
from quizprop.papers.printed import print_alike


def worksheet_home(key: Key, asked: Folders, may_move: bool) -> Folders:
    """The first of quiz, quiz-2, … that is free or holds this very worksheet."""
    if _can_hold(asked, key):
        return asked
    if not may_move:
        raise QuizpropError(
            f"{asked.name} is the name of a different worksheet, so it is kept and nothing is written.",
            "Choose another --name, or leave it out to get the next free one.",
        )
    others = (Folders(f"{asked.name}-{number}", asked.root) for number in itertools.count(2))
    return next(folders for folders in others if _can_hold(folders, key))


def _can_hold(folders: Folders, key: Key) -> bool:
    """Whether the folders are unused, or already hold this worksheet."""
    if not folders.key_file.exists():
        return not folders.in_use
    with suppress(QuizpropError):  # a key that cannot be read is still somebody's key
        saved = load_key(folders)
        if saved.seed == key.seed and len(saved.papers) == len(key.papers):
            pairs = zip(saved.papers, key.papers, strict=True)
            return all(
                old.student == new.student and print_alike(old.questions, new.questions) for old, new in pairs
            )
    return False
