"""The quiz in `moodle.mbz`, read as Moodle's restore would follow its ids."""

import hashlib
import json
import re
from datetime import UTC, datetime
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from quizprop import Choice, Code, Number, Written, export
from quizprop.papers.key import encode_key
from quizprop.questions.figures import Column, Diagram
from quizprop.questions.question import Mistake
from tests.platforms.conftest import part, question, save_key
from tests.platforms.moodle_reader import LEFT_ALONE, read_moodle

QUIZ = "activities/quiz_1"
CLOSED = 0x10


def paper(a):
    number = part(
        Number(a / 7), Mistake("twice", f"{2 * a / 7:.3g}", "Not #2 ~ `a<b` $x^{2}$", 2 * a / 7, credit=0.5)
    )
    ticks = part(Choice(["a & b", "c}", "d"], [0, 1], many=True), points=0.5)
    code = [
        part(Code("y = ___", text, {"a": 2.0, "b": 3.0}), prompt="") for text in ("a * b", "{'k': '#<&'}")
    ]
    figures = {"net": Diagram([Column(2), Column(a)], "A net")}
    return [
        question(number, ticks, part(Choice(["x", "y"], [1])), text="![x](figure:net)", figures=figures),
        question(*code, part(Written("So."), points=3), text="```python\nu = ⟦b⟧\nv = ⟦a⟧\n```"),
    ]


class Backup:
    def __init__(self, root, **settings):
        key = save_key(root, [paper(a) for a in (3, 4)])
        key = replace(key, settings=replace(key.settings, **settings))
        (root / "answer_keys/exam/key.json").write_bytes(encode_key(key))
        self.exported = export("exam", "moodle", root=root)
        with ZipFile(self.exported.backup) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.quiz, self.bank = self.xml(f"{QUIZ}/quiz.xml").find("quiz"), self.xml("questions.xml")
        self.questions = {node.get("id"): node for node in self.bank.iterfind(".//questions/question")}

    def xml(self, name):
        return ElementTree.fromstring(self.files[name])

    def drawn_by(self, slot):
        """The questions that a slot may show."""
        if entry := slot.findtext("question_reference/questionbankentryid"):
            return self.bank.findall(f".//question_bank_entry[@id='{entry}']//questions/question")
        (id,) = json.loads(slot.findtext(".//filtercondition"))["filter"]["category"]["values"]
        assert str(id) in [node.text for node in self.xml(f"{QUIZ}/inforef.xml").iter("id")]
        return self.bank.findall(f"question_category[@id='{id}']//questions/question[parent='0']")


def test_the_quiz_is_ready_and_each_slot_draws_its_own_question(tmp_path):
    deadline = datetime(2027, 2, 1, tzinfo=UTC)
    backup = Backup(
        tmp_path, title="CS <1> & ทดสอบ", duration=45, appendix="Formulas here.", deadline=deadline
    )
    slots = backup.quiz.findall(".//question_instance")
    assert [
        (
            slot.findtext("page"),
            float(slot.findtext("maxmark")),
            [q.findtext("name") for q in backup.drawn_by(slot)],
        )
        for slot in slots
    ] == [
        ("1", 0, ["Instructions"]),
        ("2", 2.5, ["P0QX-1abc", "P1QX-1abc"]),
        ("3", 2, ["P0QX-2ab", "P1QX-2ab"]),
        ("3", 3, ["P1QX-2c"]),
    ]
    assert [slot.findtext("displaynumber") for slot in slots[1:]] == ["1", "2", "2c"]
    assert "Formulas here." in backup.drawn_by(slots[0])[0].findtext("questiontext")
    settings = {"name": "CS <1> & ทดสอบ", "timelimit": "2700", "timeclose": "1801440000", "grade": "7.5"}
    assert {name: backup.quiz.findtext(name) for name in settings} == settings
    assert (
        backup.quiz.findtext("sumgrades") == backup.xml(f"{QUIZ}/grades.xml").findtext(".//grademax") == "7.5"
    )


def test_students_see_no_quiz_until_it_is_shown_and_no_result_until_it_closes(tmp_path):
    backup = Backup(tmp_path)
    assert backup.xml(f"{QUIZ}/module.xml").findtext("visible") == "0"
    review = {node.tag: int(node.text) for node in backup.quiz if node.tag.startswith("review")}
    assert len(review) == 8
    assert {name for name, times in review.items() if times != CLOSED} == {"reviewattempt", "reviewmaxmarks"}
    assert (backup.quiz.findtext("attempts_number"), backup.quiz.findtext("timeclose")) == ("1", "0")


def test_each_blank_is_stored_as_moodle_would_import_it_from_the_xml(tmp_path):
    backup = Backup(tmp_path)
    imported = {one.name: one for pool in read_moodle(backup.exported.path).values() for one in pool}
    clozes = [node for node in backup.questions.values() if node.findtext("qtype") == "multianswer"]
    assert len(clozes) == 4
    for node in clozes:
        cloze = imported[node.findtext("name")]
        children = [backup.questions[id] for id in node.findtext(".//sequence").split(",")]
        sources = {f"{{#{n}}}": child.findtext("questiontext") for n, child in enumerate(children, 1)}
        assert re.findall(r"\{#\d+\}", node.findtext("questiontext")) == list(sources)
        assert all(source in cloze.html for source in sources.values())
        for child, blank in zip(children, cloze.blanks, strict=True):
            assert (child.findtext("parent"), int(child.findtext("defaultmark"))) == (
                node.get("id"),
                blank.weight,
            )
            shares = 2 if blank.kind == "MULTIRESPONSE" else 1
            assert stored(child) == [
                (one.answer, pytest.approx(min(one.fraction, one.fraction / shares)), one.feedback)
                for one in blank.alternatives
            ]


def stored(blank):
    tolerances = {one.findtext("answer"): one.findtext("tolerance") for one in blank.iter("numerical_record")}
    return [
        (
            ":".join(
                filter(
                    None, [LEFT_ALONE.sub(r"\1", one.findtext("answertext")), tolerances.get(one.get("id"))]
                )
            ),
            float(one.findtext("fraction")),
            LEFT_ALONE.sub(r"\1", one.findtext("feedback")),
        )
        for one in blank.iterfind(".//answers/answer")
    ]


def test_every_picture_belongs_to_the_question_that_shows_it(tmp_path):
    backup = Backup(tmp_path)
    shown = {
        (id, "questiontext", name)
        for id, node in backup.questions.items()
        for name in re.findall(r'@@PLUGINFILE@@/([^"]+)', node.findtext("questiontext"))
    }
    files = backup.xml("files.xml")
    assert len(shown) == 2
    assert {tuple(map(file.findtext, ("itemid", "filearea", "filename"))) for file in files} == shown
    for digest in (file.findtext("contenthash") for file in files):
        assert hashlib.sha1(backup.files[f"files/{digest[:2]}/{digest}"]).hexdigest() == digest
