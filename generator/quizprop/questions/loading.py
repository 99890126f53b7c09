"""Running a template's Python, and tracing a fault back to the template's own line."""

import hashlib
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import jinja2

from quizprop.errors import QuizpropError
from quizprop.frameworks import using
from quizprop.questions.bank import Template
from quizprop.questions.declarations import DeclarationError
from quizprop.questions.draft import Draft
from quizprop.questions.outline import ProseError
from quizprop.questions.pictures import PictureError


def load_build(template: Template) -> Callable[[Draft], None]:
    """The template's `build` function, or one that declares nothing if it has no Python."""
    return _load(template.code, template.code_file) if template.code_file else lambda q: None


def run_build(template: Template, q: Draft) -> None:
    """Run the template's Python on a draft, with the draft's framework in force."""
    build = load_build(template)
    with using(q.framework):
        build(q)


@lru_cache(maxsize=512)
def _load(code: str, path: Path) -> Callable[[Draft], None]:
    """Run the file and return its `build`. No bytecode is cached, as that can miss an edit within the second."""
    bank = path.resolve().parents[1]
    package = f"quizprop_bank_{hashlib.sha256(bytes(bank)).hexdigest()[:8]}"
    if package not in sys.modules:  # mounted, so that templates can import `_helpers` relatively
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(bank)]
        if not (bank / "_datasets.py").exists():  # `from .._datasets import IMAGES` works in every course
            sys.modules[f"{package}._datasets"] = import_module("quizprop.helpers.datasets")
    module = ModuleType(f"{package}.{path.parent.name}.{path.stem}")
    module.__package__, module.__file__ = f"{package}.{path.parent.name}", str(path)
    sys.modules[module.__name__] = module
    exec(compile(code, path, "exec"), module.__dict__)
    build: Callable[[Draft], None] | None = module.__dict__.get("build")
    if build is None:
        raise ValueError("the file needs a function `build(q)`")
    return build


def locate(template: Template, near: str = "") -> str:
    """The first line that has this text, in the Markdown or else the Python."""
    for path, text in (template.prose_file, template.prose), (template.code_file, template.code):
        if near and near in text:
            return f"{path}, line {text.count(chr(10), 0, text.index(near)) + 1}"
    return str(template.code_file or template.prose_file)


def locate_text(template: Template, printed: str, index: int) -> str:
    """The line that printed the text at this index, going by the words around it."""
    stretches = (printed[max(index - back, 0) : index + on] for back, on in ((8, 8), (0, 8), (8, 0), (0, 3)))
    return locate(template, next((near for near in stretches if near and near in template.prose), "## "))


def locate_declaration(template: Template, name: str) -> str:
    """The line that declares the part or mistake of this name."""
    spellings = [f'"{name}"', f"'{name}'", f"⟦{name}:", f"- {name}:"] if name else []
    return locate(template, next((near for near in spellings if near in template.code + template.prose), ""))


def blame(template: Template, error: Exception) -> str:
    """Describe an error that a template raised, as `file, line N: what went wrong`."""
    if isinstance(error, jinja2.TemplateSyntaxError):
        return f"{template.prose_file}, line {error.lineno}: {error.message}"
    if isinstance(error, SyntaxError) and error.filename == str(template.prose_file):
        return f"{locate(template, '[:')}: Jinja cannot slice several axes; write x.T[0] for x[:, 0]"
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    if isinstance(error, PictureError):
        return " ".join(str(error).splitlines())
    if isinstance(error, ProseError):
        return f"{template.prose_file}, line {error.line_in(template.prose)}: {error}"
    own = (str(template.code_file), str(template.prose_file))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
    if frames:
        where = f"{frames[-1].filename}, line {frames[-1].lineno}"
    else:
        where = locate_declaration(template, error.name if isinstance(error, DeclarationError) else "")
    if type(error) is ValueError or isinstance(
        error, DeclarationError | jinja2.TemplateError | QuizpropError
    ):
        return f"{where}: {' '.join(str(error).splitlines())}"
    return f"{where}: {type(error).__name__}: {error}"
