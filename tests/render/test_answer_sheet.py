"""The answer sheet and the key sheet, read back from their PDFs."""

import pypdfium2
import pytest

import quizprop
from quizprop import Array, Code, Integer, Written
from quizprop.jobs.exam import large_print
from quizprop.papers.key import Paper, Settings
from quizprop.render.pages import key_sheet_source, paper_source
from quizprop.render.pdf import compile_pdf
from tests.grading.course import arranged, paper, part, question

SETTINGS = Settings(title="Exam", answer_sheet=True)
TEMPLATES = """
parameters/dense keras/compile-fit backprop/symbolic normalization/batch-norm-forward foundations/milestones
data/broadcasting backprop/concepts losses/cross-entropy initialization/schemes training/steps-per-epoch
"""


def pages(pdf):
    return list(pypdfium2.PdfDocument(pdf))


def text(page):
    return " ".join(page.get_textpage().get_text_range().split())


def boxes(page):
    """Where everything that is not text stands, to half a point."""
    shapes = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_PATH])
    return {tuple(round(2 * edge) for edge in shape.get_bounds()) for shape in shapes}


def sheet_of(questions):
    return Paper(id="AAAA", questions=arranged([question("topic/name", parts) for parts in questions]))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    questions = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in TEMPLATES.split())
    head = 'title = "Exam"\nanswer_sheet = true\nshuffle = true\n'
    (root / "exam.toml").write_text(head + questions, encoding="utf-8")
    return quizprop.exam(root / "exam.toml", variants=2, root=root)


def test_each_paper_ends_with_one_sheet_on_a_leaf_of_its_own(made):
    assert len(made.key.papers[0].parts) >= 35
    for each in made.key.papers:
        texts = [text(page) for page in pages(made.folders.out / "papers" / f"{each.id}.pdf")]
        assert "Copy every final answer to the answer sheet" in texts[0]
        assert len(texts) % 2 and texts[-1].startswith("Answer sheet") and each.id in texts[-1]
        assert "not in the order of your paper" in texts[-1]
        assert all(part.label in texts[-1] for part in each.parts)
    printed = [text(page) for page in pages(made.folders.out / "print.pdf")]
    places = [number for number, words in enumerate(printed) if words.startswith("Answer sheet")]
    assert [(number % 2, printed[number + 1]) for number in places] == [(0, "")] * 2


def test_all_sheets_and_key_sheets_have_the_same_boxes(made):
    sheets = [pages(made.folders.out / "papers" / f"{each.id}.pdf")[-1] for each in made.key.papers]
    assert len(boxes(sheets[0])) > 60 and boxes(sheets[0]) == boxes(sheets[1])
    keys = pages(made.folders.keys / "key-sheets.pdf")
    assert len(keys) == 2 and len(list((made.folders.keys / "key-sheets").iterdir())) == 2
    for each, key in zip(made.key.papers, keys, strict=True):
        assert len(boxes(sheets[0]) - boxes(key)) <= 3  # the lines to write on
        assert all(part.answer in text(key) for part in each.parts if part.kind == "integer")
    assert not list(made.folders.out.rglob("*key*"))


def test_the_large_print_has_the_sheet_too(made):
    each = made.key.papers[0]
    texts = [text(page) for page in pages(large_print("exam", each.id, root=made.folders.root).files[0])]
    first = next(number for number, words in enumerate(texts) if words.startswith("Answer sheet"))
    assert first % 2 == 0 and all(part.label in " ".join(texts[first:]) for part in each.parts)


def test_there_is_no_sheet_unless_the_exam_asks():
    assert "sheet" not in " ".join(
        map(text, pages(compile_pdf(paper_source(paper(0), Settings(title="Exam")))))
    )


def test_the_students_sheet_is_the_same_whatever_the_keys():
    def printed(number, code, rubric):
        rules = Integer(number), Array([number, 1]), Code("x = ___", code), Written(code, rubric)
        one = sheet_of([[part(letter, "it", rule, 1) for letter, rule in zip("abcd", rules, strict=True)]])
        page = pages(compile_pdf(paper_source(one, SETTINGS)))[-1]
        return text(page), boxes(page)

    assert printed(1, "1", []) == printed(123_456_789_012, "f(x) + " * 20 + "1", ["One", "Two", "Three"])


def test_long_keys_are_whole_and_on_the_page():
    code, essay = "Dense(units, activation='relu') + " * 8 + "last", "Many words. " * 150 + "The end."
    rules = Code("x = ___", code), Written(essay), Integer(10**17), Array(list(range(1000, 1030)))
    one = sheet_of([[part(letter, "it", rule, 1) for letter, rule in zip("abcd", rules, strict=True)]])
    one.name = '#emph[x] "' + "Long " * 40
    (page,) = pages(compile_pdf(key_sheet_source(one, SETTINGS)))
    for key in (code, essay, "100,000,000,000,000,000", "1000", "1029", one.name):
        assert key.replace(" ", "") in text(page).replace(" ", "")
    assert text(page).count("see end") == 2
    assert max(thing.get_bounds()[2] for thing in page.get_objects()) < page.get_width() - 45


def test_a_long_exam_runs_on_with_the_same_breaks_on_both_sheets():
    one = sheet_of([[part(letter, "it", Integer(7), 1) for letter in "abcde"] for _ in range(20)])
    student = pages(compile_pdf(paper_source(one, SETTINGS)))[-2:]
    key = pages(compile_pdf(key_sheet_source(one, SETTINGS)))
    assert [boxes(page) for page in student] == [boxes(page) for page in key]
