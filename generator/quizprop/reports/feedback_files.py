"""A PDF for each student, under `feedback/` beside the key."""

import hashlib
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from quizprop.course.output import Output
from quizprop.course.packed import remove_packed
from quizprop.errors import QuizpropError
from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.comments import Comments
from quizprop.grading.entries import ScriptId
from quizprop.grading.loose_ends import LooseEnds
from quizprop.grading.scanned import Scans
from quizprop.grading.scores import ScriptScore
from quizprop.papers.settings import Settings
from quizprop.render.pdf import compile_pdf
from quizprop.reports.feedback import feedback_source
from quizprop.reports.own_crops import OwnCrops
from quizprop.workers import Workers

_SCRIPTS_CUT_AT_ONCE = 250


class Feedback(NamedTuple):
    """What one student's PDF shows."""

    script: ScriptScore
    comments: dict[str, list[str]]
    crops: dict[str, bytes]  # empty until the PDF is about to be made


def write_feedback(
    book: ClassMarks, comments: Comments, scans: Scans, output: Output, *, afresh: bool
) -> list[str]:
    """Write every PDF that is not made from what is on record now, and remove those of withdrawn scripts.

    Returns what went wrong.
    """
    folder, ledger = output.folders.keys / "feedback", output.folders.keys / ".feedback.json"
    settings, crops = book.papers.key.settings, OwnCrops(scans)
    # With the keys in hand, a student could fill in a page that has not turned up yet.
    held = {one.script: "a page of its sheet is missing" for one in LooseEnds(scans).incomplete}
    held |= {script.id: "the script may be somebody else's" for script in book.scripts if script.dispute}
    problems = [f"Feedback for {script}: not written while {why}." for script, why in held.items()]
    by_file = {
        file_name(s.id): Feedback(s, comments.for_feedback(s), {}) for s in book.scripts if s.id not in held
    }
    digests = {
        name: _digest(feedback, crops.stamps(feedback.script), settings) for name, feedback in by_file.items()
    }
    for path in folder.glob("*.pdf"):
        if path.name not in digests:
            output.remove(path)
    made = _read_ledger(ledger)
    if not made or not made.items() <= digests.items():
        remove_packed(output, "feedback")
    made = {} if afresh else made
    due = [feedback for name, feedback in by_file.items() if made.get(name) != digests[name]]
    with Workers(len(due)) as workers:
        results = _typeset_all(due, crops, settings, workers)
        for (script, *_), (pdf, trouble) in zip(due, results, strict=True):
            path = folder / file_name(script.id)
            if pdf:
                output.write(path, pdf)
            else:
                output.remove(path)
                del digests[path.name]
            if trouble:
                problems.append(f"Feedback for {script.id}: {trouble}")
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


def _digest(feedback: Feedback, stamps: dict[str, str], settings: Settings) -> str:
    """Hash all that a PDF is made from. A question is taken once, and not with each of its parts.

    The catalogue's words are left out, since they follow from the rest: the reasons for marks, and all
    but the values of a comment that is a `Message`. `stamps` stand for the crops, which are slow to cut.
    """
    script = feedback.script
    questions = {score.question.slot: score.question for score in script.parts}
    marks = [replace(score, question=None, part=None, reason="") for score in script.parts]
    content = [settings, questions, replace(script, parts=marks), feedback.comments, stamps]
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
    source = partial(feedback_source, feedback.script, feedback.comments, settings, crops=feedback.crops)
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
