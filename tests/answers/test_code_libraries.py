"""A library is added with one module and one line, and `quizprop.source` knows none."""

import ast
import re
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import pytest

import quizprop.source
from quizprop.answers.code import FRAMEWORKS, Code

ARRAYS = {"x": (4, 3)}


@pytest.fixture(autouse=True)
def toy_framework(monkeypatch):
    monkeypatch.setitem(FRAMEWORKS, "toy", ("tests.answers.toy_library",))
    monkeypatch.setitem(FRAMEWORKS, "mixed", ("tests.answers.toy_library", "quizprop.answers.numpy.library"))
    monkeypatch.setattr("quizprop.answers.code.framework_of", lambda code: code.split()[1])


def toy(context, key, framework="toy"):
    return Code(f"# {framework}\n{context}", key, ARRAYS)


@pytest.mark.parametrize(
    ("key", "text", "verdict"),
    [
        # Objects, by their arguments.
        ("nn.Scale(3)", "toy.nn.Zoom(factor=1 + 2)", "right"),
        ("nn.Scale(1)", "nn.Scale(title='mine')", "right"),
        ("nn.Scale(2)", "nn.Double()", "right"),
        ("nn.Scale(3)", "nn.Scale(4)", "wrong"),
        ("nn.Scale(3)", "nn.Shrink(3)", "wrong"),
        ("nn.Blur(3)", "nn.Blur(wrap=False, window=(3, 3))", "right"),
        ("nn.Blur(3)", "nn.Blur(3.0)", "wrong"),
        ("nn.Blur(3)", "nn.Blur()", "wrong"),
        # Arrays, by their values on samples.
        ("toy.total(x, 1)", "x.total(dim=-1)", "right"),
        ("toy.total(x, 1)", "x.total(0)", "wrong"),
        ("x.total(1) / 3", "x.total(1) / x.dims[1]", "right"),
        ("toy.exp(2 * x)", "x.exp() ** 2", "right"),
        ("x * toy.tau", "2 * math.pi * x", "right"),
        ("F.cap(x, 6)", "nn.Cap(limit=6)(x)", "right"),
        ("F.cap(x, 6)", "x", "wrong"),
        ("x + toy.noise(4, 3)", "toy.noise(*x.dims) + x", "right"),
        # What the library does not follow, and what it lacks.
        ("x.exp()", "x.sort()", "review"),
        ("x.exp()", "toy.expm1(x) + 1", "review"),
        ("x.total(1)", "x.sum(1)", "wrong"),
        ("x.exp()", "np.exp(x)", "review"),
    ],
)
def test_a_new_library_marks_blanks(key, text, verdict):
    assert toy("y = ___", key).mark(text).verdict == verdict


def test_it_follows_imports_and_earlier_lines():
    code = toy("from toy import nn as parts\nlayer = parts.Cap(0.5)\ny = ___", "layer(x)")
    assert [code.mark(text).verdict for text in ("x.cap(0.5)", "x.cap()")] == ["right", "wrong"]


def test_it_has_letter_case_mistakes_and_spellings():
    code = toy("layer = ___", "nn.Blur(3)")
    assert code.mark("nn.blur(3, Wrap=False)").mistake == "letter-case"
    assert code.means("nn.Blur((5, 5))", "nn.Blur(5)")
    assert code.could_mean("nn.Blur((3, 3))") and not code.could_mean("nn.Blur(5)")
    assert "x.exp()" in toy("y = ___", "toy.exp(x)").spellings()
    assert "nn.Blur(window=3)" in code.spellings()


def test_it_works_beside_another_library():
    assert toy("y = ___", "x.total(1)", "mixed").mark("np.sum(x, axis=1)").verdict == "right"


def test_the_example_in_the_manual_works(monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "marking-code.md").read_text(encoding="utf-8")
    example = manual.partition("## Adding a library")[2].split("```")[1].removeprefix("python")
    module = ModuleType("manual_library")
    exec(textwrap.dedent(example), vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(FRAMEWORKS, "manual", (*FRAMEWORKS["keras"], module.__name__))
    assert toy("y = ___", "toy.Scale(2)", "manual").mark("toy.Zoom(factor=2)").verdict == "right"
    verdicts = [
        toy("y = ___", "toy.exp(x)", "manual").mark(text).verdict for text in ("x.exp()", "x", "toy.log(x)")
    ]
    assert verdicts == ["right", "wrong", "review"]


@pytest.mark.parametrize(
    "path", sorted(Path(quizprop.source.__file__).parent.rglob("*.py")), ids=lambda p: p.stem
)
def test_the_interpreter_names_no_library(path):
    text = path.read_text(encoding="utf-8")
    strings = [node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)]
    assert not re.search(r"(?i)keras|tensorflow|torch|sklearn|matplotlib|quizprop\.answers", text)
    assert not [one for one in strings if isinstance(one, str) and re.search(r"(?i)numpy", one)]
