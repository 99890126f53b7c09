"""All that is printed for a student goes through the catalogue, and a translated worksheet is read back."""

import re
from gettext import NullTranslations

import pytest

from quizprop.locale import translated, using
from quizprop.questions.bank import Bank
from quizprop.render.markdown import paper_markdown, solutions_markdown
from quizprop.render.pages import paper_source, solutions_source
from quizprop.render.pdf import compile_pdf
from quizprop.render.wording import TOPIC_TITLES
from quizprop.responses.worksheet import read_worksheet
from tests.course import page_texts
from tests.pseudo_language import english_in, pseudo_language
from tests.render.every_kind import SETTINGS, paper


class Chinese(NullTranslations):
    """It puts its placeholders first or last, with no spaces."""

    def gettext(self, text):
        return {
            "Answer {label}": "第{label}题答案",
            "Name": "姓名",
            "Paper {code}": "{code}卷",
            "Question {number}": "第{number}题",
        }.get(text, text)


LANGUAGES = [lambda: using(NullTranslations()), pseudo_language, lambda: using(Chinese())]


@pytest.mark.parametrize("source", [paper_source, solutions_source])
def test_no_english_is_left_in_a_pdf(source):
    with pseudo_language():
        text = " ".join(page_texts(compile_pdf(source(paper(), SETTINGS))))
    assert english_in(text) == set()
    assert "Папер 7349" in text and "Паге 1 оф" in text


@pytest.mark.parametrize("markdown", [paper_markdown, solutions_markdown])
def test_no_english_is_left_in_markdown(markdown):
    with pseudo_language():
        assert english_in(re.sub(r"\$.*?\$|```python", "", markdown(paper(), SETTINGS))) == set()


def test_the_reasons_of_the_kinds_are_kept_in_english_and_can_be_translated():
    texts = [
        "",
        "7",
        "0.64",
        "1, 3",
        "[1, 2]",
        "[7, 7]",
        "0.3, 0.5",
        "A",
        "A, B",
        "A, B, C",
        "x",
        "x +",
        "9" * 4000,
    ]
    with pseudo_language():
        for rule in (part.rule for part in paper().parts if part.kind != "code"):
            for mark in map(rule.mark, [rule.text, *texts]):
                assert english_in(mark.reason) and not english_in(translated(mark.reason)), mark.reason


def test_every_topic_of_the_bank_has_a_title_to_translate():
    assert {id.partition("/")[0] for id in Bank().all_ids} == TOPIC_TITLES.keys()


def filled(worksheet, answers):
    return re.sub(
        r"(?m)^\*\*\D*(\d+[a-z])[^:]*:\*\* $", lambda line: line[0] + answers.get(line[1], ""), worksheet
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_worksheet_is_read_back_in_any_language(language):
    with language():
        worksheet = paper_markdown(paper(), SETTINGS)
    answers = {part.label: part.answer for part in paper().parts} | {"5b": "Так:\n**Шаг 1a:** да"}
    (blank,) = read_worksheet(worksheet, "sheet.md")
    (sheet,) = read_worksheet(filled(worksheet, answers), "sheet.md")
    assert blank.answers == dict.fromkeys(answers, "")
    assert (sheet.paper, sheet.name, sheet.answers) == ("7349", "Аня Ли", answers)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_listing_that_is_never_closed_ends_at_the_next_question(language):
    with language():
        worksheet = filled(paper_markdown(paper(), SETTINGS), {"1e": "\n```\n## step 1 (of 2)\n(2, 3)"})
    assert read_worksheet(worksheet, "sheet.md")[0].answers["1e"] == "## step 1 (of 2)\n(2, 3)"
