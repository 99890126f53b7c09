"""A course folder with small templates of its own, and ways to look at what was made in it."""

import pypdfium2
from click.testing import CliRunner

from quizprop.cli import quizprop
from quizprop.course.course import Course
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw

PROSE = """\
+++
about = "A product, then half of it"
+++
Take $a = << a >>$ and $b = << b >>$.

## Parts
- product: What is $ab$?
- half: What is half of that?

## Solution
$<< a >> \\times << b >> = << key.product >>$

## Mistakes
- added: You added them.
"""
CODE = """\
def build(q):
    q.given(a=q.draw.integer(11, 99), b=q.draw.integer(3, 99))
    q.integer("product", "a * b", mistakes={"added": "a + b"})
    q.number("half", "product / 2", decimals=1)
"""


def write_template(root, prose=PROSE, code=CODE, id="own/product"):
    path = root / "templates" / id
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".md").write_text(prose, encoding="utf-8")
    if code:
        path.with_suffix(".py").write_text(code, encoding="utf-8")


def recipe(root, prose=PROSE, code=CODE, seed="1", **options):
    write_template(root, prose, code)
    return Recipe(Bank(Course(root)).template("own/product"), seed, **options)


def drawn(root, prose=PROSE, code=CODE, **options):
    return draw(recipe(root, prose, code, **options))


def run(*arguments):
    """The command line, in the current folder. Any exception but a clean exit fails the test."""
    return CliRunner().invoke(quizprop, list(map(str, arguments)), catch_exceptions=False)


def page_texts(pdf):
    document = pypdfium2.PdfDocument(pdf if isinstance(pdf, bytes) else pdf.read_bytes())
    return [page.get_textpage().get_text_range() for page in document]


def snapshot(root):
    """Every file that a run made, by its path."""
    paths = [path for top in ("out", "answer_keys") for path in (root / top).rglob("*") if path.is_file()]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths if path.name != ".lock"}
