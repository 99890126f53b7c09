import re

import pypdfium2
import pytest

from quizprop import QuizpropError
from quizprop.papers.assembly import numbered
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.questions.drawing import Recipe, draw
from quizprop.render.document import NORMAL_SIZE, document
from quizprop.render.height import parts_bound, stem_bound
from quizprop.render.html import to_html
from quizprop.render.markdown import paper_markdown
from quizprop.render.pages import paper_source, solutions_source
from quizprop.render.pdf import compile_pdf
from quizprop.render.question_block import MOST_ROOM, Style, question_source
from quizprop.render.typst_text import to_typst
from tests.bundled import TEMPLATES
from tests.course import PROSE, drawn, page_texts

SETTINGS = Settings(title="Test")


def typeset(markdown):
    return compile_pdf(document(SETTINGS, [to_typst(markdown)], footer=""))


def right_edge(pdf):
    """How far right any character reaches, as a share of the page's width."""
    pages = [(page.get_textpage(), page.get_width()) for page in pypdfium2.PdfDocument(pdf)]
    return max(
        text.get_rect(index)[2] / width for text, width in pages for index in range(text.count_rects())
    )


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\lceil 10{,}000/32 \rceil", "⌈10,000/32⌉"),
        (r"\text{fan\_in} + \mathrm{fan\_out}", "fan_in+fan_out"),
        (r"\begin{bmatrix} 1{,}000 & -2 \end{bmatrix}", "[1,000−2]"),
        (r"5\% + 6% \le 1", "5%+6%≤1"),
        (r'\text{"#panic()"} \# \$', '"#panic()"#$'),
        (r"\arg\max 3", "argmax3"),
    ],
)
def test_maths_prints_its_symbols(latex, shown):
    assert "".join(page_texts(typeset(f"${latex}$"))[0].split()).startswith(shown)


@pytest.mark.parametrize("latex", [r"\fraction{1}{2}", r"\frac{1}", r"x^{2", r"\left( x", "a & b"])
def test_broken_maths_is_an_error(latex):
    with pytest.raises(QuizpropError, match="Cannot typeset"):
        to_typst(f"${latex}$")


def test_a_grouped_number_stays_whole_under_a_power():
    assert "<mn>10,000</mn>" in to_html("$10{,}000^{2}$")


def test_text_stays_text():
    hostile = '#panic("x") ] @ref <label> <script>alert(1)</script> // [a](javascript:b)'
    assert hostile in page_texts(typeset(hostile))[0]
    html = to_html(hostile + r" $\text{<script>} \href{javascript:b}{x}$")
    assert "<script" not in html
    assert "href" not in html


@pytest.mark.parametrize(
    "wide",
    [
        "```python\nmodel.add(Dense(" + "activation='relu'," * 20 + "))\n```",
        "$$" + " + ".join(["123.456"] * 30) + "$$",
        "$" + " + ".join(["123.456"] * 30) + "$",
    ],
)
def test_nothing_runs_off_the_page(wide):
    assert right_edge(typeset(wide)) < 0.93  # the text ends at 0.914, and the boxes are loose


def test_nothing_in_the_bank_runs_off_the_page():
    questions = [draw(Recipe(template, seed)) for template in TEMPLATES for seed in ("wide", "wider")]
    paper = Paper(id="K7QX", questions=numbered(questions))
    assert (
        max(right_edge(compile_pdf(source(paper, SETTINGS))) for source in (paper_source, solutions_source))
        < 0.93
    )


def test_a_long_name_or_title_stays_on_the_page(tmp_path):
    paper = Paper(id="K7QX", name="N" * 120, student="9" * 60, questions=numbered([drawn(tmp_path)]))
    assert right_edge(compile_pdf(paper_source(paper, Settings(title="T" * 120)))) < 0.93


def test_a_question_is_torn_only_if_it_is_taller_than_a_page(tmp_path):
    def pages(*lengths):
        texts = [PROSE.replace("Take", "Start.\n\n" + "Line.\n\n" * lines + "End.") for lines in lengths]
        questions = numbered([drawn(tmp_path, text) for text in texts])
        found = page_texts(compile_pdf(paper_source(Paper(id="K7QX", questions=questions), SETTINGS)))
        return [(page.count("Start."), page.count("half of that")) for page in found]

    assert pages(10, 30, 10) == [(1, 1), (1, 1), (1, 1)]
    assert pages(60) == [(1, 0), (0, 1)]


def test_no_question_is_taller_than_its_bound():
    questions = [numbered([draw(Recipe(template, "height"))])[0] for template in TEMPLATES]
    style = Style.of(SETTINGS)
    pages = [
        f"#page(height: auto, margin: (x: 18mm, y: 0mm))[{question_source(1, q, style)}]" for q in questions
    ]
    pages = [
        re.sub(r"#starting-with\(\d+%, ", "#whole(", page) for page in pages
    ]  # they have no height to fit
    pdf = pypdfium2.PdfDocument(compile_pdf(document(SETTINGS, pages, footer="")))
    heights = [page.get_height() / NORMAL_SIZE for page in pdf][-len(questions) :]
    for question, height in zip(questions, heights, strict=True):
        assert height <= stem_bound(question) + parts_bound(question) + MOST_ROOM + 1, question.template


def test_markdown_keeps_its_maths_from_githubs_own_parser(tmp_path):
    question = drawn(tmp_path, PROSE.replace("Take", "$x_1 * y_2$, $z$ and\n$$\\operatorname{f}\\{1\\}$$\n"))
    markdown = paper_markdown(Paper(id="K7QX", questions=numbered([question])), SETTINGS)
    assert "$`x_1 * y_2`$, $z$ and\n```math\n\\mathrm{f}\\{1\\}\n```" in markdown
