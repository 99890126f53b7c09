"""Mistake ids are shared across the bank, and each has one name."""

import re
import shutil
import tomllib

import pytest

from quizprop import QuizpropError, exam, grade
from quizprop.course.course import Course
from quizprop.grading.requests import Requests
from quizprop.questions.bank import BUNDLED, Bank
from quizprop.questions.catalogue import mistake_names
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.former_ids import FORMER_IDS
from tests.bundled import BANK, TEMPLATES, for_each
from tests.course import CODE, PROSE, drawn, write_template

EXPLAINED = {
    one.id: re.findall(r"^(?:<%.*?%>)*- ([\w-]+):", one.prose.partition("## Mistakes")[2], re.M)
    for one in TEMPLATES
}


def test_the_catalogue_has_every_id_of_the_bank_and_no_other():
    assert {id for ids in EXPLAINED.values() for id in ids} == set(mistake_names(BANK.catalogues))


def test_each_name_is_short_and_names_one_mistake():
    names = list(mistake_names(BANK.catalogues).values())
    assert len(set(names)) == len(names)
    assert max(map(len, names)) <= 55


@for_each([template for template in TEMPLATES if EXPLAINED[template.id]])
def test_a_drawn_mistake_has_its_name(template):
    for seed in "123":
        for part in draw(Recipe(template, seed)).parts:
            assert all(
                mistake.name == mistake_names(BANK.catalogues)[mistake.id] for mistake in part.mistakes
            )


def test_a_former_id_cannot_be_taken_for_another_mistake_of_its_template():
    for template, former in tomllib.loads(FORMER_IDS.read_text(encoding="utf-8")).items():
        assert set(former) <= set(EXPLAINED[template])
        assert not set(former.values()) & set(EXPLAINED[template])


def test_a_course_extends_the_catalogue(tmp_path):
    assert drawn(tmp_path).parts[0].mistakes[0].name == ""
    (tmp_path / "templates/mistakes.md").write_text(
        "Ours:\n\n- added: Added the factors\n- forgot-bias: No bias\n"
    )
    assert drawn(tmp_path).parts[0].mistakes[0].name == "Added the factors"
    assert mistake_names(Bank(Course(tmp_path)).catalogues) == mistake_names(BANK.catalogues) | {
        "added": "Added the factors",
        "forgot-bias": "No bias",
    }


def test_a_faulty_catalogue_is_refused_with_its_line(tmp_path):
    write_template(tmp_path)
    (tmp_path / "templates/mistakes.md").write_text("- added: Added\n- Without an id\n")
    with pytest.raises(QuizpropError, match=r"mistakes.md, line 2: expected '- name: text'"):
        drawn(tmp_path)


def copy_with_former_id(course, suffix):
    path = course / f"templates/activations/softmax.{suffix}"
    path.parent.mkdir(parents=True)
    text = (BUNDLED / "activations" / path.name).read_text(encoding="utf-8")
    path.write_text(text.replace("sigmoids-sum-to-one", "sum-to-one"), encoding="utf-8")


@pytest.mark.parametrize("suffix", ["md", "py"])
def test_half_of_a_template_may_have_the_former_id(course, suffix):
    copy_with_former_id(course, suffix)
    (mistake,) = draw(Recipe(Bank(Course(course)).template("activations/softmax"), "1")).parts[3].mistakes
    assert mistake.explanation.startswith("Softmax outputs add up to 1.")
    assert mistake.name == "Took separate sigmoids to sum to 1"


@pytest.mark.parametrize("credited", ["sum-to-one", "sigmoids-sum-to-one"])
def test_papers_with_either_id_are_credited_and_counted_alike(course, credited):
    (course / "quiz.toml").write_text('[[questions]]\ntemplate = "activations/softmax"\npoints = 4')
    copy_with_former_id(course, "py")
    exam("quiz.toml", variants=1, formats="md")
    shutil.rmtree(course / "templates")
    made = exam("quiz.toml", variants=2, formats="md")
    assert not [note for note in made.notes if "changed" in note]
    ids = [paper.questions[0].parts[3].mistakes[0].id for paper in made.key.papers]
    assert ids == ["sum-to-one", "sigmoids-sum-to-one"]

    (course / "answers.csv").write_text(
        "paper,1d\n" + "".join(f"{paper.id},1\n" for paper in made.key.papers)
    )
    graded = grade("quiz", "answers.csv", requests=Requests(credit=[(credited, "50%")]))
    assert [script.total for script in graded.scripts] == [0.5, 0.5]
    report = (course / "answer_keys/quiz/report.html").read_text(encoding="utf-8")
    assert report.count("Softmax outputs add up to 1.") == 1


@pytest.mark.parametrize(("id", "name"), [("forgot-bias", "Left out the bias"), ("added-them", "Added them")])
def test_the_report_names_a_mistake(course, id, name):
    write_template(course, PROSE.replace("added:", f"{id}:"), CODE.replace("added", id))
    (course / "quiz.toml").write_text('[[questions]]\ntemplate = "own/product"')
    (paper,) = exam("quiz.toml", variants=1, formats="md").key.papers
    answer = paper.questions[0].parts[0].mistakes[0].answer
    (course / "answers.csv").write_text(f"paper,1a\n{paper.id},{answer}\n")
    grade("quiz", "answers.csv")
    assert f">{name}.</b> You added them." in (course / "answer_keys/quiz/report.html").read_text(
        encoding="utf-8"
    )
