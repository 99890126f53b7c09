"""Exam-practice questions for deep-learning courses."""

import time
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quizprop.answers import Array, Choice, Code, Formula, Integer, Mark, Number, Order, Shape, Written
    from quizprop.errors import QuizpropError
    from quizprop.jobs.check import check
    from quizprop.jobs.exam import exam
    from quizprop.jobs.export import export
    from quizprop.jobs.grade import grade
    from quizprop.jobs.gradebook import gradebook
    from quizprop.jobs.pack import pack
    from quizprop.jobs.quiz import quiz
    from quizprop.jobs.scan import scan
    from quizprop.questions.draft import Draft

IMPORTED_AT = time.time()  # a file of ours that changes later may not be the code that runs

__all__ = [
    "Array",
    "Choice",
    "Code",
    "Draft",
    "Formula",
    "Integer",
    "Mark",
    "Number",
    "Order",
    "QuizpropError",
    "Shape",
    "Written",
    "check",
    "exam",
    "export",
    "grade",
    "gradebook",
    "pack",
    "quiz",
    "scan",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `quizprop --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'quizprop' has no attribute {name!r}")
    homes = {"Draft": "questions.draft", "QuizpropError": "errors"}
    home = homes.get(name, f"jobs.{name}" if name.islower() else "answers")
    globals()[name] = getattr(import_module(f"quizprop.{home}"), name)
    return globals()[name]
