"""A PDF for each student, under `feedback/` beside the key."""

import hashlib
import re
from functools import partial
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.grading.entries import ScriptId
from quizprop.grading.feedback import feedback_source
from quizprop.grading.gradebook import Gradebook
from quizprop.grading.scores import ScriptScore
from quizprop.jobs.output import Output
from quizprop.jobs.workers import Workers
from quizprop.papers.key import Settings
from quizprop.render.pdf import compile_pdf


def write_feedback(
    book: Gradebook, scripts: list[ScriptScore], folder: Path, output: Output, problems: list[str]
) -> None:
    """Write these scripts' feedback, and remove that of scripts which the book no longer has."""
    current = {file_name(script.id) for script in book.scripts}
    for path in folder.glob("*.pdf"):
        if path.name not in current:
            output.remove(path)
    with Workers(len(scripts)) as workers:
        results = workers.map(partial(_typeset, book.papers.key.settings), scripts, "Feedback")
        for script, (pdf, trouble) in zip(scripts, results, strict=True):
            if pdf:
                output.write(folder / file_name(script.id), pdf)
            else:
                output.remove(folder / file_name(script.id))
            if trouble:
                problems.append(f"Feedback for {script.id}: {trouble}")


def file_name(script: ScriptId) -> str:
    """A student's id never steers the path, and two ids never share a file."""
    student = re.sub(r"[^A-Za-z0-9_@]+", "-", script.student).strip("-")[:60]
    digest = hashlib.sha256(script.student.encode()).hexdigest()[:8] if student != script.student else ""
    return "-".join(filter(None, [student, digest, script.paper])) + ".pdf"


def _typeset(settings: Settings, script: ScriptScore) -> tuple[bytes, str]:
    """One student's emoji must not cost the class its feedback."""
    try:
        return compile_pdf(feedback_source(script, settings)), ""
    except QuizpropError as error:
        try:
            pdf = compile_pdf(feedback_source(script, settings, _spelt_out))
        except QuizpropError:
            return b"", f"not written. {error.message} {error.hint}"
        return pdf, f"some characters are shown by number. {error.message} {error.hint}"


def _spelt_out(text: str) -> str:
    return re.sub(r"[^\n -~¡-ſΑ-Ρα-ω‘’“”–—…−√≈]", lambda match: f"[U+{ord(match[0]):04X}]", text)
