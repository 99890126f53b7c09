"""Helper processes change how soon marks come, and never the marks."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.connection import wait

import pytest

from quizprop import QuizpropError
from quizprop.course.folders import Folders
from quizprop.grading.records import Records
from quizprop.grading.scores import mark_scripts, score_script
from quizprop.jobs import markers
from quizprop.jobs.mark import Desk
from quizprop.jobs.markers import Markers
from quizprop.papers.index import Papers
from quizprop.tables.read import read_tables
from tests.grading.course import Course, paper

ROWS = [
    ["001", "110", "440", "0.5", "A", "smooth"],
    ["002", "110", "440", "0.4", "B", ""],
    ["003", "7", "29", "1/2", "what", "rough"],
]


def share_everything(patch):
    patch.setattr(markers, "WORTH_SHARING", 0)
    patch.setattr(markers, "BATCH", 1)
    patch.setattr(markers, "available_cores", lambda: 2)


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Course(tmp_path, [paper(0), paper(1), paper(2, order=[0, 1, 3, 2])])
    course.alone = course.grade(course.sheet(*ROWS)).scripts
    share_everything(monkeypatch)
    return course


def scored(course, meanwhile):
    records, papers = Records.read(course.folder), Papers(course.key)
    scripts = list(map(records.script, records.script_ids()))
    with Markers(course.folder / "key.json") as helpers:
        helpers.start()
        scores = helpers.score(papers, scripts, records)
        meanwhile(helpers._pool)
        found = sorted(scores, key=lambda score: score.id.student)
    assert found == [score_script(papers, script, records) for script in scripts]
    return found


def test_what_helpers_have_marked_is_not_marked_again(course, monkeypatch):
    monkeypatch.setattr(markers, "mark_scripts", None)
    second = scored(course, lambda pool: pool.shutdown())[1].parts
    assert (second[0].mistake, second[1].verdict, second[1].carried) == ("forgot-bias", "right", True)


def test_a_table_that_a_helper_has_read_is_not_read_again(course):
    sheet = course.sheet(*ROWS)
    expected = read_tables(sheet)
    with Markers(course.folder / "key.json") as helpers:
        helpers.start([sheet])
        helpers._pool.shutdown()
        sheet.unlink()
        assert helpers.read_tables(sheet) == expected


def test_a_table_that_a_helper_cannot_read_gets_the_usual_error(course):
    (course.root / "broken.csv").write_text('student,1a\n001,"110')
    with pytest.raises(QuizpropError, match="row 2 cannot be read"):
        course.grade(course.root / "broken.csv")


def test_a_helper_that_is_killed_loses_nothing(course):
    before = set(multiprocessing.active_children())

    def kill(pool):
        (helper,) = set(multiprocessing.active_children()) - before
        helper.kill()
        pool.shutdown()

    assert len(scored(course, kill)) == 3


def test_a_helper_that_is_killed_midway_goes_quietly(course, monkeypatch):
    monkeypatch.setattr(markers, "IN_HAND", 1)
    monkeypatch.setattr(threading, "excepthook", (raised := []).append)
    before = set(multiprocessing.active_children())

    def kill_then_mark(papers, batch):
        for helper in set(multiprocessing.active_children()) - before:
            helper.kill()
        return mark_scripts(papers, batch)

    monkeypatch.setattr(markers, "mark_scripts", kill_then_mark)
    assert len(scored(course, lambda pool: None)) == 3
    assert not raised


def test_a_helper_that_cannot_read_the_key_loses_nothing(course):
    (course.folder / "key.json").write_text("{")
    assert len(scored(course, lambda pool: pool.shutdown())) == 3


def test_grade_and_the_desk_give_the_same_marks_with_helpers(course):
    before = set(multiprocessing.active_children())
    assert course.grade().scripts == course.alone
    assert [tally.score for tally in Desk(Folders("exam", course.root)).scripts()] == course.alone
    assert set(multiprocessing.active_children()) <= before
    assert gc.isenabled()


def grade_with_helpers(course):
    share_everything(pytest.MonkeyPatch())
    assert course.grade().scripts == course.alone


def test_a_daemon_which_may_start_no_process_still_grades(course):
    daemon = multiprocessing.get_context("spawn").Process(
        target=grade_with_helpers, args=(course,), daemon=True
    )
    daemon.start()
    daemon.join()
    assert daemon.exitcode == 0


@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="needs Unix signals")
def test_ctrl_c_ends_a_helper_quietly_even_while_it_starts(course, capfd):
    before = set(multiprocessing.active_children())

    def interrupt(pool):
        (helper,) = set(multiprocessing.active_children()) - before
        time.sleep(0.05)
        os.kill(helper.pid, signal.SIGINT)
        assert wait([helper.sentinel], 60)

    scored(course, interrupt)
    assert not capfd.readouterr().err
