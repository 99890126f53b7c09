"""Saved papers keep their print whatever happens to templates, and new papers match them."""

import shutil
from pathlib import Path

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from quizprop import QuizpropError, exam
from quizprop.course.folders import Folders
from quizprop.papers.key import encode_key, load_key
from quizprop.papers.printed import structure
from tests.course import CODE, PROSE, snapshot, write_template

EXAM = '[[questions]]\ntemplate = "own/product"\npoints = 5\n\n[[questions]]\ntopic = "picked"\nlevel = 2\n'
THIRD_PART = PROSE.replace("- half:", "- double: What is twice that?\n- half:")

SAME_PARTS = {
    "reworded": {"prose": PROSE.replace("Take", "Let")},
    "other numbers": {"code": CODE.replace("11, 99", "101, 999")},
    "other rounding": {"code": CODE.replace("decimals=1", "decimals=2")},
}
UNUSABLE = {
    "another part": {"prose": THIRD_PART, "code": CODE + '    q.integer("double", "2 * product")\n'},
    "another kind": {
        "code": CODE.replace('q.integer("product", "a * b"', 'q.number("product", "a * b", decimals=1')
    },
    "syntax error": {"code": "def build(q:\n"},
    "failing import": {"code": "import nothing_of_this_name\n"},
    "no front matter": {"prose": "Take two numbers.\n"},
    "unknown name": {"prose": PROSE.replace("<< a >>", "<< c >>")},
}


@pytest.fixture(autouse=True)
def midterm(course):
    write_template(course)
    write_template(course, id="picked/first")
    Path("midterm.toml").write_text(EXAM, encoding="utf-8")


def make(variants, formats="md", **options):
    return exam("midterm.toml", variants=variants, formats=formats, **options)


def said(made, *words):
    return any(all(word in note for word in words) for note in made.notes)


def papers_and_solutions(course):
    return {
        path: data for path, data in snapshot(course).items() if "papers/" in path or "solutions/" in path
    }


@pytest.mark.parametrize("change", SAME_PARTS)
def test_a_new_paper_takes_todays_draw_if_its_parts_match(course, change):
    saved, printed = make(2).key.papers, papers_and_solutions(course)
    write_template(course, **SAME_PARTS[change])
    shutil.rmtree("out")
    made = make(3)
    assert made.key.papers[:2] == saved
    assert papers_and_solutions(course).items() > printed.items()
    assert made.key.papers[2].questions[0].given not in [paper.questions[0].given for paper in saved]
    assert said(made, "today's draw", "own/product")
    assert make(3).key == made.key


@pytest.mark.parametrize("change", [*UNUSABLE, "deleted"])
@pytest.mark.parametrize("slot", [0, 1])
def test_otherwise_it_takes_a_saved_papers_question(course, change, slot):
    saved = make(2).key.papers
    id = saved[0].questions[slot].template
    if change == "deleted":
        shutil.rmtree(course / "templates" / id.partition("/")[0])
    else:
        write_template(course, id=id, **UNUSABLE[change])
    made = make(4)
    first, second, third, fourth = made.key.papers
    assert [first, second] == saved
    assert (third.questions[slot], fourth.questions[slot]) == (first.questions[slot], second.questions[slot])
    assert third.questions[1 - slot].given != first.questions[1 - slot].given
    assert said(made, id, f"{third.id} has that of {first.id}, {fourth.id} has that of {second.id}")
    assert not said(made, "today's draw")

    make_up = make(1, make_up=1)
    assert list(map(structure, make_up.key.papers[0].questions)) == list(map(structure, first.questions))
    assert said(make_up, id, "repeats a saved paper's")


@pytest.mark.parametrize("place", ["Take", "\\times"])
def test_a_template_that_cannot_be_typeset_any_more_counts_as_broken(course, place):
    saved = make(1, "pdf").key.papers
    write_template(course, PROSE.replace(place, f"{place} \U0010fffd"))
    made = make(2, "pdf")
    assert [paper.questions[0] for paper in made.key.papers] == [saved[0].questions[0]] * 2
    assert said(made, "own/product cannot be used today", "U+10FFFD")


def test_a_pick_stays_when_its_template_changes_level(course):
    saved = make(1).key.papers
    write_template(course, PROSE.replace("about =", "level = 3\nabout ="), id="picked/first")
    write_template(course, id="picked/second")
    for _ in range(2):
        papers = make(2).key.papers
        assert papers[:1] == saved
        assert papers[1].questions[1].template == "picked/first"


def test_a_pin_that_the_template_can_no_longer_draw_stops_nothing(course):
    Path("midterm.toml").write_text(EXAM.replace("points = 5", "pin = { a = 12 }"), encoding="utf-8")
    make(1)
    write_template(course, code=CODE.replace("11, 99", "21, 99"))
    assert [paper.questions[0].given["a"] for paper in make(2).key.papers] == [12, 12]


def test_a_correction_reaches_borrowed_questions_too(course):
    make(2)
    write_template(course, **UNUSABLE["syntax error"])
    make(3)
    make(1, make_up=1)
    write_template(course, code=CODE.replace("product / 2", "product / 4"))
    assert said(make(3), "part (b) of own/product changed on 3 papers")
    for paper in (*load_key(Folders("midterm")).papers, *load_key(Folders("midterm-makeup")).papers):
        product, quarter = paper.questions[0].parts
        assert quarter.rule.value == product.rule.value / 4


@pytest.mark.parametrize("old", ["You added them.", "## Solution"])
def test_a_corrected_solution_or_mistake_reaches_the_make_up(course, old):
    make(1)
    make(1, make_up=1)
    write_template(course, PROSE.replace(old, f"{old}\n  Multiply."))
    assert said(make(1), "The solution or marking of own/product changed")
    assert all(b"Multiply." in Folders(name).key_file.read_bytes() for name in ("midterm", "midterm-makeup"))


@pytest.mark.parametrize(
    ("top", "prose"), [("", PROSE.replace("half of", "a quarter of")), ("multiple_choice = true\n", PROSE)]
)
def test_another_answer_to_another_print_is_not_taken_for_a_correction(course, top, prose):
    Path("midterm.toml").write_text(top + EXAM, encoding="utf-8")
    saved = make(2).key
    write_template(course, prose, CODE.replace("product / 2", "product / 4"))
    made = make(2)
    assert made.key == saved
    assert said(made, "another answer to part (b) on 2 papers", "NOT changed")


def test_names_for_entries_are_print_too_but_hold_up_no_correction(course):
    code = CODE.replace('q.number("half", "product / 2", decimals=1)', 'q.array("half", "[a, product]")')
    write_template(course, code=code)
    make(1)
    write_template(course, code=code.replace('"[a, product]"', '"[b, product]", names=["x", "y"]'))
    old, new = (paper.questions[0] for paper in make(2).key.papers)
    assert (old.parts[1].rule.names, new.parts[1].rule.names) == ((), ("x", "y"))
    assert old.parts[1].rule.value[0] == old.given["b"]


@pytest.mark.parametrize("stream", ["draw", "form"])
@pytest.mark.parametrize("papers", [1, 2])
def test_chance_does_not_blame_the_exam_file_of_a_key_without_terms(course, stream, papers):
    code = CODE.replace("q.draw.integer(3, 99)", "3").replace("q.draw", f"q.{stream}")
    write_template(course, code=code.replace("11, 99", "11, 13"))
    saved = make(papers).key
    Folders("midterm").key_file.write_bytes(encode_key(replace(saved, terms=UNSET)))
    write_template(course, code=code.replace("integer(11, 99)", "choice([12, 13, 11])"))
    assert make(papers + 1).key.papers[:papers] == saved.papers


def test_replace_prints_the_new_wording(course):
    old = make(2).key
    write_template(course, **SAME_PARTS["reworded"])
    assert [paper.questions[0].text[:3] for paper in make(2, replace=True).key.papers] == ["Let", "Let"]
    assert load_key(Folders("midterm-old-1")) == old


@pytest.mark.parametrize("change", [SAME_PARTS["reworded"], UNUSABLE["syntax error"]])
@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("points = 6", "the points of question 1 .* were 5"),
        ("", "the points of question 1 .* were 5"),
        ("points = 5\nredraw = 1", "'redraw' of question 1"),
        ("points = 5\npin = { a = 12 }", "'pin' of question 1"),
        ("points = 5\nmultiple_choice = true", "'multiple_choice' of question 1"),
        ("points = 5\ncount = 2", "they had 2 questions and would have 3"),
    ],
)
def test_a_changed_template_does_not_hide_an_edit_of_the_exam_file(course, change, new, cause):
    make(2)
    before = snapshot(course)
    write_template(course, **change)
    Path("midterm.toml").write_text(EXAM.replace("points = 5", new), encoding="utf-8")
    with pytest.raises(QuizpropError, match=cause):
        make(3)
    assert snapshot(course) == before


def test_a_make_up_may_be_redrawn_but_not_worth_other_points():
    make(1)
    for points in ("points = 6", ""):
        Path("midterm.toml").write_text(EXAM.replace("points = 5", points), encoding="utf-8")
        with pytest.raises(QuizpropError, match=r"make-up differ from the exam: the points of question 1"):
            make(1, make_up=1)
    Path("midterm.toml").write_text(EXAM.replace("points = 5", "points = 5\nredraw = 1"), encoding="utf-8")
    assert make(1, make_up=1).notes == []
