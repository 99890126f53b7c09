"""How much paper the two layouts take, and what they do with the space that is left."""

import pypdfium2
import pytest

from quizprop.papers.assembly import numbered
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.questions.drawing import Recipe, draw
from quizprop.render.document import LARGE_SIZE
from quizprop.render.pages import paper_source
from quizprop.render.pdf import compile_pdf
from tests.bundled import TEMPLATES
from tests.course import drawn, page_texts

ROOMY, COMPACT = Settings(title="Test"), Settings(title="Test", layout="compact")
CHOICE = '+++\nabout = "A choice"\n+++\n{}\n\n## Parts\n{}\n## Solution\nSo it is.\n'


@pytest.fixture(scope="module")
def whole_bank():
    return Paper(id="K7QX", questions=numbered([draw(Recipe(template, "1")) for template in TEMPLATES]))


def printed(paper, settings, **options):
    return compile_pdf(paper_source(paper, settings, **options))


def choices(root, lines, parts):
    """A question that needs no room to work."""
    asked = "".join(f"- p{number}: Which?\n  - [x] This\n  - [ ] That\n" for number in range(parts))
    return drawn(root, CHOICE.format("Line.\n\n" * lines, asked), "")


def boxes_of_text(page):
    text = page.get_textpage()
    return [text.get_rect(index) for index in range(text.count_rects())]


def share_left_empty(page):
    """How much of the page lies between its last line and its footer."""
    return min(bottom for _, bottom, _, _ in boxes_of_text(page) if bottom > 50) / page.get_height()


def test_compact_takes_about_half_the_pages_and_loses_nothing(whole_bank):
    roomy, compact = (page_texts(printed(whole_bank, settings)) for settings in (ROOMY, COMPACT))
    assert len(compact) <= 0.56 * len(roomy)
    assert "Working" in "".join(roomy)
    assert "Working" not in "".join(compact)
    for label in ("Question", "(a)", "(b)", "(c)", "(d)", "(e)", "[1]"):
        assert "".join(compact).count(label) == "".join(roomy).count(label)


@pytest.mark.parametrize("answer_sheet", [False, True])
def test_nothing_compact_runs_off_the_page(whole_bank, answer_sheet):
    paper = Paper(id="K7QX", questions=whole_bank.questions[::3]) if answer_sheet else whole_bank
    settings = Settings(title="Test", layout="compact", answer_sheet=answer_sheet)
    for page in pypdfium2.PdfDocument(printed(paper, settings)):
        assert all(
            right < 0.96 * page.get_width() and bottom > 15 for _, bottom, right, _ in boxes_of_text(page)
        )


def test_no_page_of_the_bank_is_half_empty_except_as_room_to_work(whole_bank):
    pdf = printed(whole_bank, ROOMY)
    for page, text in zip(pypdfium2.PdfDocument(pdf), page_texts(pdf), strict=True):
        assert share_left_empty(page) < 0.5 or "working" in text.casefold(), text[:100]


def test_a_tall_question_breaks_rather_than_leave_half_a_page_empty(tmp_path):
    questions = [choices(tmp_path, 1, 2), choices(tmp_path, 6, 12)]
    pdf = pypdfium2.PdfDocument(printed(Paper(id="K7QX", questions=numbered(questions)), ROOMY))
    assert len(pdf) == 2
    assert share_left_empty(pdf[0]) < 0.2


def test_pages_without_questions_say_what_they_are_for(tmp_path):
    paper = Paper(id="K7QX", questions=numbered([choices(tmp_path, 1, 2)]))
    first, back, sheet = page_texts(printed(paper, Settings(title="Test", answer_sheet=True)))
    assert "No more questions" in first
    assert "This space is for working" in back
    assert "for working" not in sheet


def test_large_print_keeps_its_room_to_work(tmp_path):
    paper = Paper(id="K7QX", questions=numbered([drawn(tmp_path)]))
    assert printed(paper, COMPACT, size=LARGE_SIZE) == printed(paper, ROOMY, size=LARGE_SIZE)
