"""The progress file, mastery, and what is asked next."""

import random
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from quizprop.web.practice.mastery import candidates, mean_mastery, standings, weak_spots
from quizprop.web.practice.progress import DAY, MistakeMade, Progress, Result, progress_file
from tests.course import run
from tests.web.answering import site
from tests.web.sample_course import Student

FORMAT_1 = Path(__file__).with_name("progress-format-1.sql").read_text(encoding="utf-8")


def write_file(sql):
    progress_file().parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(progress_file())) as db:
        db.executescript(sql)


def history(*attempts):
    return [Result(number, day * DAY, id, score) for number, (id, score, day) in enumerate(attempts)]


def test_progress_survives_a_restart(student, course):
    student.submit(triple=["1"], eighth=["1"])
    restarted = Student(course)
    assert [result.score for result in restarted.progress.results()] == [pytest.approx(7 / 9)]
    assert "SECRET working" in restarted.client.get("/attempt/1").text


def test_format_1_opens(course):
    write_file(FORMAT_1)
    progress = Progress(progress_file())
    assert [(result.attempt, result.score) for result in progress.results()] == [(1, 0.75), (3, 0), (4, 0.5)]
    assert progress.mistakes() == [
        MistakeMade(3, "parameters/dense", "forgot-bias", "You left out the $10$ biases.", 2)
    ]
    client = site(course).test_client()
    assert "2 times" in client.get("/progress").text
    assert "has changed since you answered" in client.get("/attempt/1").text


@pytest.mark.parametrize(
    ("sql", "spoil", "message"),
    [
        (FORMAT_1 + "PRAGMA user_version = 2;", lambda data: data, "has format 2"),
        (FORMAT_1, lambda data: b"Not a database. " * 20, "cannot be used"),
        (FORMAT_1, lambda data: data[:5000], "cannot be used"),
        (FORMAT_1 + "DROP TABLE parts;", lambda data: data, "cannot be used"),
        ("CREATE TABLE other (x);", lambda data: data, "cannot be used"),
    ],
    ids=["newer", "text", "cut short", "table missing", "another program's"],
)
def test_a_newer_or_damaged_file_is_named_and_left_alone(course, monkeypatch, sql, spoil, message):
    monkeypatch.setattr("quizprop.web.server.serve", lambda *args, **options: None)
    write_file(sql)
    content = spoil(progress_file().read_bytes())
    progress_file().write_bytes(content)
    result = run("practice")
    assert result.exit_code == 1 and message in result.stderr and str(progress_file()) in result.stderr
    assert progress_file().read_bytes() == content


def test_the_file_is_in_the_users_data_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("QUIZPROP_DATA")
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name, appauthor: str(tmp_path / name))
    assert progress_file() == tmp_path / "quizprop" / "progress.sqlite"


def test_the_same_question_under_another_link_counts_again_only_after_a_day(student):
    student.submit()
    then = student.progress.results()[0].time
    assert student.progress.has_seen(student.question, "other", then + 60)
    assert not student.progress.has_seen(student.question, "other", then + 2 * DAY)
    assert student.progress.has_seen(student.question, "s1", then + 200 * DAY)


def test_mastery_follows_the_latest_attempts():
    known = standings(history(("a", 1, 0), ("a", 1, 0), ("b", 1, 0), ("b", 0, 0), ("c", 0, 0), ("d", 1, 0)))
    assert [known[id].mastery for id in "abcd"] == pytest.approx([0.84, 0.24, 0, 0.6])
    assert mean_mastery(["a", "untried"], known) == pytest.approx(0.42)
    assert weak_spots(["a", "b", "c", "d", "untried"], known) == ["c", "b"]


def test_weak_and_long_unseen_templates_come_back_sooner():
    results = history(
        *[("stale", 1, 0)] * 3, *[("fresh", 1, 30)] * 3, ("weak", 0, 30), ("x", 0, 30), ("y", 0, 30)
    )
    ids, chance = ["stale", "fresh", "weak", "x", "y", *(f"new{n}" for n in range(100))], random.Random(1)
    firsts = Counter(
        candidates(ids, results, "", 30 * DAY, chance)[0].rstrip("0123456789") for _ in range(500)
    )
    assert min(firsts["weak"], firsts["stale"], firsts["new"]) > 80
    assert firsts["fresh"] < 5 and firsts["x"] == firsts["y"] == 0


def test_the_template_just_left_comes_last():
    assert candidates(["a", "b"], history(("b", 0, 0)), "a", 0, random.Random()) == ["b", "a"]
