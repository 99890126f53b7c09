"""Which of a scan's readings stand, and how a person overrules them."""

import random
import re

import pytest

from benchmarks.classroom import miscalculated
from quizprop import Array, Integer, Number, Shape, quiz
from quizprop.grading.desk_entries import enter_answers
from quizprop.grading.entries import Answers, Points, ScriptId
from quizprop.grading.near_misses import Earning, NearMisses
from quizprop.grading.neighbours import neighbours, within_one
from quizprop.grading.records import Records
from quizprop.marking.marks import mark_question
from quizprop.papers.key import Paper
from quizprop.questions.question import Mistake
from tests.grading.course import Course, arranged, part, question

SCRIPT = ScriptId("AAAA", "001")


def scanned(course, answers, digest="one", **fields):
    records = Records.read(course.folders)
    records.add(Answers(paper="AAAA", student="001", source="s.pdf", scan=digest, answers=answers, **fields))
    records.save(course.folders)


def typed(course, answers):
    records = Records.read(course.folders)
    enter_answers(records, SCRIPT, answers)
    records.save(course.folders)


def scores(course, *files, **requests):
    return {score.id: score for score in course.grade(*files, **requests).scripts[0].parts}


@pytest.mark.parametrize(
    ("rule", "text", "verdict"),
    [
        (Integer(1250), "1250", "right"),
        (Integer(1250), "7777", "wrong"),
        (Integer(1250), "", "blank"),
        *((Integer(1250), text, "review") for text in ["1256", "125", "12500", "1520", "-1250", "12.50"]),
        (Number(0.6949, decimals=3), "0.695", "right"),
        (Number(0.6949, decimals=3), "0.123", "wrong"),
        *(
            (Number(0.6949, decimals=3), text, "review")
            for text in ["0.69", "0.619", "0.594", "0695", "0.6.9"]
        ),
        (Number(0.6961, decimals=3), "0.70", "review"),
        (Number(1.234, decimals=3), "1.234", "right"),
        (Number(1.234, decimals=3), "1.284", "review"),
        (Number(1234, decimals=0), "1.234", "review"),
        (Number(1234, decimals=0), "1.284", "review"),
        (Number(30.7, decimals=1, unit="%"), "30.7", "right"),
        (Array([1234.0, 2.5], decimals=1), "[1.234, 2.5]", "review"),
        (Array([1.25, 2.5, 3.75], decimals=2), "[1.25, 2.50, 9.11]", "partial"),
        (Array([1.25, 2.5, 3.75], decimals=2), "[1.25, 2.80, 9.11]", "review"),
        (Array([[12, 34], [56, 78]], whole=True), "[[12, 34], [56, 18]]", "review"),
        (Array([1, 2], accept="w[0] < w[1]", accept_name="w"), "[72, 13]", "review"),
        (Shape((None, 28, 16)), "(None, 28, 16)", "right"),
        (Shape((None, 28, 16)), "(None, 14, 32)", "wrong"),
        *(
            (Shape((None, 28, 16)), text, "review")
            for text in ["(1, 28, 16)", "(None, 2816)", "(None, 28, 18)"]
        ),
        (Shape((1200, 4500)), "(1, 200, 4, 500)", "review"),
    ],
)
def test_only_right_and_far_readings_stand(tmp_path, rule, text, verdict):
    questions = arranged([question("own/one", [part("a", "x", rule, 1)])])
    course = Course(tmp_path, [Paper(id="AAAA", student="001", questions=questions)])
    scanned(course, {"1a": text})
    score = scores(course)["1a"]
    assert (score.verdict, score.needs_reading, score.by_machine) == (verdict, verdict == "review", True)


@pytest.mark.parametrize(
    ("count", "size", "verdicts"),
    [
        ("100", "400", ("review", "review")),  # a named mistake, but one character from the key
        ("777", "3108", ("wrong", "right")),
        ("777", "3103", ("review", "review")),  # one character from following through
        ("771", "3108", ("review", "review")),  # the earlier answer may be the misread one
        ("116", "464", ("review", "review")),
        ("116", "440", ("review", "right")),
    ],
)
def test_follow_through(course, count, size, verdicts):
    scanned(course, {"1a": count, "1b": size})
    found = scores(course)
    assert (found["1a"].verdict, found["1b"].verdict) == verdicts


@pytest.mark.parametrize(("text", "waits"), [("1250", True), ("-36", False)])
def test_a_named_mistake_stands_only_if_it_is_far(tmp_path, text, waits):
    mistakes = [Mistake("sign", "1250", "Sign.", value=1250), Mistake("sum", "-36", "Sum.", value=-36)]
    questions = arranged([question("own/one", [part("a", "x", Integer(-1250), 1, mistakes=mistakes)])])
    course = Course(tmp_path, [Paper(id="AAAA", student="001", questions=questions)])
    scanned(course, {"1a": text})
    assert scores(course)["1a"].needs_reading == waits
    if not waits:
        assert scores(course, credit=[("sum", "50%")])["1a"].points == 0.5


def test_what_is_accepted_or_credited_counts_as_right(course):
    scanned(course, {"1a": "700", "2a": "0.987"})
    assert {scores(course)[id].verdict for id in ("1a", "2a")} == {"wrong"}
    found = scores(course, accept=[("2a", "0.981")], credit=[("forgot-bias", "50%")])
    assert found["1a"].needs_reading and found["2a"].needs_reading
    assert scores(course, accept=[("2a", "0.987")])["2a"].verdict == "right"


def test_points_for_an_answer_pass_over_a_doubted_reading_of_it(course):
    scanned(course, {"2a": "0.5.0"}, doubts={"2a": "Unsure."})
    records = Records.read(course.folders)
    records.add(Points(part="2a", papers=["AAAA"], answer="0.5.0", points=1))
    records.save(course.folders)
    assert scores(course)["2a"].needs_reading


def test_nothing_on_a_poor_page_loses_marks_unseen(course):
    scanned(course, {"1a": "110", "1b": "", "2a": "0.987", "3a": "B"}, caution="Poor.")
    assert [id for id, score in scores(course).items() if score.needs_reading] == ["1b", "2a", "3a"]


@pytest.mark.parametrize("is_first", [True, False])
def test_a_person_overrules_every_scan(course, is_first):
    if not is_first:
        scanned(course, {"1a": "777", "2a": "0.500", "3a": "A", "4a": ""}, "early", doubts={"4a": "Ink."})
    typed(course, {"1a": "110"})
    course.grade(course.sheet(["001", "", "", "/", "", "#2"]), override=[("001", "1b", "1")])
    scanned(course, {"1a": "999", "1b": "", "2a": "0.500", "3a": "A", "4a": ""}, signs={"1b": "/"})
    found = scores(course)
    assert [score.points for score in found.values()] == [2, 1, 0, 1, 2]
    assert not found["1a"].by_machine and found["3a"].by_machine and not course.grade().reviews


def test_two_scans_that_differ_are_a_conflict(course):
    scanned(
        course, {"1a": "110", "1b": "", "2a": "0.500", "3a": "A"}, doubts={"1b": "Cut."}, signs={"1b": "?"}
    )
    scanned(course, {"1a": "170", "1b": "440", "2a": "0.5000", "3a": "A"}, "two", doubts={"3a": "Faint."})
    found = scores(course)
    assert found["1a"].conflict and found["2a"].conflict and found["3a"].needs_reading
    assert found["1b"].verdict == "right"


def test_the_review_list_settles_readings(course):
    scanned(course, {"1a": "116", "1b": "464", "4a": ""}, doubts={"4a": "Ink."})
    course.grade()
    rows = {row["part"]: row for row in course.rows("review.csv")}
    rows["1a"]["reading"], rows["4a"]["points"] = "116", "2"
    course.sheet(*(row.values() for row in rows.values()), name=course.folders.review_list, header=rows["1a"])
    found = scores(course)
    assert [found[id].points for id in ("1a", "1b", "4a")] == [0, 1, 2]


def test_both_measures_of_nearness_agree():
    texts = ["", "1", "12", "21", "112", "121", "211", "1.2", "-12", "1212", "2121"]
    assert all(within_one(a, b) == (a == b or b in neighbours(a)) for a in texts for b in texts)


@pytest.mark.parametrize(
    "template", ["parameters/dense", "losses/cross-entropy", "normalization/batch-norm-forward"]
)
def test_no_neighbour_of_a_far_answer_earns_more(tmp_path, template):
    """Every neighbour is marked in full, which is what the product is spared."""
    chance, (asked,) = (
        random.Random(1),
        quiz(template, count=1, seed=1, root=tmp_path, formats="md").key.papers[0].questions,
    )
    for _ in range(12):
        answers = {}
        for one in asked.parts:
            rule = one.rule.with_value(miscalculated(one.rule, chance)) if chance.random() < 0.6 else one.rule
            answers[one.label] = rule.text if isinstance(rule, Array) else rule.text.replace(",", "")
        marks = mark_question(asked, answers)
        for one in asked.parts:
            text, credit = answers[one.label], marks[one.label].credit
            if credit < 1 and not NearMisses(asked, answers, 0.5).doubt(one, credit, Earning()):
                for entry in re.finditer(r"-?[\d.]+", text):
                    for other in filter(re.compile(r"-?\d+(\.\d+)?").fullmatch, neighbours(entry[0])):
                        changed = answers | {one.label: text[: entry.start()] + other + text[entry.end() :]}
                        assert mark_question(asked, changed)[one.label].credit <= credit, (text, other)
