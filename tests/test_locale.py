"""The message catalogue's entry points."""

import ast
import pickle
from pathlib import Path

import pytest

from quizprop.course.folders import Folders
from quizprop.locale import gettext, message, ngettext, nmessage, sentences, translated
from quizprop.papers.key import load_key
from quizprop.workers import Workers
from tests.course import PROSE, run, write_template
from tests.pseudo_language import disguised, english_in, pseudo_language


@pytest.mark.parametrize(("count", "said"), [(0, "0 points"), (1, "1 point"), (1.5, "1.5 points")])
def test_only_exactly_one_is_singular(count, said):
    assert ngettext("{count} point", "{count} points", count) == said
    assert nmessage("{count} point", "{count} points", count) == said


def test_a_value_is_neither_translated_nor_read_as_a_pattern():
    with pseudo_language():
        assert gettext("Name: {name}", name="Ann {x}") == f"{disguised('Name:')} Ann {{x}}"


def test_a_message_is_english_until_it_is_shown():
    with pseudo_language():
        inner = nmessage("{count} digit", "{count} digits", 3)
        reason = sentences(message("Give {precision}.", precision=inner), "", message("Try again."))
        assert reason == "Give 3 digits. Try again."
        shown = translated(pickle.loads(pickle.dumps(reason)))  # as a worker process gets it
    assert shown == disguised(reason) and not english_in(shown)
    assert translated(reason) == reason


def test_a_teachers_own_words_are_left_alone():
    with pseudo_language():
        assert translated(sentences(message("Met."), "Too {vague}")) == f"{disguised('Met.')} Too {{vague}}"


def test_worker_processes_speak_the_language_of_their_caller():
    with pseudo_language(), Workers(size=100, cores=2) as workers:
        assert list(workers.map(gettext, ["Name", "Paper"])) == [disguised("Name"), disguised("Paper")]


def test_every_sentence_is_a_literal_that_an_extractor_can_find():
    forms = {"gettext": 1, "message": 1, "ngettext": 2, "nmessage": 2}
    root = Path(__file__).parents[1]
    files = [path for top in ("generator", "templates") for path in (root / top).rglob("*.py")]
    calls = [
        (f"{path.relative_to(root)}:{node.lineno}", node.args[: forms[node.func.id]])
        for path in files
        if path.parent.name != "locale"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in forms
    ]
    assert len(calls) > 300
    assert [
        place for place, texts in calls if not all(isinstance(text, ast.Constant) for text in texts)
    ] == []


def test_a_student_who_grades_their_own_worksheet_reads_no_english(course):
    write_template(course, PROSE.replace("You added them.", disguised("You added them.")))
    with pseudo_language():
        run("quiz", "own/product", "--seed", 1, "--name", "q", "--format", "md")
        (paper,) = load_key(Folders("q")).papers
        Path("a.csv").write_text(f'paper,1a,1b\n{paper.id},"{paper.parts[0].mistakes[0].answer}",1 2 3\n')
        said = run("grade", "q", "a.csv").stdout
    marks = said[said.index("  1a  ") :].replace(paper.id, "")
    assert english_in(marks) == {"added", "answer", "keys", "solutions", "md"}  # a mistake's id, and a path
