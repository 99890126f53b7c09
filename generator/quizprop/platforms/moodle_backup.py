"""A Moodle backup of one activity: a quiz that draws a random question from each category of its bank."""

import json
from collections.abc import Iterator
from itertools import groupby
from string import ascii_lowercase

from quizprop.papers.settings import Settings
from quizprop.platforms.archive import Member, zipped
from quizprop.platforms.moodle_backup_bank import BackupBank
from quizprop.platforms.moodle_bank import Category, QuestionBank
from quizprop.platforms.moodle_records import (
    COURSE_CONTEXT,
    HTML,
    QUIZ_CONTEXT,
    SYSTEM_CONTEXT,
    Record,
    document,
)

_VERSION, _RELEASE = 2024100700, "4.5"  # the Moodle whose format this is
_ACTIVITY = "quiz_1"
_FOLDER = f"activities/{_ACTIVITY}"
_MAX_NAME = 255
# When a student may see something: during the attempt, just after it, while the quiz is open, once it has closed.
_DURING, _JUST_AFTER, _OPEN, _CLOSED = 0x10000, 0x1000, 0x100, 0x10
_RESULTS = ("correctness", "marks", "specificfeedback", "generalfeedback", "rightanswer", "overallfeedback")
_REVIEW_OPTIONS = {
    "reviewattempt": _DURING | _CLOSED,
    "reviewmaxmarks": _DURING | _JUST_AFTER | _OPEN | _CLOSED,
    **{f"review{result}": _CLOSED for result in _RESULTS},
}
# Files that Moodle expects, though we have nothing to put in them, and their root elements.
_EMPTY_FILES = {
    "roles.xml": "roles_definition",
    "groups.xml": "groups",
    "scales.xml": "scales_definition",
    "outcomes.xml": "outcomes_definition",
    f"{_FOLDER}/roles.xml": "roles",
}


def moodle_backup(bank: QuestionBank, settings: Settings) -> bytes:
    """Write the `.mbz` file that restores as a ready quiz, hidden from students."""
    return zipped(_members(bank, settings))


def _members(bank: QuestionBank, settings: Settings) -> Iterator[Member]:
    name = " ".join(settings.title.split())[:_MAX_NAME]
    points = round(sum(category.points for category in bank.categories), 5)
    records = BackupBank(bank)
    yield "moodle_backup.xml", document("moodle_backup", {"information": _information(name, bank.edition)})
    yield from records.members()
    quiz = _quiz(name, points, settings, list(_slots(bank.categories, records)))
    activity = {"@id": 1, "@moduleid": 1, "@modulename": "quiz", "@contextid": QUIZ_CONTEXT, "quiz": quiz}
    used = {"question_categoryref": {"question_category": [{"id": id} for id in records.all_category_ids]}}
    yield f"{_FOLDER}/quiz.xml", document("activity", activity)
    yield f"{_FOLDER}/module.xml", document("module", _module())
    yield f"{_FOLDER}/inforef.xml", document("inforef", used)
    yield f"{_FOLDER}/grades.xml", document("activity_gradebook", {"grade_items": _grade_item(name, points)})
    for path, root in _EMPTY_FILES.items():
        yield path, document(root, {})


def _information(name: str, edition: str) -> Record:
    """What the backup holds, and where it says it is from."""
    activity = {"moduleid": 1, "sectionid": 1, "modulename": "quiz", "title": name, "directory": _FOLDER}
    included = {"activities": 1, "questionbank": 1, "users": 0}
    own = {f"{_ACTIVITY}_included": 1, f"{_ACTIVITY}_userinfo": 0}
    settings = [{"level": "root", "name": name, "value": value} for name, value in included.items()]
    settings += ({"level": "activity", "activity": _ACTIVITY, "name": n, "value": v} for n, v in own.items())
    detail = {"@backup_id": edition[:32], "type": "activity", "format": "moodle2", "mode": 10}  # 10: general
    return {
        "name": "moodle.mbz",
        "moodle_version": _VERSION,
        "moodle_release": _RELEASE,
        "backup_version": _VERSION,
        "backup_release": _RELEASE,
        "backup_date": 0,
        "mnet_remoteusers": 0,
        "include_files": 1,
        "original_wwwroot": "https://quizprop.invalid",
        "original_site_identifier_hash": "quizprop",
        "original_course_id": 2,
        "original_course_fullname": name,
        "original_course_shortname": name,
        "original_course_startdate": 0,
        "original_course_contextid": COURSE_CONTEXT,
        "original_system_contextid": SYSTEM_CONTEXT,
        "details": {"detail": detail},
        "contents": {"activities": {"activity": activity}},
        "settings": {"setting": settings},
    }


def _module() -> Record:
    """The quiz's place in the course. It is hidden, or students could sit it the moment it is restored."""
    return {
        "@id": 1,
        "@version": _VERSION,
        "modulename": "quiz",
        "sectionid": 1,
        "sectionnumber": 0,
        "idnumber": "",
        "visible": 0,
        "visibleold": 0,
        "groupingid": 0,
        "completionexpected": 0,
        "availability": None,
    }


def _quiz(name: str, points: float, settings: Settings, slots: list[Record]) -> Record:
    return {
        "@id": 1,
        "name": name,
        "intro": "",
        "introformat": HTML,
        "timeopen": 0,
        "timeclose": int(settings.deadline.timestamp()) if settings.deadline else 0,
        "timelimit": 60 * settings.duration,
        "overduehandling": "autosubmit",
        "preferredbehaviour": "deferredfeedback",
        "attempts_number": 1,
        **_REVIEW_OPTIONS,
        "questionsperpage": 1,
        "navmethod": "free",
        "shuffleanswers": 0,
        "sumgrades": points,
        "grade": points,
        "browsersecurity": "-",
        "question_instances": {"question_instance": slots},
        "sections": {"section": {"@id": 1, "firstslot": 1, "heading": "", "shufflequestions": 0}},
    }


def _slots(categories: list[Category], records: BackupBank) -> Iterator[Record]:
    """A slot for each category, and a page for each question with its essays."""
    pages = groupby(enumerate(categories), lambda pair: pair[1].label.rstrip(ascii_lowercase))
    for page, (_, on_page) in enumerate(pages, 1):
        for index, category in on_page:
            slot = index + 1
            use = {
                "@id": slot,
                "usingcontextid": QUIZ_CONTEXT,
                "component": "mod_quiz",
                "questionarea": "slot",
            }
            if category.label:
                source = {"question_set_reference": {**use, **_drawn_from(records.category_ids[index])}}
            else:
                entry = records.first_entries[index]
                source = {"question_reference": {**use, "questionbankentryid": entry, "version": None}}
            place = {"@id": slot, "slot": slot, "page": page, "displaynumber": category.label or None}
            yield {**place, "maxmark": category.points, **source}


def _drawn_from(category: int) -> Record:
    """The fields that make a slot draw from this category."""
    condition = {"jointype": 1, "values": [category], "filteroptions": {"includesubcategories": False}}
    return {
        "questionscontextid": QUIZ_CONTEXT,
        "filtercondition": json.dumps({"filter": {"category": condition}}),
    }


def _grade_item(name: str, points: float) -> Record:
    """The quiz's column in the gradebook, hidden as its marks are."""
    item = {
        "@id": 1,
        "itemname": name,
        "itemtype": "mod",
        "itemmodule": "quiz",
        "itemnumber": 0,
        "grademax": points,
        "sortorder": 999,
        "hidden": 1,
        **dict.fromkeys(["categoryid", "scaleid", "outcomeid"]),
    }
    return {"grade_item": item}
