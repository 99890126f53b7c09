"""The server and its guards."""

import re
import socket
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from quizprop.web.guards import MAX_REQUEST_BYTES
from quizprop.web.server import listen
from tests.course import run
from tests.web.answering import Form
from tests.web.conftest import running
from tests.web.sample_course import LINK


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_and_hosts_are_refused(student, headers):
    sent = Form(student.client.get(LINK).text).filled({})
    assert student.client.get("/progress", headers=headers).status_code == 403
    assert student.client.post(LINK, data=sent, headers=headers).status_code == 403
    assert not student.progress.attempt(1)
    own = {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}
    assert student.client.post(LINK, data=sent, headers=own).status_code == 303


def test_a_link_followed_from_another_site_offers_a_way_on(student):
    page = student.client.get(LINK, headers={"Sec-Fetch-Site": "cross-site"}).text
    assert f'href="http://localhost{LINK}"' in page and "Give the matrix" not in page


@pytest.mark.parametrize("path", ["/", LINK, "/bank", "/progress", "/missing"])
def test_pages_allow_only_their_own_files(student, path):
    page = student.client.get(path)
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert not re.search(r'(src|href)="(\w+:)?//', page.text)


def test_request_size_is_bounded(student):
    assert student.client.post(LINK, data={"a": "1" * MAX_REQUEST_BYTES}).status_code == 413
    with running(student.site) as address:
        connection = HTTPConnection(address.removeprefix("http://"), timeout=10)
        connection.request("POST", LINK, headers={"Content-Length": str(10**9)})  # refused before it is sent
        assert connection.getresponse().status == 413
        connection.close()


def test_it_listens_on_loopback_alone(student):
    server = listen(student.site, 0)
    assert server.socket.getsockname()[0] == "127.0.0.1"
    server.task_dispatcher.shutdown()
    server.close()


def test_a_busy_port_gets_a_clear_message(course):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("practice", "--port", port, "--no-browser")
    assert result.exit_code == 1
    assert f"Port {port} is already in use" in result.stderr and "--port" in result.stderr


def test_the_command_prints_a_link_that_works(student, course):
    command = [sys.executable, "-m", "quizprop", "practice", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=course) as server:
        try:
            connection = HTTPConnection(
                re.search(r"http://([\d.:]+)", server.stdout.readline())[1], timeout=30
            )
            connection.request("GET", LINK)
            assert b"Give the matrix" in connection.getresponse().read()
            connection.close()
        finally:
            server.terminate()
