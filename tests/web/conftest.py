"""A real browser and real servers on loopback, for every site's tests."""

import os
import shutil
import threading
from contextlib import contextmanager

import pytest
from waitress import wasyncore

from quizprop.web.server import address, listen
from tests.grading.course import Course
from tests.web.desk_page import DeskPage
from tests.web.sample_course import Student, write_course
from tests.web.scanned_exam import ExamWithEssay, copied


@contextmanager
def running(app):
    """Serve the app on a free port, and give its address."""
    server = listen(app, 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield address(server)
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join(10)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the user's own progress."""
    monkeypatch.setenv("QUIZPROP_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A fresh tab. A script error, or anything that the Content-Security-Policy blocks, fails the test."""
    context = chromium.new_context()
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield tab
    context.close()
    assert not faults


@pytest.fixture
def exam(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def desk(exam):
    return DeskPage(exam.root)


@pytest.fixture(scope="session")
def printed_exam(tmp_path_factory):
    return ExamWithEssay(tmp_path_factory.mktemp("printed"))


@pytest.fixture
def sheets(printed_exam, tmp_path):
    """An exam with answer sheets, of which none is scanned yet."""
    return copied(printed_exam, tmp_path / "sheets")


@pytest.fixture
def student(course, data_folder):
    write_course(course)
    return Student(course)
