"""The question bank of a Moodle backup: `questions.xml`, and the pictures that `files.xml` lists."""

import hashlib
from collections.abc import Iterator
from html import escape
from itertools import count

from quizprop.platforms.archive import Member
from quizprop.platforms.cloze import Blank
from quizprop.platforms.moodle_bank import ESSAY_OPTIONS, BankQuestion, QuestionBank, Text
from quizprop.platforms.moodle_records import HTML, QUIZ_CONTEXT, Record, Written, document, element
from quizprop.platforms.xml_text import DECLARATION, legal

_TOP, _EXAM = 1, 2  # the categories above those that hold questions
_MODULE_LEVEL = 70  # the bank is the quiz's own, so that no two restored copies share a question
_VERTICAL, _HORIZONTAL = 1, 2
_NO_UNITS = 3


class BackupBank:
    """A bank's records. `members` numbers the questions as it writes them, and then `first_entries` is known."""

    def __init__(self, bank: QuestionBank) -> None:
        self._bank = bank
        self._ids = count(1)
        self._files: list[Record] = []
        self._contents: dict[str, bytes] = {}  # by hash
        self.category_ids = range(_EXAM + 1, _EXAM + 1 + len(bank.categories))
        self.all_category_ids = [_TOP, _EXAM, *self.category_ids]
        self.first_entries: list[int] = []  # the id of each category's first question

    def members(self) -> Iterator[Member]:
        """The bank's files in the archive."""
        yield "questions.xml", map(legal, self._questions_xml())
        yield "files.xml", document("files", {"file": self._files})
        for digest, data in self._contents.items():
            yield f"files/{digest[:2]}/{digest}", [data]

    def _questions_xml(self) -> Iterator[str]:
        yield f"{DECLARATION}<question_categories>"
        yield self._category(_TOP, 0, "top", [])
        yield self._category(_EXAM, _TOP, self._bank.title, [])
        for id, category in zip(self.category_ids, self._bank.categories, strict=True):
            questions = [row for one in category.questions for row in self._questions(one, category.points)]
            self.first_entries.append(questions[0]["@id"])
            yield self._category(id, _EXAM, category.title, questions)
        yield "</question_categories>"

    def _category(self, id: int, parent: int, name: str, questions: list[Record]) -> str:
        record = {
            "@id": id,
            "name": name,
            "contextid": QUIZ_CONTEXT,
            "contextlevel": _MODULE_LEVEL,
            "contextinstanceid": 1,
            "info": "",
            "infoformat": HTML,
            "stamp": self._stamp(id),
            "parent": parent,
            "sortorder": id,
            "idnumber": None,
            "question_bank_entries": {"question_bank_entry": [_entry(one, id) for one in questions]},
        }
        return element("question_category", record)

    def _questions(self, question: BankQuestion, points: float) -> list[Record]:
        """A question's record, and then one for each of its blanks, which Moodle keeps as questions too."""
        id = next(self._ids)
        self._add_files(id, "question", "questiontext", question.text)
        self._add_files(id, "question", "generalfeedback", question.solution)
        record = self._question(id, question.name, question.text.html, question.solution.html)
        if question.type == "description":
            return [{**record, "defaultmark": 0, "qtype": "description", "length": 0}]
        if question.type == "essay":
            self._add_files(id, "qtype_essay", "graderinfo", question.solution)
            return [{**record, **_typed("essay", points, _essay(id, question.solution))}]
        blanks = [self._blank(blank, id, question.name) for blank in question.blanks]
        sequence = {"@id": id, "question": id, "sequence": ",".join(str(blank["@id"]) for blank in blanks)}
        weight = sum(blank.weight for blank in question.blanks)
        return [{**record, **_typed("multianswer", weight, {"multianswer": sequence})}, *blanks]

    def _question(self, id: int, name: str, html: str, solution: str = "") -> Record:
        """The fields that every type of question has."""
        return {
            "@id": id,
            "parent": 0,
            "name": name,
            "questiontext": html,
            "questiontextformat": HTML,
            "generalfeedback": solution,
            "generalfeedbackformat": HTML,
            "penalty": 0,
            "length": 1,
            "stamp": self._stamp(id),
            "createdby": None,
            "modifiedby": None,
        }

    def _blank(self, blank: Blank, parent: int, name: str) -> Record:
        id = next(self._ids)
        answer_ids = [next(self._ids) for _ in blank.alternatives]
        question_type, options = _blank_options(blank, id, answer_ids)
        typed = _typed(question_type, blank.weight, {"answers": _answers(blank, answer_ids), **options})
        return {**self._question(id, name, blank.source), "parent": parent, **typed}

    def _add_files(self, question: int, component: str, area: str, text: Text) -> None:
        for file in text.files:
            digest = hashlib.sha1(file.data, usedforsecurity=False).hexdigest()
            self._contents[digest] = file.data
            self._files.append(
                {
                    "@id": next(self._ids),
                    "contenthash": digest,
                    "contextid": QUIZ_CONTEXT,
                    "component": component,
                    "filearea": area,
                    "itemid": question,
                    "filepath": "/",
                    "filename": file.name,
                    "filesize": len(file.data),
                    "mimetype": f"image/{file.format.replace('svg', 'svg+xml')}",
                    **dict.fromkeys(["status", "timecreated", "timemodified", "sortorder"], 0),
                    **dict.fromkeys(["userid", "source", "author", "license"]),
                    **dict.fromkeys(["repositorytype", "repositoryid", "reference"]),
                }
            )

    def _stamp(self, id: int) -> str:
        """The name by which Moodle knows a category or question across sites."""
        return f"quizprop+{self._bank.edition[:16]}+{id}"


def _entry(question: Record, category: int) -> Record:
    """A question as the only version of an entry in the bank."""
    id = question["@id"]
    version = {"@id": id, "version": 1, "status": "ready", "questions": {"question": question}}
    return {
        "@id": id,
        "questioncategoryid": category,
        "idnumber": None if question["parent"] else question["name"],
        "ownerid": None,
        "question_version": {"question_versions": version},
    }


def _typed(question_type: str, mark: float, options: Record) -> Record:
    """The fields that give a question its type."""
    return {"defaultmark": mark, "qtype": question_type, f"plugin_qtype_{question_type}_question": options}


def _essay(id: int, solution: Text) -> Record:
    texts = {"graderinfo": solution.html, "responsetemplate": ""}
    return {"essay": {"@id": id, **ESSAY_OPTIONS, "attachmentsrequired": 0, **_html_fields(texts)}}


def _answers(blank: Blank, ids: list[int]) -> Written:
    """A blank's answers. They are most of a backup, so they are written directly."""
    # Ticked options add up, so the right ones share the marks.
    shares = sum(one.percent > 0 for one in blank.alternatives) if "MULTIRESPONSE" in blank.type else 1
    text_format = HTML if blank.type.startswith("MULTI") else 0
    answers = (
        f'<answer id="{id}"><answertext>{escape(answer, quote=False)}</answertext>'
        f"<answerformat>{text_format}</answerformat>"
        f"<fraction>{percent / 100 / (shares if percent > 0 else 1):.7f}</fraction>"
        f"<feedback>{escape(feedback, quote=False)}</feedback><feedbackformat>{HTML}</feedbackformat></answer>\n"
        for id, (percent, answer, feedback, _) in zip(ids, blank.alternatives, strict=True)
    )
    return Written("".join(answers))


def _blank_options(blank: Blank, id: int, answer_ids: list[int]) -> tuple[str, Record]:
    """The type of question that a blank is, and its records besides the answers."""
    if blank.type == "NUMERICAL":
        units = {"@id": id, "showunits": _NO_UNITS, "unitsleft": 0, "unitgradingtype": 0, "unitpenalty": 1}
        tolerances = [
            {"@id": answer, "answer": answer, "tolerance": one.tolerance}
            for answer, one in zip(answer_ids, blank.alternatives, strict=True)
        ]
        return "numerical", {
            "numerical_options": {"numerical_option": units},
            "numerical_records": {"numerical_record": tolerances},
        }
    if blank.type.startswith("SHORTANSWER"):
        return "shortanswer", {"shortanswer": {"@id": id, "usecase": int(blank.type.endswith("_C"))}}
    options = {
        "@id": id,
        "layout": _HORIZONTAL if blank.type.endswith("_H") else _VERTICAL,
        "single": int(blank.type.startswith("MULTICHOICE")),
        **dict.fromkeys(
            ["shuffleanswers", "answernumbering", "shownumcorrect", "showstandardinstruction"], 0
        ),
        **_html_fields(
            dict.fromkeys(["correctfeedback", "partiallycorrectfeedback", "incorrectfeedback"], "")
        ),
    }
    return "multichoice", {"multichoice": options}


def _html_fields(texts: dict[str, str]) -> Record:
    """These text fields, each with its format."""
    return {**texts, **{f"{name}format": HTML for name in texts}}
