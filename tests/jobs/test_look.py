"""A course's logo, header and names for topics, an exam's appendix, and what printed papers keep of them."""

from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from quizprop import QuizpropError, exam, quiz
from tests.course import page_texts, run, snapshot, write_template

QUESTION = '\n[[questions]]\ntemplate = "own/product"\n'
OWN_LOOK = 'logo = "logo.png"\ninstructions = "rules.md"\nappendix = "formulas.md"'


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def logo(colour):
    Image.new("RGB", (60, 60), colour).save("logo.png")


@pytest.fixture(autouse=True)
def files(course):
    write_template(course)
    logo("red")
    write("rules.md", "\ufeff**No phones.**\r\n")
    write("formulas.md", "# Formula sheet\n\nThe mean is $\\frac{a + b}{2}$.\n")


def make(top="", **options):
    write("test.toml", top + QUESTION)
    return exam("test.toml", **{"variants": 1} | options)


def first_paper(made):
    return made.folders.out / "papers" / f"{made.key.papers[0].id}.pdf"


def printed(made):
    return " ".join(" ".join(page_texts(first_paper(made))).split())


def pictures_on_first_page(path):
    page = pypdfium2.PdfDocument(path.read_bytes())[0]
    return sum(isinstance(one, pypdfium2.PdfImage) for one in page.get_objects())


def test_the_course_gives_papers_and_worksheets_their_head():
    write(
        "course.toml", 'logo = "logo.png"\nheader = "Faculty #1\\n*of* X"\n[topics]\nOwn = "Sums & products"'
    )
    for path in quiz("own/product").folders.out / "worksheet.pdf", first_paper(make()):
        text = " ".join(page_texts(path)[0].split())
        assert "Faculty #1 *of* X" in text
        assert "Question 1 Sums & products" in text
        assert pictures_on_first_page(path) == 1


def test_the_exam_file_wins_and_can_leave_things_out():
    write("course.toml", 'logo = "logo.png"\nheader = "Faculty"')
    made = make('logo = ""\nheader = "Department"\nshow_topics = false')
    assert "Department" in printed(made)
    assert "Faculty" not in printed(made)
    assert "Own" not in printed(made)
    assert pictures_on_first_page(first_paper(made)) == 0


@pytest.mark.parametrize("layout", ["roomy", "Compact"])
def test_the_appendix_stands_between_the_questions_and_the_answer_sheet(layout):
    made = make(f'{OWN_LOOK}\nanswer_sheet = true\nlayout = "{layout}"')
    places = [
        printed(made).index(text)
        for text in ("No phones.", "Question 1", "Appendix Formula sheet", "The mean")
    ]
    assert places == sorted(places)
    assert "Answer sheet" in page_texts(first_paper(made))[-1]


def test_instructions_that_only_mention_a_file_are_text():
    assert "Bring your notes.md" in printed(make('instructions = "Bring your notes.md"'))


def test_reprints_late_students_and_make_ups_outlive_the_files(course):
    made = make(OWN_LOOK)
    before = snapshot(course)
    for name in "logo.png", "rules.md", "formulas.md":
        Path(name).unlink()
    assert len(make(OWN_LOOK).notes) == 3
    assert snapshot(course) == before
    for later in make(OWN_LOOK, variants=2), make(OWN_LOOK, make_up=1):
        assert later.key.settings == made.key.settings
        assert "The mean" in printed(later)
    run("exam", "test.toml", "--large-print", made.key.papers[0].id)
    assert pictures_on_first_page(next(course.glob("out/test/large-print/*.pdf"))) == 1


def test_printed_papers_keep_their_look_when_the_course_gets_another(course):
    make()
    before = snapshot(course)
    write("course.toml", 'logo = "logo.png"\nheader = "Faculty"\n[topics]\nown = "Sums"')
    assert "'header' in course.toml has changed" in " ".join(make().notes)
    assert snapshot(course) == before
    assert "Faculty" in printed(make(replace=True))


@pytest.mark.parametrize(
    ("edit", "top", "cause"),
    [
        (lambda: logo("blue"), OWN_LOOK, "a file of 'logo'"),
        (lambda: write("formulas.md", "More."), OWN_LOOK, "a file of 'appendix'"),
        (lambda: write("rules.md", "Phones."), OWN_LOOK, "a file of 'instructions'"),
        (None, OWN_LOOK.replace('logo = "logo.png"', ""), "'logo' is not what it was .'logo.png'"),
        (
            None,
            OWN_LOOK.replace('appendix = "formulas.md"', ""),
            "'appendix' is not what it was .'formulas.md'",
        ),
        (None, OWN_LOOK + '\nheader = "Faculty"', "'header'"),
        (None, OWN_LOOK + '\nlayout = "compact"', "'layout'"),
        (None, OWN_LOOK + "\nshow_topics = false", "'show_topics'"),
    ],
)
def test_an_edit_after_printing_is_refused(course, edit, top, cause):
    make(OWN_LOOK, formats="md")
    before = snapshot(course)
    if edit:
        edit()
    with pytest.raises(QuizpropError, match=f"would change the printed papers: {cause}"):
        make(top, formats="md")
    assert snapshot(course) == before


@pytest.mark.parametrize(
    ("top", "message"),
    [
        (
            '\nappendix = "formula.md"',
            "test.toml, line 2: the file 'formula.md' does not exist.\n.*formulas.md",
        ),
        ('appendix = "formulas.pdf"', "line 1: 'formulas.pdf' is not a Markdown file"),
        ('appendix = "../notes.md"', "outside the course folder"),
        ('logo = "crest.png"', "test.toml, line 1: the picture 'crest.png' does not exist"),
        ('layout = "compakt"', "line 1: 'compakt' is not a layout.\nDid you mean 'compact'"),
        ('appendix = "broken.md"', "broken.md, line 4: Cannot typeset"),
    ],
)
def test_a_fault_is_named_with_its_place(top, message):
    write("broken.md", "\nFine.\n\n$\\fraction{1}{2}$")
    with pytest.raises(QuizpropError, match=message):
        make(top)


def test_a_name_for_no_topic_is_refused():
    write("course.toml", '\n[topics]\nbackprob = "Backpropagation"')
    with pytest.raises(
        QuizpropError, match=r"course.toml, line 3: There is no topic 'backprob'.\n.*'backprop'"
    ):
        make()


def test_the_command_counts_the_sheets_of_the_print_file():
    write("test.toml", "answer_sheet = true" + QUESTION)
    assert "3 pages a paper · 6 sheets in all" in run("exam", "test.toml", "--variants", 3).stdout
    assert len(page_texts(Path("out/test/print.pdf"))) == 12


@pytest.mark.parametrize("key", ["appendix", "instructions"])
def test_a_picture_given_as_markdown_is_refused_whatever_its_name(key):
    Path("logo.png").rename("Formula Sheet.PNG")
    with pytest.raises(QuizpropError, match="is not a Markdown file"):
        make(f'{key} = "Formula Sheet.PNG"')


def test_a_setting_below_the_topics_is_to_be_moved():
    write("course.toml", '[topics]\nown = "Ours"\nlogo = "logo.png"')
    with pytest.raises(QuizpropError, match=r"line 3: 'logo' cannot stand here.\nMove it above"):
        make()


def test_a_misspelt_folder_gets_a_suggestion():
    Path("My Pictures").mkdir()
    with pytest.raises(QuizpropError, match="Did you mean 'My Pictures'"):
        make('logo = "My Picture/logo.png"')
