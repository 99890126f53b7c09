"""No question answers another on the same paper, unless the teacher asks for both and is told."""

import re
from itertools import combinations
from pathlib import Path

import pytest

from quizprop import QuizpropError, exam, quiz
from quizprop.papers.giveaways import Giveaways
from quizprop.questions.bank import Bank
from tests.course import PROSE, run, write_template
from tests.jobs.test_avoid import FACTS, PRODUCT, make, pool, statements, templates

HEAD = '+++\nabout = "Ours"\npractice = true\n+++\n'
BLANK = 'def build(q):\n    q.listing("model.⟦call:save_weights⟧(path)")\n'
ASKERS = {
    "`model.save_weights('a.h5')`": (HEAD + "Store the numbers.\n\n<< listing >>\n", BLANK),
    "We know that the loss stops falling early.": (
        HEAD + "## Parts\n- why: What happens?\n  - [x] The loss stops falling\n  - [ ] It rises\n",
        "",
    ),
    "It has $13{,}002$ parameters.": (
        HEAD + "## Parts\n- count: How many?\n",
        'def build(q):\n    q.integer("count", 13002)\n',
    ),
}


def named(*ids):
    return [f'template = "{id}"' for id in ids]


def clashing(ids):
    giveaways = Giveaways(Bank(), "")
    return [pair for pair in combinations(ids, 2) if pair[1] in giveaways.listed_with(pair[0])]


def write_giver(course, text):
    write_template(course, f"{HEAD}{text}\n\n## Parts\n- why: Why?\n  - Because.\n", "", "told/giver")


@pytest.mark.parametrize("options", [{"draft": True}, {"variants": 1}])
def test_naming_both_is_pointed_out(course, options):
    ids = "keras/prepare", "keras/full-script", "backprop/shapes", "backprop/numpy-blanks"
    notes = make("final", *named(*ids), top="shuffle = true", **options).notes
    assert re.fullmatch(
        r"Question 1 \(keras/prepare\) can give away question 2 \(keras/full-script\) "
        r"by printing '___ = keras\.datasets\.\w+\.load_data\(\)'\.",
        notes[0],
    )
    assert notes[2].startswith(
        "Question 4 (backprop/numpy-blanks) can give away question 3 (backprop/shapes)"
    )


@pytest.mark.parametrize(("form", "count"), [("code", 1), ("diagram", 0)])
def test_a_pair_that_depends_on_the_form_is_pointed_out_only_where_it_shows(course, form, count):
    dense = f'template = "parameters/dense"\npin = {{ shown_as = "{form}" }}'
    assert len(make("final", dense, *named("keras/build"), variants=2).notes) == count


@pytest.mark.parametrize("framework", ["keras", "pytorch"])
def test_the_example_exam_has_no_pair_but_the_one_that_it_pins_apart(tmp_path_factory, framework):
    root = tmp_path_factory.mktemp("new")
    run("init", root, "--framework", framework)
    made = exam(root / "midterm.toml", draft=True, formats="md", root=root)
    assert set(clashing(templates(made))) <= {("parameters/dense", "keras/build")}
    assert not made.notes


@pytest.mark.parametrize("seed", range(4))
def test_picks_avoid_pairs_among_themselves_and_with_a_later_named_question(course, seed):
    Path("answer_keys/final").mkdir(parents=True)
    Path("answer_keys/final/draft-seed.txt").write_text(str(seed))
    entries = 'topic = "keras"\ncount = 5', 'topic = "losses"\ncount = 3', *named("backprop/numpy-blanks")
    ids = templates(make("final", *entries, draft=True))
    assert len(set(ids)) == 9 and not clashing(ids)


@pytest.mark.parametrize("names", [[], ["keras"], ["backprop", "losses"], ["keras", "keras/full-script"]])
def test_a_quiz_avoids_them_too(course, names):
    for seed in range(3):
        ids = templates(quiz(names, seed=seed, formats="md"))
        assert len(set(ids)) == len(ids) > 1 and not clashing(ids)
        assert {name for name in names if "/" in name} <= set(ids)


@pytest.mark.parametrize("text", ASKERS)
def test_the_teachers_own_pairs_are_found_in_print(course, text):
    write_template(course, *ASKERS[text], "own/asker")
    write_template(course, PROSE.replace("about", "practice = true\nabout"))
    write_giver(course, text)
    [note] = make("both", *named("own/asker", "told/giver"), variants=2).notes
    assert note.startswith("Question 2 (told/giver) can give away question 1 (own/asker) by printing")
    for seed in range(4):
        entries = f'topic = "own"\nredraw = {seed}', *named("told/giver")
        assert templates(make("picked", *entries, top="avoid = []", draft=True))[0] == "own/product"
        assert "own/asker" not in templates(quiz(["own", "told"], seed=seed, formats="md"))


def test_the_teacher_can_list_a_pair(course):
    write_template(course)
    Path("templates/giveaways.toml").write_text(
        '[[giveaway]]\ntemplate = "Own/Product"\nanswers = ["data/shapes"]'
    )
    assert "can give away question 2" in make("final", PRODUCT, *named("data/shapes"), draft=True).notes[0]
    Path("templates/giveaways.toml").write_text('\n[[giveaway]]\ntemplate = "own/prodcut"')
    with pytest.raises(QuizpropError, match=r"giveaways.toml, line 2: There is no template 'own/prodcut'"):
        make("final", draft=True)


def test_a_statement_stays_off_a_paper_that_answers_it(course):
    write_template(
        course, pool(7, lambda n: "  - not with: data/shapes\n" if n == 0 else ""), "", "own/facts"
    )
    assert "number 0" in str(statements(make("alone", FACTS, variants=12)))
    assert "number 0" not in str(
        statements(make("beside", FACTS, *named("data/shapes"), top="avoid = []", variants=12))
    )


def test_a_pool_that_is_asked_twice_shares_its_statements_out(course):
    write_template(course, pool(12), "", "own/facts")
    for made in (make("final", FACTS + "\ncount = 2", variants=6), quiz("own/facts", count=2, formats="md")):
        for paper in made.key.papers:
            options = [option for part in paper.parts for option in part.options]
            assert len(set(options)) == len(options) == 16


def test_a_pick_on_the_teachers_model_avoids_what_is_printed_about_it(course):
    Path("model.py").write_text("model = Sequential([Input((784,)), Dense(16), Dense(10)])")
    front = HEAD.replace("about", "own_model = true\nabout")
    count = front + "## Parts\n- count: How many?\n"
    write_template(
        course, count, 'def build(q):\n    q.integer("count", 12730 if q.model else 7)\n', "own/asker"
    )
    write_template(course, count, 'def build(q):\n    q.integer("count", 5)\n', "own/other")
    write_giver(course, "The network has 12,730 parameters.")
    for redraw in range(2):
        entries = f'topic = "own"\nmodel = "model.py"\nredraw = {redraw}', *named("told/giver")
        assert templates(make("final", *entries, draft=True))[0] == "own/other"


def test_two_questions_that_ask_for_one_count_are_pointed_out(course):
    Path("model.py").write_text("model = Sequential([Input((784,)), Dense(16), BatchNormalization()])")
    entries = [
        f'{entry}\nmodel = "model.py"' for entry in named("parameters/summary-table", "parameters/batch-norm")
    ]
    notes = make("final", *entries, variants=2).notes
    assert "Questions 1 and 2 ask for the same number, such as 12624." in notes
