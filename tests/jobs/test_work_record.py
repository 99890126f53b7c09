"""A second run does no work twice, and still gives what a run from the key alone gives."""

import errno
import os
import shutil
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

import quizprop
from quizprop import exam, locale
from quizprop.jobs.exam import large_print
from quizprop.papers import giveaways, program
from quizprop.papers.variants import Blueprint
from quizprop.questions import bank, loading
from quizprop.render import exam_files
from tests.course import CODE, PROSE, run, snapshot, write_template

EXAM = (
    'title = "Midterm"\n[[questions]]\ntemplate = "bank/product"\n\n[[questions]]\ntemplate = "bank/other"\n'
)
KEYS = Path("answer_keys/midterm")
RECORDS = (".replayed.json", ".typeset.json")
# Its helper can change the key of one paper alone, which a look at the first would miss.
WITH_HELPER = "from .._shared import divisor\n" + CODE.replace(
    '"product / 2"', 'f"product / {divisor(q.givens)}"'
)


@pytest.fixture(autouse=True)
def installed(course, tmp_path_factory, monkeypatch):
    """A small installation with a bank of two templates, which a test may upgrade."""
    home = tmp_path_factory.mktemp("installed")
    write_template(home, id="bank/product")
    write_template(home, id="bank/other", code=WITH_HELPER)
    write_helper(home)
    (home / "templates/topics.toml").write_text("order = []", encoding="utf-8")
    (home / "quizprop").mkdir()
    (home / "quizprop/paper.typ").write_text("A layout", encoding="utf-8")
    for module in (bank, giveaways, program):
        monkeypatch.setattr(module, "BUNDLED", home / "templates")
    monkeypatch.setattr(program, "PACKAGE", home / "quizprop")
    monkeypatch.setattr(quizprop, "IMPORTED_AT", float("inf"))
    Path("midterm.toml").write_text(EXAM, encoding="utf-8")
    restart()
    yield home
    restart()


@pytest.fixture
def work(monkeypatch):
    """How often each template is replayed on a paper after the first, and each paper is typeset."""
    counts, replay, files_of = Counter(), Blueprint.replay, exam_files._files_of

    def counted_replay(blueprint, saved, sitting, paper):
        counts.update([saved.template] if paper else [])
        return replay(blueprint, saved, sitting, paper)

    def counted_files(*arguments):
        counts.update([arguments[-1].name])
        return files_of(*arguments)

    monkeypatch.setattr(Blueprint, "replay", counted_replay)
    monkeypatch.setattr(exam_files, "_files_of", counted_files)
    return counts


def restart():
    """Forget what a new process would not know."""
    program._installed_digest.cache_clear()
    loading._load.cache_clear()
    for name in [name for name in sys.modules if name.endswith("._shared")]:
        del sys.modules[name]


def write_helper(root, wrong_for=None):
    (root / "templates").mkdir(exist_ok=True)
    shutil.rmtree(root / "templates/__pycache__", ignore_errors=True)
    code = f"def divisor(given):\n    return 4 if dict(given) == {wrong_for} else 2\n"
    (root / "templates/_shared.py").write_text(code, encoding="utf-8")


def make(names="Ann Bo Cy", formats="md", **options):
    rows = "".join(f"{name[0]}1,{name}\n" for name in names.split())
    Path("roster.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
    return exam("midterm.toml", roster="roster.csv", formats=formats, cores=1, **options)


def assert_as_from_the_key(formats="md"):
    """Delete all but the key, run again, and compare."""
    made, key = snapshot(Path()), (KEYS / "key.json").read_bytes()
    shutil.rmtree("out")
    shutil.rmtree(KEYS)
    KEYS.mkdir()
    (KEYS / "key.json").write_bytes(key)
    exam("midterm.toml", roster="roster.csv", formats=formats, cores=1)
    assert snapshot(Path()) == {path: data for path, data in made.items() if "-edited-" not in path}


EVERYTHING = {"bank/product": 2, "bank/other": 2, "Ann": 1, "Bo": 1, "Cy": 1}


@pytest.mark.parametrize("sheet", ["false", "true"])
def test_a_late_student_is_the_only_one_whose_paper_is_made(work, sheet):
    Path("midterm.toml").write_text(f"answer_sheet = {sheet}\nshuffle = true\n{EXAM}", encoding="utf-8")
    first = make(formats="pdf,md,html")
    work.clear()
    late = make("Ann Di Bo Cy", "pdf,md,html")
    assert work == {"Di": 1}
    assert (late.pages, late.places) == ([first.pages[0]] * 4, first.places)
    assert not [place for place in late.places if Path(place).name.startswith(".")]
    assert_as_from_the_key("pdf,md,html")


def test_nothing_is_done_again_in_a_new_process_or_a_moved_course(course, work, tmp_path_factory):
    make()
    restart()
    work.clear()
    moved = shutil.copytree(course, tmp_path_factory.mktemp("other") / "course")
    exam(moved / "midterm.toml", formats="md", root=moved)
    assert not work
    assert snapshot(moved) == snapshot(course)


def test_a_copied_exam_gets_files_of_its_own(course):
    code = make().key.papers[0].id
    shutil.copytree(KEYS, "answer_keys/copy")
    exam(shutil.copy("midterm.toml", "copy.toml"), formats="md")
    assert Path(f"out/copy/papers/{code}.md").exists()


def test_a_corrected_name_remakes_that_paper(work):
    make("Ann Bo Cyrill")
    work.clear()
    make("Ann Bo Cyril")
    assert work == {"Cyril": 1}
    assert_as_from_the_key()


def test_a_new_format_is_made_for_everyone():
    make()
    make(formats="html")
    assert len(list(Path("out/midterm/papers").glob("*.html"))) == 3
    assert_as_from_the_key("md,html")


def test_large_print_follows_a_corrected_name():
    code = make("Ann Cyrill").key.papers[1].id
    large_print("midterm", code)
    before = Path(f"out/midterm/large-print/{code}.pdf").read_bytes()
    make("Ann Cyrill")
    make("Ann Cyril")
    assert Path(f"out/midterm/large-print/{code}.pdf").read_bytes() != before


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"edited")])
def test_a_deleted_or_edited_file_is_made_again(work, damage):
    solutions = KEYS / f"solutions/{make().key.papers[1].id}.md"
    before = solutions.read_bytes()
    damage(solutions)
    work.clear()
    make()
    assert (work, solutions.read_bytes()) == ({"Bo": 1}, before)
    aside = [path.read_bytes() for path in solutions.parent.glob("*-edited-1.md")]
    assert aside == ([] if damage is Path.unlink else [b"edited"])


@pytest.mark.parametrize("whose", ["the course's", "the bank's"])
def test_a_corrected_helper_reaches_the_one_paper_that_it_changes(course, installed, whose):
    home = course if whose == "the course's" else installed
    write_template(home, id="bank/other", code=WITH_HELPER)
    write_helper(home)
    given = make().key.papers[2].questions[1].given
    write_helper(home, wrong_for=given)
    restart()
    assert make().notes == ["The key of part (b) of bank/other changed on 1 papers: grade again."]
    assert_as_from_the_key()


@pytest.mark.parametrize(
    "change", [{"prose": PROSE.replace("You added", "You summed")}, {"code": CODE.replace("/ 2", "/ 4")}]
)
def test_a_correction_in_the_course_reaches_every_paper_of_a_bank_template(course, work, change):
    make()
    write_template(course, id="bank/product", **change)
    work.clear()
    assert "changed on 3 papers" in make().notes[0]
    assert work == {"bank/product": 2, "Ann": 1, "Bo": 1, "Cy": 1}
    assert_as_from_the_key()


def test_a_template_of_the_course_is_always_replayed_as_it_may_read_anything(course, work):
    write_template(course, id="bank/product")
    make()
    work.clear()
    make()
    assert work == {"bank/product": 2}


def test_a_changed_picture_is_noticed(course):
    def paint(colour):
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path fill="{colour}"/></svg>'
        Path("figure.svg").write_text(svg, encoding="utf-8")

    paint("red")
    prose = PROSE.replace("## Solution\n", "## Solution\n![A square](../../figure.svg)\n\n")
    write_template(course, id="bank/product", prose=prose)
    make()
    paint("green")
    assert "bank/product" in make().notes[0]


def test_a_changed_catalogue_of_mistakes_has_every_question_replayed(work):
    make()
    Path("templates").mkdir()
    Path("templates/mistakes.md").write_text("## Sums\n- added: Added, not multiplied\n", encoding="utf-8")
    work.clear()
    make()
    assert work == {"bank/product": 2, "bank/other": 2}


@pytest.mark.parametrize("upgraded", ["quizprop", "typst", "numpy"])
def test_an_upgrade_has_everything_done_again(installed, work, monkeypatch, upgraded):
    make()
    if upgraded == "quizprop":
        (installed / "quizprop/paper.typ").write_text("B layout", encoding="utf-8")
    else:
        version = program.version
        monkeypatch.setattr(program, "version", lambda name: "99" if name == upgraded else version(name))
    restart()
    work.clear()
    make()
    assert work == EVERYTHING


def test_work_done_by_old_code_after_an_upgrade_is_not_trusted(work, monkeypatch):
    monkeypatch.setattr(quizprop, "IMPORTED_AT", time.time() - 3600)
    make()
    monkeypatch.setattr(quizprop, "IMPORTED_AT", float("inf"))
    restart()
    work.clear()
    make()
    assert work == EVERYTHING


def test_a_change_that_no_hash_shows_is_still_found_on_the_first_paper():
    make()
    sys.modules[next(name for name in sys.modules if name.endswith("._shared"))].divisor = lambda given: 4
    loading._load.cache_clear()
    assert "changed on 3 papers" in make().notes[0]


def test_another_language_has_everything_done_again(work):
    make()
    work.clear()
    with locale.using(type(locale.ENGLISH)()):
        make()
    assert work == EVERYTHING


def test_a_template_that_no_longer_fits_is_reported_on_every_run(installed):
    make()
    write_template(installed, id="bank/product", code=CODE.replace("11, 99", "101, 999"))
    restart()
    assert all("Templates have changed" in make().notes[0] for _ in range(2))


def test_an_older_key_put_back_is_corrected_again(installed):
    make()
    older = (KEYS / "key.json").read_bytes()
    write_helper(installed, wrong_for=make().key.papers[2].questions[1].given)
    restart()
    corrected = make().key
    (KEYS / "key.json").write_bytes(older)
    assert make().key == corrected


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: b"",
        lambda record: record[:50],
        lambda record: b"[1]",
        lambda record: record.replace(b'":["', b'":["0'),
    ],
)
def test_a_damaged_record_only_costs_time(work, damage):
    make()
    before = snapshot(Path())
    for name in RECORDS:
        (KEYS / name).write_bytes(damage((KEYS / name).read_bytes()))
    work.clear()
    assert not make().notes
    assert (work, snapshot(Path())) == (EVERYTHING, before)


def test_a_record_that_has_lost_a_file_is_not_believed():
    code = make().key.papers[0].id
    record, paper = KEYS / ".typeset.json", Path(f"out/midterm/papers/{code}.md")
    record.write_bytes(record.read_bytes().replace(f'"{paper.as_posix()}",'.encode(), b""))
    paper.unlink()
    make()
    assert paper.exists()


def test_a_kill_at_any_move_leaves_no_wrong_key_for_the_next_run(
    course, installed, monkeypatch, tmp_path_factory
):
    write_helper(installed, wrong_for=make().key.papers[2].questions[1].given)
    restart()
    killed, replace = [], os.replace

    def copy_and_replace(source, target):
        killed.append(shutil.copytree(course, tmp_path_factory.mktemp("killed") / "course"))
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copy_and_replace)
        make("Ann Bo Cy Di")
    assert len(killed) > 5
    for root in killed:
        exam(root / "midterm.toml", roster="roster.csv", formats="md", root=root)
        assert snapshot(root) == snapshot(course)


def test_a_full_disk_records_nothing(course, monkeypatch):
    make()
    before, write_bytes = snapshot(course), Path.write_bytes

    def write_until_the_last(path, data):
        if path.name == "after":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_until_the_last)
    assert "No space left" in run("exam", "midterm.toml", "--spares", "1", "--format", "md").stderr
    assert snapshot(course) == before
