"""What students may read of a marker's words, and what the class may see."""

import pytest

from quizprop.grading.comments import Comments
from quizprop.grading.entries import Answers, Override, ScriptId
from quizprop.grading.records import Records
from quizprop.grading.scores import score_script
from quizprop.papers.index import Papers
from quizprop.papers.key import Key
from quizprop.papers.settings import Settings
from tests.grading.course import paper, said
from tests.grading.test_results import text_of

CLASS = {
    "009001": "Anna Sample",
    "009002": "Mark Example",
    "009003": "Will Testa",
    "009004": "José Núñez",
    "009005": "Tô Thế An",
    "009006": "นายสมชาย ทดสอบ",
    "009007": "สมบูรณ์ ตัวอย่าง",
    "009008": "王小明",
    "009009": "高明",
    "009010": "Adam Müller",
    "009011": "Anna O'Brien",
    "009012": "Max Long",
    "009013": "김민준",
    "009014": "Xiaoming He",
    "009015": "Łukasz Kowalski",
    "009016": "กร สมมติ",
    "009017": "राहुल शर्मा",
    "B-17/4": "Min-jun You",
    "2": "Rose Grant",
    "110": "សុខា គំរូ",
}


@pytest.fixture(scope="module")
def shown():
    """What the first student of the class reads of a comment on 1a."""
    papers = [paper(0) for _ in CLASS]
    for number, (each, (id, name)) in enumerate(zip(papers, CLASS.items(), strict=True)):
        each.id, each.student, each.name = f"K{number}QX", id, name
        each.aliases = {"email": f"u{number}.test@example.com"}
    papers[0].questions[0].text = "The network is trained with Adam."
    known = Papers(Key(seed="1", settings=Settings(title=""), papers=papers))
    records = Records([Answers(paper="K1QX", student="77001", name="Visiting Guestson", answers={})])
    script = ScriptId("K0QX", "009001")
    score = score_script(known, records.script(script), records).parts[0]
    comments = Comments(known, records)
    return lambda text: comments.shown(
        Override(paper="K0QX", part="1a", answer="", points=1, reason=text), script, score
    )


NAMING = """
Same slip as jose nunez | NUNEZ, JOSE did this | like josé's | Jose’s answer | ask josenunez | compare nunez
same as mark | Same as Mark in row 3 | copied from will | Mark copied this | will's answer is identical
Will showed you this | Mark was next to you | You and Will agree | example mark | WILL TESTA | mark and will copied
An wrote the same | same as an | Thế cũng vậy | same as Adam | Mueller has it too | see muller | same as Anna
obrien too | Anna O’Brien | cf. 009004 | cf. 9004 | student 2 has it | b-17/4 | B174 | same as 110 | on k3qx
u3.test@example.com asked | U3.TEST | ลอกสมชายมา | คำตอบเหมือนสมบูรณ์ | เหมือนกรเลย | 答案和王小明一样 | 小明也这样写
王 小明 | 王同学也错了 | 和高明一样 | 和Mark一样 | เหมือนmarkเลย | 김민준과 같음 | 민준이 답 | xiao ming too | minjun
you and mark both did this | Will also wrote this | Mark also lost this
jak u Kowalskiego | lukasz | राहुल जैसा | ដូចសុខាដែរ | as guestson did | 77001 | max long
"""
HARMLESS = """
One mark for the method | Mark deducted for units | You will lose a mark | Will need more detail | Half Mark
See mark scheme | The mark will stand | Mark was reduced | as will be seen | Too long, and max pooling is wrong
Start with an example | Go to an earlier step | The loss rose | Adam uses momentum | Use Adam here
He init is right | You will also need the bias | Mark lost for units
Well done, Anna | Anna Sample, 009001, paper K0QX | 2 sentences are not enough | It should be 110
0.009004 is too small
You wrote too little | คำตอบไม่สมบูรณ์ | กรุณาแสดงวิธีทำ | 方法很高明 | 说明不够清楚 | Full marks | I grant that
"""


def cases(text):
    return [case.strip() for line in text.strip().splitlines() for case in line.split("|")]


@pytest.mark.parametrize("comment", cases(NAMING))
def test_a_comment_that_names_another_student_is_not_shown(shown, comment):
    assert shown(comment) == ""


@pytest.mark.parametrize("comment", cases(HARMLESS))
def test_a_name_that_is_used_as_a_word_is_shown(shown, comment):
    assert shown(comment) == comment


def test_feedback_has_comments_but_no_notes_and_the_marker_is_told(course):
    course.grade(
        course.sheet(["001", "100", "400", "0.5", "B", "#2 Too vague ## Ask the head"], ["002", "7"]),
        override=[("001", "1a", "1")],
        reason="Right method",
        note="Lenient",
    )
    graded = course.grade(override=[("001", "3a", "1")], reason="Neighbour is STUDENT 02", feedback=True)
    assert said(graded, "3a: 1 for 001", "names another student ('STUDENT 02')")
    text = text_of(course.folder / "feedback" / "001-AAAA.pdf")
    assert "Right method" in text and "Too vague" in text
    assert not [word for word in ("Lenient", "the head", "Neighbour") if word in text]
    rows = course.rows("decisions.csv")
    assert [row["note"] for row in rows] == ["Ask the head", "Lenient", ""]
    assert [bool(row["warning"]) for row in rows] == [False, False, True]


def test_a_script_that_may_be_anothers_gets_no_feedback(course):
    sheet = course.sheet(["001", "Student 02", "120"], header=["student", "name", "1a"])
    assert said(course.grade(sheet, feedback=True), "Feedback for 001", "not written")
    assert not list(course.folder.glob("feedback/*"))


def test_the_report_holds_nothing_about_a_student_and_nothing_typed(course):
    course.grade(course.sheet(["001", "100", "400", "a half", "B", "Essay"], ["002", "110"]))
    course.review({"Essay": "2"}, reason="Wordy")
    course.grade(
        override=[("001", "1a", "1")], accept=[("2a", "0.4321")], drop=["3a"], reason="Appealed", note="Hush"
    )
    report = (course.folder / "report.html").read_text(encoding="utf-8")
    private = ("001", "Student 0", "AAAA", "Essay", "Wordy", "Appealed", "Hush", "0.4321", "a half")
    assert not [text for text in private if text in report]
    assert "Dropped" in report and len(course.rows("decisions.csv")) == 4
