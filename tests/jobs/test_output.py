"""A result's name holds the newest version, nothing edited is lost, and an open file stops all or nothing."""

import csv
import errno
import os
from pathlib import Path

import openpyxl
import pytest

from quizprop import exam, export, grade
from quizprop.course.folders import Folders
from quizprop.course.ledger import digest_of
from quizprop.papers.key import load_key
from quizprop.tables.read import read_tables
from quizprop.tables.write import csv_bytes
from tests.course import CODE, run, snapshot, write_template

KEYS = Path("answer_keys/t")
RESULTS = ["marks.csv", "marks-moodle.csv", "marks-canvas.csv", "report.html"]


@pytest.fixture(autouse=True)
def graded(course):
    write_template(course)
    Path("t.toml").write_text('title = "T"\n[[questions]]\ntemplate = "own/product"\n', encoding="utf-8")
    Path("roster.csv").write_text("id,name\n001,Student One\n", encoding="utf-8")
    exam("t.toml", roster="roster.csv", formats="md")
    answer(right=False)
    grade("t", "answers.csv")
    answer(right=True)


def answer(right):
    product, half = (part.answer if right else "1" for part in load_key(Folders("t")).papers[0].parts)
    Path("answers.csv").write_text(f'student,1a,1b\n001,"{product}","{half}"\n', encoding="utf-8")


def moodle_total(keys=KEYS):
    return (keys / "marks-moodle.csv").read_text(encoding="utf-8").splitlines()[1].rpartition(",")[2]


def copies(keys=KEYS):
    return sorted(path.name for path in keys.iterdir() if path.stem[-1].isdigit())


def test_a_renamed_folder_keeps_its_ledger():
    for top in ("out", "answer_keys"):
        Path(top, "t").rename(Path(top, "final"))
    grade("final", "answers.csv")
    assert (moodle_total(Path("answer_keys/final")), copies(Path("answer_keys/final"))) == ("2", [])


def test_so_does_a_name_in_another_case():
    if not Path("answer_keys/T").exists():
        Path("answer_keys/T").symlink_to("t")  # as a disk that ignores case would have it
    grade("T", "answers.csv")
    assert (moodle_total(), copies()) == ("2", [])


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_other_line_ends_are_no_edit(course, line_end):
    for path, data in snapshot(course).items():
        if not path.endswith(".xlsx"):
            Path(path).write_bytes(data.replace(b"\r\n", b"\n").replace(b"\n", line_end))
    grade("t", "answers.csv")
    assert exam("t.toml", spares=1, formats="md").notes == []
    assert (moodle_total(), copies()) == ("2", [])


@pytest.mark.parametrize(
    "ledger",
    [None, b"", b"\xff\xfe", b"[[1, 2]]", b'{"answer_keys/t/marks.csv": 5}', b'{"": []}', b"[" * 10**5],
)
def test_without_a_sound_ledger_old_results_move_aside(ledger):
    old = (KEYS / "marks-moodle.csv").read_bytes()
    (KEYS / ".written.json").unlink()
    if ledger is not None:
        (KEYS / ".written.json").write_bytes(ledger)
    grade("t", "answers.csv")
    assert (moodle_total(), (KEYS / "marks-moodle-edited-1.csv").read_bytes()) == ("2", old)
    assert len(copies()) == len(RESULTS)
    assert grade("t", KEYS).scripts[0].total == 2  # they are not taken for responses
    assert len(copies()) == len(RESULTS)


def test_a_result_that_was_saved_again_moves_aside_each_time():
    saved = (KEYS / "marks-moodle.csv").read_bytes().replace(b"001", b"1")
    for number in (1, 2):
        (KEYS / "marks-moodle.csv").write_bytes(saved)
        assert f"marks-moodle-edited-{number}.csv" in run("grade", "t", "answers.csv").output
        assert (moodle_total(), (KEYS / f"marks-moodle-edited-{number}.csv").read_bytes()) == ("2", saved)


def test_a_copy_that_an_earlier_run_put_beside_a_result_goes():
    (KEYS / "marks-2.csv").write_bytes(b"marks")
    (KEYS / "marks-3.csv").write_bytes(b"the teacher's")
    ledger = f'{{"answer_keys/t/marks-2.csv": ["{digest_of(b"marks")}"], "answer_keys/t/marks-3.csv": ["0"]}}'
    (KEYS / ".written.json").write_text(ledger, encoding="utf-8")
    grade("t")
    assert copies() == ["marks-3.csv"]


def test_an_edited_export_of_a_wrong_key_loses_its_name(course):
    export("t", "moodle").path.write_bytes(b"edited")
    write_template(course, code=CODE.replace("product / 2", "product / 4"))
    exam("t.toml", formats="md")
    assert not (KEYS / "moodle.xml").exists()
    assert (KEYS / "moodle-edited-1.xml").read_bytes() == b"edited"


def test_typed_answers_stay_where_grade_looks_for_them():
    (KEYS / "responses.xlsx").write_bytes(b"typed")
    exam("t.toml", spares=1, formats="md")
    assert ((KEYS / "responses.xlsx").read_bytes(), copies()) == (b"typed", ["responses-2.xlsx"])


@pytest.mark.parametrize("typed", [False, True])
def test_without_a_ledger_a_form_stays_only_if_it_holds_answers(course, typed):
    paper, sheet = next(course.glob("out/t/papers/*.md")), KEYS / "responses.xlsx"
    if typed:
        paper.write_bytes(paper.read_bytes().replace(b"**Answer 1a:**", b"**Answer 1a:** 7"))
        book = openpyxl.load_workbook(sheet)
        book.active["D2"] = "7"
        book.save(sheet)
    (KEYS / ".written.json").unlink()
    Path("roster.csv").write_text("id,name\n001,Student Onne\n002,Student Two\n", encoding="utf-8")
    exam("t.toml", roster="roster.csv", formats="md")
    assert len(read_tables(sheet)[0].rows) == (2 if typed else 3)
    assert ("Student Onne" in paper.read_text(encoding="utf-8")) != typed


def hold_open(monkeypatch, held):
    """As on Windows: neither the file nor a folder above it can be renamed or replaced."""
    replace = os.replace

    def refusing(source, target):
        if any(held.resolve().is_relative_to(Path(path).resolve()) for path in (source, target)):
            raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)


@pytest.mark.parametrize(
    ("held", "command"),
    [
        ("review.csv", "grade t answers.csv"),
        ("marks-canvas.csv", "grade t answers.csv"),
        ("report.html", "grade t answers.csv"),
        ("responses.xlsx", "exam t.toml --spares 1 --format md"),
        ("responses.xlsx", "exam new/t.toml --replace --format md"),
        ("review.csv", "exam new/t.toml --replace --format md"),
    ],
)
def test_an_open_file_is_named_and_nothing_is_replaced(course, monkeypatch, held, command):
    def files():
        return {path: data for path, data in snapshot(course).items() if not path.endswith(".jsonl")}

    Path("new").mkdir()
    Path("new/t.toml").write_text('[[questions]]\ntemplate = "own/product"\n', encoding="utf-8")
    (KEYS / "marks.csv").write_bytes(b"edited")
    before = files()
    with monkeypatch.context() as windows:
        hold_open(windows, KEYS / held)
        result = run(*command.split())
    assert result.exit_code == 1
    assert f"Cannot change {KEYS / held}:" in result.stderr
    assert f"Close {held}, and run the command again." in result.stderr
    assert files() == before
    assert run(*command.split()).exit_code == 0
    assert b"edited" in snapshot(course).values()


def test_points_in_an_open_review_list_count_once_as_last_saved(monkeypatch):
    review = KEYS / "review.csv"
    Path("answers.csv").write_text("student,1a,1b\n001,5 or 6,1\n", encoding="utf-8")
    grade("t", "answers.csv")
    with review.open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)

    def save(points):
        review.write_bytes(csv_bytes([list(row), list((row | {"points": points}).values())]))

    save("1")
    with monkeypatch.context() as windows:
        hold_open(windows, review)
        assert "Close review.csv" in run("grade", "t").stderr
    save("0.5")
    assert (grade("t").reviews, moodle_total()) == (0, "0.5")


def test_an_open_file_that_does_not_change_stops_nothing(monkeypatch):
    hold_open(monkeypatch, KEYS / "responses.xlsx")
    assert run("exam", "t.toml", "--format", "md").exit_code == 0


def test_a_file_that_cannot_even_be_read_is_named(monkeypatch):
    opened = Path.open

    def refusing(path, *arguments, **options):
        if path.name == "review.csv":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return opened(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refusing)
    said = run("grade", "t").stderr
    assert "review.csv" in said
    assert "close" in said.casefold()


def test_replace_is_taken_back_whichever_move_fails(course, monkeypatch):
    Path("t.toml").write_text('[[questions]]\ntemplate = "own/product"\n', encoding="utf-8")
    before, replace = snapshot(course), os.replace
    for failing in range(10):  # two folders, six files and the ledger twice
        calls = iter(range(100))

        def fail_once(source, target, calls=calls, failing=failing):
            if next(calls) == failing:
                raise PermissionError(errno.EACCES, "Access is denied")
            replace(source, target)

        monkeypatch.setattr(os, "replace", fail_once)
        assert run("exam", "t.toml", "--replace", "--format", "md").exit_code == 1
        assert snapshot(course) == before
        assert not list(course.glob("*/t-old-*"))


def test_after_a_kill_the_old_key_joins_its_papers():
    old = load_key(Folders("t"))
    Path("out/t").rename("out/t-old-1")
    Path("t.toml").write_text('[[questions]]\ntemplate = "own/product"\n', encoding="utf-8")
    exam("t.toml", replace=True, formats="md")
    assert load_key(Folders("t-old-1")) == old
