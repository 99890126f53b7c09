"""LaTeX in TOML is kept, or refused with the cause."""

import re
import tomllib
from pathlib import Path

import pytest

from quizprop import QuizpropError
from quizprop.course.settings_file import parse_toml
from tests.course import run

COMMANDS = r"\beta \times \frac \nabla \alpha \theta \rho \bar \text \underline \neq \sigma \, \("


def read(toml):
    return parse_toml(toml, dict, Path("exam.toml"))


@pytest.mark.parametrize(
    "form", ['"${}{{x}}$"', '"Use {}{{x}}."', '"""$\\\\pi {}{{x}}$"""', '{{ a = ["{}{{"] }}']
)
@pytest.mark.parametrize("command", COMMANDS.split())
def test_a_command_in_double_quotes_is_refused(form, command):
    cause = f"exam.toml, line 2: .* backslash of {re.escape(command)}"
    with pytest.raises(QuizpropError, match=cause):
        read(f"# it's a comment\ntext = {form.format(command)}")


@pytest.mark.parametrize(
    "text", [r"$\nu$", r"$a \ne b$", r"$$x \to 0$$", r"$W^\top$", r"\\(\tan x\\)", r"$\rm d$"]
)
def test_a_short_command_is_refused_in_maths(text):
    with pytest.raises(QuizpropError, match="backslash"):
        read(f'text = "{text}"')


@pytest.mark.parametrize(
    "value",
    [
        r'"One.\nTwo.\n\nnext\tcolumn\r\n"',
        r'"Rules:\ni) no phones\ne.g. this\nless than 5\nu is the input\tan apple"',
        r'"$x$\nu and $y$ cost $5\nor\n$6"',
        r'"$$\nu = 1\n$$ and $$\nx = 2\n$$"',
        r'"$\\beta \\times \\nabla$ \"quoted\" \u03b2eta"',
        r"""'$\beta "\times"$' # "\frac" """,
        "'''\n$\\beta$ it's \"\\nabla\"'''",
        '"""one \\\n  line"""',
    ],
)
def test_real_escapes_and_single_quotes_keep_their_meaning(value):
    assert read(f"text = {value}") == tomllib.loads(f"text = {value}")


def test_the_command_says_what_to_write(course):
    exam = 'instructions = "Use $\\beta$."\n[[questions]]\ntemplate = "parameters/dense"\n'
    (course / "exam.toml").write_text(exam, encoding="utf-8")
    assert r"single quotes, as in '$\beta$'" in run("exam", "exam.toml", "--variants", 1).stderr
