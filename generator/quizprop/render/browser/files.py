"""A paper to answer in a browser, and the teacher's pages beside it. Each is one file that needs no other."""

import hashlib
from collections.abc import Sequence
from functools import cache

import msgspec
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.render import wording
from quizprop.render.answer_table import answer_table_markdown
from quizprop.render.browser.pieces import JINJA_OPTIONS, LAYOUTS, STATIC, Listing, equip
from quizprop.render.markdown import appendix_markdown, key_line, solution_markdown

ANSWERS_FORMAT = 1  # of the file that the page saves, which `responses/answers_file.py` reads


@cache
def _inline(name: str) -> Markup:
    return Markup((STATIC / name).read_text(encoding="utf-8"))


_layouts = Environment(loader=FileSystemLoader(LAYOUTS), autoescape=True, auto_reload=False, **JINJA_OPTIONS)
equip(_layouts)
_layouts.globals.update(inline=_inline, Listing=Listing, wording=wording)


def paper_html(paper: Paper, settings: Settings) -> str:
    """The page on which a student types their answers, and from which they save them."""
    unanswered = {
        "quizprop": "answers",
        "format": ANSWERS_FORMAT,
        "paper": paper.id,
        "name": "",
        "answers": {},
    }
    return _layouts.get_template("paper.html").render(
        paper=paper,
        settings=settings,
        appendix=appendix_markdown(settings),
        unanswered=msgspec.json.encode(unanswered).decode(),
        storage_name=_storage_name(paper),
    )


def solutions_html(paper: Paper, settings: Settings) -> str:
    """Each question's keys and worked solution."""
    return _layouts.get_template("solutions.html").render(
        paper=paper, settings=settings, key_line=key_line, solution=solution_markdown
    )


def answer_table_html(papers: Sequence[Paper], settings: Settings) -> str:
    """Every paper's answers in one table."""
    table = answer_table_markdown(papers, settings)
    return _layouts.get_template("answer_table.html").render(settings=settings, table=table)


def _storage_name(paper: Paper) -> str:
    """Where the browser keeps what is typed. Another assessment may have the same code, but not the same print."""
    printed = repr([question.wording for question in paper.questions]).encode()
    return f"quizprop-{paper.id}-{hashlib.blake2b(printed, digest_size=6).hexdigest()}"
