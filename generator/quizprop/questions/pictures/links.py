"""Markdown images, such as `![A neuron](neuron.png){width=6cm}`, turned into figures."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from quizprop.course.settings_file import read_text
from quizprop.errors import QuizpropError, excerpt
from quizprop.locale import gettext
from quizprop.questions.figures import ALT, FIGURE_SCHEME, Figure, Picture
from quizprop.questions.pictures.paths import find_file
from quizprop.questions.pictures.sizes import read_size

T = TypeVar("T")
# Most runs meet no image, so it is compiled only when it is used.
_IMAGE = (
    # An escape, a listing or inline code, in which nothing is an image.
    r"(?s)\\.|(?P<fence>```+|~~~+).+?(?P=fence)|(?P<ticks>``?)(?:[^\n]|\n(?!\n))+?(?P=ticks)"
    rf"|!\[(?P<alt>{ALT})\]\( *(?:<(?P<bracketed>[^<>\n]*)>|(?P<bare>(?:\\[()]|[^()\n]|\([^()\n]*\))*?))"
    r"""(?: +"[^"\n]*"| +'[^'\n]*')? *\)(?: ?\{(?P<size>[^{}\n]*=[^{}\n]*)\})?"""
)
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class PictureError(QuizpropError):
    """A picture cannot be used. The message starts with the file and line that ask for it."""


class Pictures:
    """Collects the pictures that texts of one course show. `figures` has them by name."""

    def __init__(self, root: Path) -> None:
        self.figures: dict[str, Figure] = {}
        self._root = root

    def place(self, markdown: str, file: Path) -> str:
        """Make each image of a picture file show a figure instead. `file` is where the text was typed."""

        def placed(image: re.Match[str]) -> str:
            path = image["bracketed"] or image["bare"] or ""
            if image["alt"] is None or path.startswith(FIGURE_SCHEME):
                return image[0]
            return self.link(path, file, image["alt"], image["size"] or "")

        return re.sub(_IMAGE, placed, markdown) if "![" in markdown else markdown

    def place_all(self, texts: Mapping[T, str], file: Path) -> dict[T, str]:
        """Like `place`, for several texts by name."""
        return {name: self.place(text, file) for name, text in texts.items()}

    def link(self, path: str, file: Path, alt: str = "", size: str = "") -> str:
        """Add the picture at a path that was typed in `file`, and give the Markdown that shows it."""
        try:
            found = find_file(path, file.parent, self._root)
            status = found.stat()
            picture = _read(found, (status.st_mtime_ns, status.st_size), size, _description(alt, found))
        except (QuizpropError, OSError) as error:
            problem, hint = (
                error.args if isinstance(error, QuizpropError) else (f"cannot be read: {error}", "")
            )
            raise PictureError(
                f"{_line_of(path, file)}: the picture {excerpt(path)} {problem}.", hint
            ) from None
        # The name says nothing of the file's, and has no digits, which would be taken for a question's numbers.
        digest = hashlib.sha256(f"{picture.id} {picture.alt}".encode()).hexdigest()
        name = f"picture_{digest[:16].translate(_DIGITS_AS_LETTERS)}"
        self.figures[name] = picture
        return picture.link(name)

    def shown_in(self, data: object) -> dict[str, Figure]:
        """The pictures that any text in this plain data shows. A pool's question leaves most of them out."""
        text = repr(data) if self.figures else ""
        return {name: picture for name, picture in self.figures.items() if name in text}


@lru_cache(maxsize=256)
def _read(file: Path, stamp: tuple[int, int], size: str, alt: str) -> Picture:
    """Read a picture once for as long as its file has this `stamp`."""
    from quizprop.questions.pictures.files import read_picture  # Pillow is slow to import

    return read_picture(file, read_size(size), alt)


def _description(alt: str, file: Path) -> str:
    """The alt text as plain words. Editors fill in the file's name, which may give the answer away."""
    words = " ".join(re.sub(r"\\([^\w\s]|_)", r"\1", alt).split())
    return gettext("Picture") if words in ("", file.name, file.stem) else words


def _line_of(path: str, file: Path) -> str:
    """`file, line N` of a picture's path. If a template fills the path in, it is the first image that has a value."""
    text = read_text(file) if file.is_file() else ""
    typed = rf"""[(<"'] *{re.escape(path)}"""
    found = re.search(typed, text) or re.search(r"\]\([^)\n]*<<", text)
    return f"{file}, line {text.count(chr(10), 0, found.start()) + 1}" if found else str(file)
