"""Who can see the desk's keys, and what a student sees on appeal."""

import pytest

from quizprop.course.course import Course
from quizprop.questions.bank import Bank
from quizprop.web.practice.app import practice_site
from quizprop.web.practice.bank import PracticeBank
from quizprop.web.practice.progress import Progress
from tests.grading.course import paper, said
from tests.web.desk_page import DeskPage, plain


def routes(app):
    return [rule for rule in app.url_map.iter_rules() if not rule.endpoint.endswith("static")]


def test_every_route_needs_the_whole_token(desk, exam):
    assert len(desk.token) >= 43 and len(routes(desk.app)) == 8
    for rule in routes(desk.app):
        method = "POST" if "POST" in rule.methods else "GET"
        for token in ("", desk.token[:-1], desk.token + "x", "é", DeskPage(exam.root).token):
            query = {"token": token, "paper": "AAAA", "student": "001", "text": "001"}
            response = desk.client.open(rule.rule, method=method, query_string=query)
            assert response.status_code == 403
            assert desk.token not in response.text and "Student 01" not in response.text


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://example.com"}, {"Sec-Fetch-Site": "same-site"}, {"Host": "example.com"}]
)
def test_another_site_is_refused_even_with_the_token(desk, headers):
    step = {"id": "1", "key": "line", "text": "AAAA"}
    assert desk.client.post(f"/step?token={desk.token}", json=step, headers=headers).status_code == 403


def test_the_token_stays_out_of_referrers_cookies_and_caches(desk):
    headers = desk.client.get(f"/?token={desk.token}").headers
    assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("same-origin", "no-store")
    assert "Set-Cookie" not in headers


def test_nonsense_is_refused(desk):
    assert desk.client.post(f"/step?token={desk.token}", data=b"\xff{").status_code == 400
    assert desk.client.get(f"/appeal?token={desk.token}&paper=../x").status_code == 403


def test_practice_has_none_of_the_desks_routes(desk, tmp_path):
    practice = practice_site(PracticeBank(Bank(Course(tmp_path))), Progress(tmp_path / "progress.db"))
    shared = {rule.rule for rule in routes(practice)} & {rule.rule for rule in routes(desk.app)}
    assert shared == {"/"}


def test_typed_text_stays_text(exam):
    markup = "<img src=x>{{7*7}}**b**"
    exam.set_papers([paper(0, named=False)])
    desk = DeskPage(exam.root).type("AAAA")
    pages = [
        desk.type(line).reply["html"] for line in (f"@{markup}", f"\\{markup}", f"#1 {markup}", ":r", "esc")
    ]
    pages += [desk.type("AAAA").appeal(), desk.client.get(f"/matches?token={desk.token}&text=img").text]
    assert all("<img src=x" not in page and markup in plain(page) for page in pages)


def test_the_appeal_page_has_the_standing_decisions_and_no_other_student(exam):
    papers = [paper(number) for number in range(3)]
    papers[1].name = "Secondgiven Secondfamily"
    exam.set_papers(papers)
    desk = DeskPage(exam.root).type("BBBB", "4321", "#1 Theirs alone")
    desk.type("AAAA", "4321", "↑", "100", "#0.5 Wrong script", "undo", "#1 As for 002 on BBBB")
    assert "names another student ('002')" in desk.text
    desk.type("#0 Overruled", "↑", "#0.5 You will lose a mark ## Lenient")
    assert "comment kept as a note" in desk.text  # it stays in sight when the typing runs ahead
    graded = exam.grade(credit=[("forgot-bias", "50%")], reason="secondfamily (s2@example.com) appealed")
    assert said(graded, "50%", "names another student")
    exam.grade(drop=["3a"], reason="Misprint")
    page = plain(desk.appeal())
    for shown in (
        "What is count?",
        "Answer 100 Key 110",
        "You left out the biases.",
        "This mistake earns 50%.",
        "Given 1 of 1.",
        "Given 0 of 1. (Not in force)",
        "Given 0.5 of 1. You will lose a mark",
        "The part is dropped for the whole class. Misprint",
    ):
        assert shown in page
    hidden = ("4321", "Theirs", "econd", "BBBB", "002", "Wrong script", "As for", "Overruled", "Lenient")
    assert not [word for word in hidden if word in page] and page.count("Given 0.5") == 1


def test_the_findings_of_a_rubric_outlast_a_comment_that_is_kept_back(desk):
    page = plain(desk.type("AAAA", " ", " ", " ", "1 Copied by student 03").appeal())
    assert "Met: Says smooth." in page and "Copied" not in page


def test_an_appeal_link_opens_its_own_page_alone_and_only_until_the_next(desk):
    link = desk.type("BBBB", "4321", "AAAA", "100", ":a").reply["link"]
    ticket, page = link.partition("token=")[2], desk.client.get(link).text
    assert desk.token not in link + page and desk.client.get(link).text == page
    assert desk.client.get(f"{link}&paper=BBBB&student=002").text == page
    for rule in routes(desk.app):
        if not rule.rule.startswith("/appeal"):
            method = "POST" if "POST" in rule.methods else "GET"
            refused = desk.client.open(rule.rule, method=method, query_string={"token": ticket})
            assert refused.status_code == 403 and desk.token not in refused.text
    desk.type("BBBB", ":a")
    assert desk.client.get(link).status_code == 403


def test_the_appeal_page_has_earlier_answers_unless_they_may_be_anothers(desk, exam):
    desk.type("AAAA", "/", "↑", "77", "↑", "88", "undo", "", "↑", "100")
    page = plain(desk.appeal())
    assert "It was blank." in page and "It was “77”, which earns 0 of 2." in page
    assert "It was “110”, which earns 2 of 2." in page and "“88”" not in page
    exam.grade(exam.sheet(["003", "5151"], name="a.csv"), exam.sheet(["003", "130"], name="b.csv"))
    page = plain(desk.type("CCCC", "click 1a", "130").appeal())
    assert "5151" not in page and "may have been somebody else's" in page
