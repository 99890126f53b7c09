"""A PDF for each student, under `feedback/` beside the key."""

import hashlib
import re
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec.structs import replace

from quizprop.course.course import Course
from quizprop.course.output import Output
from quizprop.course.packed import remove_packed
from quizprop.errors import QuizpropError
from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.comments import Comments
from quizprop.grading.entries import ScriptId
from quizprop.grading.loose_ends import LooseEnds
from quizprop.grading.scanned import Scans
from quizprop.locale import gettext
from quizprop.papers.settings import Settings
from quizprop.render.pdf import compile_pdf
from quizprop.reports.feedback import Feedback, feedback_source
from quizprop.reports.own_crops import OwnCrops
from quizprop.reports.revision import advice_on, weak_spots
from quizprop.workers import Workers

_SCRIPTS_CUT_AT_ONCE = 250
_IMPERFECT = "?"  # in the ledger, after the digest of a PDF that shows some characters by number


def write_feedback(
    book: ClassMarks, comments: Comments, scans: Scans, output: Output, *, afresh: bool
) -> list[str]:
    """Write every PDF that is not made from what is on record now, and remove those of withdrawn scripts.

    `afresh` also makes those that have been deleted, or that lacked a font. Returns what went wrong.
    """
    folder, ledger = output.folders.keys / "feedback", output.folders.keys / ".feedback.json"
    settings, crops = book.papers.key.settings, OwnCrops(scans)
    templates = {score.question.template for script in book.scripts for score in script.parts}
    advice, problems = advice_on(templates, Course(output.folders.root), settings.framework)
    # With the keys in hand, a student could fill in a page that has not turned up yet.
    held = {one.script: "a page of its sheet is missing" for one in LooseEnds(scans).incomplete}
    held |= {script.id: "the script may be somebody else's" for script in book.scripts if script.dispute}
    problems += [f"Feedback for {script}: not written while {why}." for script, why in held.items()]
    by_file = {
        file_name(script.id): Feedback(
            script,
            comments.for_feedback(script),
            {spot.template: advice[spot.template] for spot in weak_spots(script)},
            crops={},  # until the PDF is about to be made
        )
        for script in book.scripts
        if script.id not in held
    }
    # A word of the catalogue tells the language.
    common = [version("quizprop"), gettext("Feedback"), settings]
    digests = {name: _digest(one, crops.stamps(one.script), common) for name, one in by_file.items()}
    for path in folder.glob("*.pdf"):
        if path.name not in digests:
            output.remove(path)
    made = _read_ledger(ledger)
    current = {name for name, digest in made.items() if digest.removesuffix(_IMPERFECT) == digests.get(name)}
    if not current == made.keys() == digests.keys():
        remove_packed(output, "feedback")
    if afresh:
        current = {name for name in current if made[name] == digests[name] and (folder / name).exists()}
    digests |= {name: made[name] for name in current}
    due = [feedback for name, feedback in by_file.items() if name not in current]
    with Workers(len(due)) as workers:
        results = _typeset_all(due, crops, settings, workers)
        for (script, *_), (pdf, trouble) in zip(due, results, strict=True):
            path = folder / file_name(script.id)
            if trouble:
                problems.append(f"Feedback for {script.id}: {trouble}")
                digests[path.name] += _IMPERFECT
            if pdf:
                output.write(path, pdf)
            else:
                output.remove(path)
                del digests[path.name]
    output.write(ledger, msgspec.json.encode(digests), overwrite=True)
    return problems


def _typeset_all(
    due: list[Feedback], crops: OwnCrops, settings: Settings, workers: Workers
) -> Iterator[tuple[bytes, str]]:
    """Make the PDFs in order. Crops are cut a batch at a time, since a large class's would fill the memory."""
    size = _SCRIPTS_CUT_AT_ONCE if any(crops.stamps(one.script) for one in due) else len(due) or 1
    for start in range(0, len(due), size):
        batch = [one._replace(crops=crops.pictures(one.script)) for one in due[start : start + size]]
        yield from workers.map(partial(_typeset, settings), batch, "Feedback")


def _digest(feedback: Feedback, stamps: dict[str, str], common: object) -> str:
    """Hash all that a PDF is made from. A question is taken once, and not with each of its parts.

    The catalogue's words are left out, since they follow from the rest: the reasons for marks, and all
    but the values of a comment that is a `Message`. `stamps` stand for the crops, which are slow to cut.
    """
    script = feedback.script
    questions = {score.question.slot: score.question for score in script.parts}
    marks = [replace(score, question=None, part=None, reason="") for score in script.parts]
    content = [common, questions, feedback._replace(script=replace(script, parts=marks)), stamps]
    return hashlib.sha256(msgspec.json.encode(content, enc_hook=lambda message: message.values)).hexdigest()


def _read_ledger(path: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
    except (FileNotFoundError, ValueError):
        return {}  # then every PDF is renewed


def file_name(script: ScriptId) -> str:
    return f"{file_stem(script)}.pdf"


def file_stem(script: ScriptId) -> str:
    """Name a script's files. A student's id never steers the path, and two ids never share a file."""
    student = re.sub(r"[^A-Za-z0-9_@]+", "-", script.student).strip("-")[:60]
    digest = hashlib.sha256(script.student.encode()).hexdigest()[:8] if student != script.student else ""
    return "-".join(filter(None, [student, digest, script.paper]))


def _typeset(settings: Settings, feedback: Feedback) -> tuple[bytes, str]:
    """Make one PDF, and say what went wrong, if anything. Characters that no font has are shown by number."""
    source = partial(feedback_source, feedback, settings)
    try:
        return compile_pdf(source()), ""
    except QuizpropError as error:
        try:
            pdf = compile_pdf(source(_spelt_out))
        except QuizpropError:
            return b"", f"not written. {error.message} {error.hint}"
        return pdf, f"some characters are shown by number. {error.message} {error.hint}"


def _spelt_out(text: str) -> str:
    return re.sub(r"[^\n -~¡-ſΑ-Ρα-ω‘’“”–—…−√≈]", lambda match: f"[U+{ord(match[0]):04X}]", text)
