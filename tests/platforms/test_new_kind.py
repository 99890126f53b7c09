"""A kind that nothing outside its own class knows of is printed, marked and exported."""

from msgspec.structs import replace

from quizprop.answers import Answer
from quizprop.answers.inputs import Line
from quizprop.answers.mark import RIGHT, WRONG
from quizprop.marking.marks import mark_question
from quizprop.papers.assembly import numbered
from quizprop.papers.index import Papers
from quizprop.papers.key import Key, Paper
from quizprop.papers.settings import Settings
from quizprop.papers.sheet_plan import plan_sheet
from quizprop.platforms.attempts import Tags
from quizprop.platforms.canvas import canvas_zip
from quizprop.platforms.moodle import moodle_xml
from quizprop.platforms.moodle_answers import Typed, read_cell
from quizprop.platforms.moodle_bank import question_bank
from quizprop.platforms.pools import TAG
from quizprop.questions.question import Mistake
from quizprop.render.markdown import paper_markdown, solutions_markdown
from quizprop.render.pages import key_sheet_source, paper_source, solutions_source
from quizprop.render.pdf import compile_pdf
from tests.course import page_texts
from tests.platforms.canvas_reader import read_canvas
from tests.platforms.conftest import part, question
from tests.platforms.moodle_reader import read_moodle

SETTINGS = Settings(title="Exam", answer_sheet=True)


class Bits(Answer):
    value: str

    @property
    def input(self):
        return Line("digits", 8, unit="in base 2")

    @property
    def instruction(self):
        return "eight bits"

    @property
    def text(self):
        return self.value

    def with_answer(self, text, asked=None):
        return replace(self, value=text)

    def _judge(self, text, asked):
        return RIGHT if text.replace(" ", "") == self.value else WRONG


def paper_with(bits):
    backwards = Mistake("backwards", bits[::-1], "You began at the wrong end.")
    return Paper(id="K7QX", questions=numbered([question(part(Bits(bits), backwards))]))


PAPER = paper_with("00101101")
KEY = Key(seed="1", settings=SETTINGS, papers=[PAPER])


def printed(source):
    return " ".join(" ".join(page_texts(compile_pdf(source(PAPER, SETTINGS)))).split())


def test_its_paper_and_answer_sheet_ask_for_it_and_tell_nothing_of_its_key():
    assert "(eight bits)" in printed(paper_source)
    assert "*(eight bits; 1 point)*\n\n**Answer 1a:**" in paper_markdown(PAPER, SETTINGS)
    source = paper_source(PAPER, SETTINGS)
    assert "beside: answer-box(6em)" in paper_source(PAPER, Settings(title="Exam"))
    assert plan_sheet([PAPER], "a4").layout.parts["1a"].type == "comb"
    assert source == paper_source(paper_with("1"), SETTINGS)


def test_its_key_and_mistakes_are_printed():
    assert "00101101" in printed(key_sheet_source).replace(" ", "")
    for solutions in (printed(solutions_source), solutions_markdown(PAPER, SETTINGS)):
        assert "00101101" in solutions and "10110100" in solutions and "the wrong end" in solutions


def test_it_is_marked_with_its_named_mistakes():
    right, named = (
        mark_question(PAPER.questions[0], {"1a": text})["1a"] for text in ("0010 1101", "1011 0100")
    )
    assert (right.verdict, named.mistake) == ("right", "backwards")


def test_it_is_a_text_box_on_moodle_and_comes_back(tmp_path):
    bank = question_bank(KEY)
    xml, (change,) = moodle_xml(bank), bank.changes
    (tmp_path / "moodle.xml").write_bytes(xml)
    ((cloze,),) = read_moodle(tmp_path / "moodle.xml").values()
    assert "eight bits" in cloze.visible and "in base 2" in cloze.visible and "00101101" not in cloze.visible
    assert [cloze.grade([text]) for text in ("00101101", "10110100")] == [1, 0]
    assert "the wrong end" in cloze.blanks[0].match("10110100").feedback
    assert "list of spellings" in change.what
    cell = cloze.summary(["0010 1101"])
    asked = Tags(Papers(KEY)).asked(TAG.search(cloze.visible))
    assert read_cell(cell, asked, is_html=True) == {"a": Typed("0010 1101")}


def test_it_is_a_blank_on_canvas(tmp_path):
    (tmp_path / "canvas.zip").write_bytes(canvas_zip(KEY)[0])
    ((item,),) = read_canvas(tmp_path / "canvas.zip")[1].values()
    assert [item.grade([text]) for text in ("00101101", "10110100")] == [1, 0]
