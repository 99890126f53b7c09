"""An exam keeps away from what earlier ones asked and from what is not taught, and then never moves."""

import shutil
from pathlib import Path

import pytest

from quizprop import QuizpropError, exam, quiz
from quizprop.course.course import Course
from quizprop.papers import variety
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import draw
from quizprop.web.practice.bank import PracticeBank
from tests.course import CODE, PROSE, run, snapshot, write_template

FEW = CODE.replace("integer(11, 99), b=q.draw.integer(3, 99)", "integer(11, 22), b=3")  # 12 answers
PRODUCT, FACTS = 'template = "own/product"', 'template = "own/facts"\npin = { written = false }'


def pool(size, below=lambda number: ""):
    sides = (
        f"## {kind}\n" + "".join(f"- This is {kind} number {n}.\n  - Why.\n{below(n)}" for n in range(size))
        for kind in ("True", "False")
    )
    return '+++\nabout = "Facts"\npractice = true\n+++\n' + "".join(sides)


def make(name, *entries, top="", root=".", **options):
    path = Path(root, f"{name}.toml")
    if entries:
        path.write_text(top + "".join(f"\n[[questions]]\n{entry}" for entry in entries), encoding="utf-8")
    return exam(path, formats="md", root=root, **options)


def answers(made):
    return [paper.parts[0].answer for paper in made.key.papers]


def statements(made):
    return {option for paper in made.key.papers for part in paper.parts for option in part.options}


def templates(made):
    return [question.template for question in made.key.papers[0].by_slot]


def teach(*names):
    Path("course.toml").write_text(f"taught = {list(names)}")


@pytest.fixture
def last_year(course):
    """The answers of an exam in the folder `2026`."""
    write_template(course, code=FEW)
    write_template(course / "2026", code=FEW)
    return answers(make("midterm", PRODUCT, root="2026", variants=6))


def test_answers_of_the_course_are_not_used_again(course):
    write_template(course, code=FEW)
    first, second = make("midterm", PRODUCT, variants=6), make("final", PRODUCT, variants=6)
    assert len({*answers(first), *answers(second)}) == 12 and not second.notes


def test_once_they_run_out_neighbours_still_differ(course):
    write_template(course, code=FEW)
    first, second = make("midterm", PRODUCT, variants=8), make("final", PRODUCT, variants=10)
    assert len(set(answers(second))) == 10 and len({*answers(first), *answers(second)}) == 12
    assert second.notes == [
        "Question 1 (own/product) has run out of new answers: it repeats an earlier assessment on 6 papers."
    ]


def test_an_empty_list_avoids_nothing(course):
    write_template(course, code=FEW)
    make("midterm", PRODUCT, variants=12)
    assert not make("final", PRODUCT, top="avoid = []", variants=3).notes


@pytest.mark.parametrize(
    "name",
    [
        *["['2026']", "'2026/'", "['2026/Midterm']", "['2026/midterm.toml']", "['2026/answer_keys']"],
        *[r"['2026\answer_keys\midterm']", "['2026/answer_keys/midterm/key.json', '2026']"],
    ],
)
def test_another_course_or_its_exam_is_named_by_any_of_its_paths(last_year, name):
    assert len({*last_year, *answers(make("midterm", PRODUCT, top=f"avoid = {name}", variants=6))}) == 12


def test_naming_last_year_still_avoids_this_year(last_year):
    quiz_answers = answers(quiz("parameters/dense", formats="md"))
    first = answers(make("midterm", PRODUCT, top="avoid = ['2026']", variants=3))
    second = answers(make("final", PRODUCT, top="avoid = ['2026', 'quiz']", variants=3))
    assert len({*last_year, *first, *second, *quiz_answers}) == 13


@pytest.mark.parametrize("name", ["midtrem", "2025", "", "templates"])
def test_a_name_without_papers_is_refused_with_its_line(course, name):
    write_template(course)
    make("midterm", PRODUCT, variants=1)
    with pytest.raises(QuizpropError, match=rf"final.toml, line 2: .*'{name}'"):
        make("final", PRODUCT, top=f"title = 'Final'\navoid = ['{name}']", variants=1)


def test_a_damaged_key_stops_the_exam_only_if_it_is_named(course):
    write_template(course)
    make("midterm", PRODUCT, variants=1)
    Path("answer_keys/midterm/key.json").write_text("{")
    with pytest.raises(QuizpropError, match=r"line 1: .*key.json is damaged"):
        make("final", PRODUCT, top="avoid = ['midterm']", variants=1)
    assert "cannot be read" in make("final", PRODUCT, variants=1).notes[0]


def test_statements_are_not_used_again_even_from_a_renamed_pool(course):
    write_template(course, pool(24), "", "own/facts")
    first = make("midterm", FACTS, variants=2)
    write_template(course, pool(24), "", "own/more")
    second = make("final", FACTS.replace("facts", "more"), variants=10)
    assert statements(first).isdisjoint(statements(second)) and not second.notes


def test_a_pool_that_has_run_out_says_so_and_asks_its_new_statements_first(course):
    write_template(course, pool(6), "", "own/facts")
    assert len(statements(make("midterm", FACTS, variants=40))) == 12
    write_template(course, pool(7), "", "own/facts")
    made = make("final", FACTS, variants=3)
    for paper in made.key.papers:
        assert sum("number 6" in option for part in paper.parts for option in part.options) == 2
    assert "(own/facts) has run out of new statements" in made.notes[0]


def test_a_pool_with_few_new_statements_asks_one_part_and_says_so(course):
    write_template(course, pool(6), "", "own/facts")
    first = make("midterm", FACTS, variants=40)
    write_template(course, pool(9), "", "own/facts")
    made = make("final", FACTS, variants=3)
    assert statements(first).isdisjoint(statements(made))
    assert "(own/facts) has statements for only one part" in made.notes[0]


@pytest.mark.parametrize(
    ("need", "is_asked"),
    [
        *[("optimizers", True), ("Optimizers/Descent", True), ("losses/entropy", True)],
        *[("optimizers/adam", False), ("losses, keras", False)],
    ],
)
def test_a_statement_waits_until_what_it_needs_is_taught(course, need, is_asked):
    write_template(course, pool(7, lambda n: f"  - Needs: {need}\n" if n == 0 else ""), "", "own/facts")
    teach("own", "optimizers/descent", "losses")
    practice = PracticeBank(Bank(Course()))
    seeds = list(map(str, range(12)))
    for shown in (
        statements(make("final", FACTS, variants=12)),
        [statements(quiz("own/facts", seed=seed, formats="md")) for seed in seeds],
        [practice.question("own/facts", seed) for seed in seeds],
        [run("show", "own/facts", "--seed", seed).stdout for seed in seeds],
    ):
        assert ("number 0" in str(shown)) == is_asked
        assert "Needs" not in str(shown)


def test_a_pool_with_nothing_taught_is_refused(course):
    write_template(course, pool(3, lambda n: "  - needs: keras\n"), "", "own/facts")
    teach("own")
    with pytest.raises(QuizpropError, match=r"facts.md, line 5: too few statements are left"):
        make("final", 'template = "own/facts"', variants=1)


def test_picks_take_what_has_not_been_set_and_say_when_nothing_is_left(course):
    entry = 'topic = "optimizers"\ncount = 3'
    first, second, third = (make(name, entry, variants=1) for name in ("first", "second", "third"))
    assert len({*templates(first), *templates(second), *templates(third)[:1]}) == 7 and not second.notes
    assert "third.toml, line 2: no template is left" in third.notes[0]


def test_picks_take_topics_in_turn_from_the_latest_taught(course):
    teach("optimizers", "attention", "data", "losses")
    made = make("final", "level = [1, 2]\ncount = 2", "level = 2", variants=1)
    assert [id.partition("/")[0] for id in templates(made)] == ["losses", "data", "attention"]


def test_a_redraw_gives_another_pick_even_if_one_is_preferred(course):
    teach("optimizers", "data")
    picks = [templates(make("final", f"level = 2\nredraw = {n}", draft=True))[0] for n in range(4)]
    assert len(set(picks)) == 4


def test_the_exam_has_its_drafts_picks_though_a_quiz_came_between(course):
    drafted = templates(make("final", 'topic = "optimizers"\ncount = 2', draft=True))
    quiz(drafted, formats="md")
    assert templates(make("final", variants=1)) == drafted
    Path("final.toml").write_text("title = 'Mended'\n" + Path("final.toml").read_text())
    assert templates(make("final", replace=True)) == drafted


def test_nothing_that_happens_later_moves_an_exam(last_year, course, tmp_path_factory):
    facts = pool(16, lambda n: "  - needs: keras\n" if n % 4 == 0 else "")
    write_template(course, facts, "", "own/facts")
    teach("own", "optimizers")
    make("midterm", FACTS, variants=1)
    make("final", PRODUCT, FACTS, "level = 2", top="avoid = ['2026']", variants=2)
    undisturbed = shutil.copytree(course, tmp_path_factory.mktemp("copy") / "course")

    Path("2026").rename("archive")
    shutil.rmtree("answer_keys/midterm")
    teach("own", "optimizers", "keras")
    make("resit", PRODUCT, FACTS, 'topic = "optimizers"\ncount = 7', variants=4)
    before = snapshot(course)
    assert not make("final").notes and snapshot(course) == before
    for root in (course, undisturbed):
        write_template(root, PROSE.replace("You added them.", "That is their sum."), FEW)
        assert "changed on 2 papers" in make("final", root=root, variants=4).notes[0]
        make("final", root=root, make_up=1, variants=2)
    for name in ("final", "final-makeup"):
        key = f"answer_keys/{name}/key.json"
        assert (course / key).read_bytes() == (undisturbed / key).read_bytes()
    assert len({*last_year, *answers(make("final")), *answers(make("final", make_up=1))}) == 12


def test_the_file_may_follow_a_folder_that_has_moved(last_year):
    made = make("final", PRODUCT, top="avoid = ['2026']", variants=2)
    Path("2026").rename("archive")
    assert answers(make("final", PRODUCT, top="avoid = ['archive']")) == answers(made)
    shutil.rmtree("archive")
    assert answers(make("final")) == answers(made)


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("", "avoid = ['2026']"),
        ("avoid = ['2026']", ""),
        ("", "avoid = []"),
        ("avoid = '2026'", "avoid = ['2026', 'quiz']"),
    ],
)
def test_any_other_edit_of_avoid_is_noticed(last_year, was, now):
    quiz("parameters/dense", formats="md")
    made = make("final", PRODUCT, top=was, variants=2)
    for make_up in (0, 1):
        with pytest.raises(QuizpropError, match="'avoid' is not what it was"):
            make("final", PRODUCT, top=now, make_up=make_up, variants=2)
    assert make("final", replace=True).key.papers[0].id != made.key.papers[0].id


@pytest.mark.parametrize("was_set", [False, True])
def test_a_question_with_every_number_pinned_has_not_run_out(course, monkeypatch, was_set):
    write_template(course)
    pinned = PRODUCT + "\npin = { a = 12, b = 7 }"
    make("midterm", pinned if was_set else PRODUCT + "\npin = { a = 13 }", variants=2)
    redraws = []
    monkeypatch.setattr(variety, "draw", lambda *arguments: redraws.append(1) or draw(*arguments))
    made = make("final", pinned, variants=200, cores=1)
    assert set(answers(made)) == {"84"} and len(redraws) <= 30
    same = "Question 1 (own/product) hardly varies: it repeats an earlier assessment on 200 papers."
    shared = "Question 1 (own/product) with those pins has the same answer on every paper in (a), (b)."
    assert made.notes == ([same, shared] if was_set else [shared])
