"""A variant as HTML that needs no style sheet, with maths left to the platform's MathJax."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from string import ascii_uppercase

from quizprop.locale import gettext
from quizprop.papers.settings import Settings
from quizprop.platforms.fields import Form, NumberBox, TextBox
from quizprop.platforms.pools import Variant
from quizprop.questions.figures import FIGURE_LINK, FIGURE_SCHEME, Figure
from quizprop.questions.question import BLANK, Part, Question
from quizprop.render import wording
from quizprop.render.html import Style, image_tag, to_html
from quizprop.render.markdown import appendix_markdown, letterhead_markdown
from quizprop.render.pictures import ImageFile, image_file
from quizprop.render.skeleton import once_per_skeleton

_FIGURE_MARK = re.compile("\ue000(.)")
_HIGHLIGHT = re.compile(r'<span class="\w+">([^<]*)</span>')
_BLOCK = re.compile(r"<(p|pre|ul|ol|table|blockquote|h\d)\b")
_STYLED = {
    "<table>": '<table border="1" cellpadding="5" style="border-collapse:collapse;margin-bottom:1em">',
    "<pre>": '<pre style="white-space:pre-wrap">',
}


def _math(latex: str, display: bool) -> str:
    latex = escape(" ".join(latex.split()), quote=False)
    if not display:
        return rf"\({latex}\)"
    return f'<span style="display:block;overflow-x:auto">$${latex}$$</span>'  # \[ would not wake Canvas's MathJax


def convert(markdown: str) -> str:
    """Convert Markdown to a platform's HTML. `html_of` does the same, faster."""
    html = _HIGHLIGHT.sub(r"\1", to_html(markdown, style=Style(math=_math, blank="⟦{}⟧".format)))
    for plain, styled in _STYLED.items():
        html = html.replace(plain, styled)
    return html.strip()


html_of = once_per_skeleton(convert)


class TextField:
    """One text field of a platform. It collects the figures that it shows, and no others."""

    def __init__(self, figures: Mapping[str, Figure], link: Callable[[ImageFile], str]) -> None:
        self.files: dict[str, ImageFile] = {}  # by name
        self._figures, self._link = figures, link

    def html(self, markdown: str) -> str:
        """Convert Markdown, with a link to each figure in it."""
        if FIGURE_SCHEME not in markdown:
            return html_of(markdown)
        names = list(self._figures)
        marked = FIGURE_LINK.sub(
            lambda image: (
                "\ue000" + chr(0xE100 + names.index(image["name"])) if image["name"] in names else image[0]
            ),
            markdown,
        )
        return _FIGURE_MARK.sub(lambda mark: self._image(names[ord(mark[1]) - 0xE100]), html_of(marked))

    def block(self, markdown: str) -> str:
        """Like `html`, but a lone paragraph keeps its `<p>`."""
        html = self.html(markdown)
        return f"<p>{html}</p>" if html and not _BLOCK.search(html) else html

    def _image(self, name: str) -> str:
        figure = self._figures[name]
        file = image_file(figure)
        self.files[file.name] = file
        return image_tag(figure, self._link(file), 'style="max-width:100%"')


def front_page(settings: Settings, field: TextField) -> str:
    """All that a paper has besides its questions, as HTML: logo, header, instructions and appendix."""
    blocks = [letterhead_markdown(settings), settings.instructions, appendix_markdown(settings)]
    return field.html("\n\n".join(filter(None, blocks)))


class Page(TextField):
    """A text field that holds a question or its solution."""

    def __init__(self, question: Question, link: Callable[[ImageFile], str]) -> None:
        super().__init__(question.figures, link)
        self._question = question

    def asking(self, variant: Variant, notes: list[str], show_points: bool = True) -> str:
        """The question, with ⟦b⟧ where the fields of part b go. `fill` puts them in."""
        in_listings = _in_listings(self._question)
        blocks = [
            f'<p style="color:#767676;font-size:small">{variant.tag}</p>',
            self.block(self._question.text),
        ]
        for form in variant.forms:
            blocks += self._part(form, form.part.letter in in_listings, show_points)
        if notes:
            blocks.append(f"<p><small>{escape(wording.paragraph(*notes), quote=False)}</small></p>")
        return "\n".join(filter(None, blocks))

    def solution(self, variant: Variant) -> str:
        """The keys, worked solution and common mistakes.

        An essay gets only its model answer, since the rest of its question may have other numbers for this student.
        """
        parts = [form.part for form in variant.forms]
        if variant.is_essay:
            model = parts[0].rule.shown(parts[0].answer)
            return self.block(model) + self.block(wording.listed_criteria(parts[0]))
        # Put together from short pieces, because those recur on other papers and are converted once.
        keys = " · ".join(f"<b>({part.letter})</b> {_answer(part, part.answer)}" for part in parts)
        mistakes = "".join(
            f"<li>({part.letter}) {_answer(part, mistake.answer)}: {self.html(mistake.explanation)}</li>"
            for part in parts
            for mistake in part.mistakes
            if not self._question.is_pool
        )
        heading = escape(gettext("Common mistakes"), quote=False)
        listed = f"<p><b>{heading}</b></p><ul>{mistakes}</ul>" if mistakes else ""
        return f"<p>{keys}</p>\n{self.block(self._question.whole_solution)}\n{listed}"

    def _part(self, form: Form, in_listing: bool, show_points: bool) -> Iterator[str]:
        part = form.part
        if part.prompt or not (in_listing and form.fields):
            points = wording.points(part.points) if show_points else ""
            yield self.block(wording.asking(part, form.instruction, points))
        if form.listed:
            items = (
                f"<li><b>{ascii_uppercase[i]}.</b> {self.html(x)}</li>" for i, x in enumerate(form.listed)
            )
            yield f'<ul style="list-style:none">{"".join(items)}</ul>'
        if form.fields and not in_listing:
            yield f'<div style="margin-bottom:1em">⟦{part.letter}⟧</div>'


def fill(html: str, question: Question, inputs: Mapping[str, str]) -> str:
    """Put each part's inputs into its first blank. Any other blank only shows its letter."""
    waiting, in_listings = dict(inputs), _in_listings(question)

    def filled(blank: re.Match[str]) -> str:
        label = f"<sup>({blank[1]})</sup>" if blank[1] in in_listings else ""
        return label + waiting.pop(blank[1]) if blank[1] in waiting else f"___({blank[1]})___"

    return BLANK.sub(filled, html)


def laid_out(form: Form, inputs: list[str]) -> str:
    """A part's inputs as a row or a grid, with its unit."""
    unit = escape(form.unit, quote=False)
    if len(inputs) == form.columns:
        return " ".join([*inputs, unit]).strip()
    rows = (inputs[start : start + form.columns] for start in range(0, len(inputs), form.columns))
    cells = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table cellpadding="2">{cells}</table>{unit}'


def in_page_order(question: Question, forms: list[Form]) -> list[Form]:
    """Sort forms as their inputs appear on the page: blanks in a listing need not follow the alphabet."""
    in_listings, letters = _in_listings(question), BLANK.findall(question.text)
    for form in forms:
        letters += BLANK.findall(form.part.prompt)
        if form.part.letter not in in_listings:
            letters.append(form.part.letter)
    return sorted(forms, key=lambda form: [*letters, form.part.letter].index(form.part.letter))


def typing_rules(variant: Variant) -> list[str]:
    """The sentences that tell a student how to type this variant's answers, as plain text."""
    rules = []
    if variant.is_essay:
        rules.append(gettext("Your teacher marks this answer."))
        if len(variant.question.parts) > 1 and variant.question.text:
            rules.append(gettext("Use the values that are given here."))
    if any(isinstance(field, NumberBox) and not isinstance(field.value, int) for field in variant.fields):
        rules.append(
            gettext(
                "Type each number with a decimal point, not as a fraction or a sum; 0.000025 may be typed as 2.5e-5."
            )
        )
        rules.append(gettext("Carry unrounded values from part to part."))
    if any(isinstance(field, TextBox) and field.is_code for field in variant.fields):
        rules.append(
            gettext(
                "Code is compared as text: write it in its shortest usual form, spaced as in the listing."
            )
        )
    return rules


def _answer(part: Part, text: str) -> str:
    return html_of(part.rule.shown(text))


def _in_listings(question: Question) -> set[str]:
    """The letters of the parts that have a blank in a listing."""
    return set(BLANK.findall(question.text + "".join(part.prompt for part in question.parts)))
