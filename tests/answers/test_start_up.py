"""The readers of typed text hold hundreds of regexes, which only marking should pay for."""

import subprocess
import sys

from quizprop.answers import typed


def test_making_a_quiz_loads_no_reader(course):
    script = (
        "import sys, quizprop; quizprop.quiz('parameters/dense', seed=1, formats='md');"
        "print(*sorted(name for name in sys.modules if name.startswith('quizprop.answers.typed.')))"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert loaded.split() == ["quizprop.answers.typed.plain", "quizprop.answers.typed.style"]


def test_every_reader_that_the_package_lists_can_be_loaded():
    assert all(callable(getattr(typed, name)) for name in typed.__all__)
