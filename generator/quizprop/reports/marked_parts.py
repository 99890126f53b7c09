"""The parts in a student's feedback, as Typst source: a line for a right one, and an explanation for a lost one."""

import base64
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from PIL import Image

from quizprop.answers.inputs import Prose
from quizprop.answers.mark import BLANK, WRONG
from quizprop.grading.points import show_points
from quizprop.grading.scores import PartScore
from quizprop.locale import gettext, sentences, translated
from quizprop.render.document import content
from quizprop.render.height import options_across
from quizprop.render.typst_math import string
from quizprop.reports.revision import lost_points
from quizprop.reports.verdicts import carried_verdict_name, verdict_name
from quizprop.responses.scans.crop import PIXELS_PER_MM

MAX_SHOWN = 5000  # characters of one answer
ONE_LINE = 64  # characters of a right answer
KEPT_WHOLE = 1800  # characters of Typst source, up to which a part stays on one page
CROP_SCALE = 0.75  # of its size on the sheet
WIDEST_CROP, WIDEST_IN_A_LINE = 135, 85  # in millimetres


@dataclass
class MarkedParts:
    """Sets the parts of one script. `printable` is applied to all that anybody typed."""

    comments: Mapping[str, Sequence[str]]
    crops: Mapping[str, bytes]
    printable: Callable[[str], str]

    def source(self, score: PartScore, solution: str, with_prompt: bool) -> str:
        """`solution` is the Markdown that explains a part that lost points. `with_prompt` is for one that did not."""
        part, is_lost = score.part, lost_points(score) > 0
        words = carried_verdict_name(score.verdict) if score.carried else verdict_name(score.verdict)
        points = fraction(score.points, score.out_of) if score.out_of else ""
        result = f'"{part.letter}", "{score.verdict}", {string(words)}, {string(points)}'
        if not is_lost and score.verdict != "review" and not self.comments.get(score.id):
            return f"#one-line-part({result}, {self._one_line(score, with_prompt)})"
        prompt = content(part.prompt or gettext("Blank ({letter})", letter=part.letter))
        below = "".join(labelled(*line) for line in self._lines(score, is_lost, solution))
        if is_lost and part.options and not _is_explained_pool(score):
            options = ", ".join(map(content, part.options))
            below = f'#options("none", {options_across(part.options)}, {options}){below}'
        return f"#marked({result}, {prompt}, {str(self._is_long(score, prompt + below)).lower()})[{below}]"

    def _one_line(self, score: PartScore, with_prompt: bool) -> str:
        """The answer as written and as read, and for a carried mark the key, as Typst content."""
        crop, answer = self.crops.get(score.id), self._answer(score, ONE_LINE)
        pieces = [content(score.part.prompt)] if with_prompt and score.part.prompt else []
        if crop:
            pieces.append(_picture(crop, WIDEST_IN_A_LINE))
        if answer:
            pieces += [f"hint({string(gettext('Read as'))})", answer] if crop else [answer]
        if score.carried:
            pieces += [f"hint({string(gettext('Right answer'))})", _key(score)]
        return " + gap + ".join(pieces) or "[]"

    def _lines(self, score: PartScore, is_lost: bool, solution: str) -> Iterator[tuple[str, str]]:
        """What stands under a prompt, as pairs of a plain label and Typst content."""
        if crop := self.crops.get(score.id):
            yield gettext("Your answer"), _picture(crop)
        if answer := self._answer(score, MAX_SHOWN):
            yield gettext("Read as") if crop else gettext("Your answer"), answer
        if score.verdict == "review":
            yield gettext("Rule"), string(gettext("This answer waits for the teacher."))
        if is_lost:
            yield gettext("Right answer"), _key(score)
            if score.explanation and not _is_explained_pool(score):
                yield gettext("Mistake"), content(score.explanation)
            if rule := self._rule(score):
                yield gettext("Rule"), string(rule)
        for comment in self.comments.get(score.id, ()):
            yield gettext("Comment"), string(wrappable(self.printable(translated(comment))))
        if solution:
            yield gettext("Solution"), content(solution)

    def _is_long(self, score: PartScore, source: str) -> bool:
        """Whether the part might not fit one page."""
        typed = "".join([score.answer or "", *self.comments.get(score.id, ())])
        return len(source) + ONE_LINE * len(typed.splitlines()) > KEPT_WHOLE or "figures.at(" in source

    def _answer(self, score: PartScore, longest: int) -> str:
        """The student's answer as Typst content. Empty if there is none, or if it is only the machine's guess."""
        is_a_guess = score.doubted and not score.conflict and (score.by_machine or score.id in self.crops)
        if not score.answer or is_a_guess:
            return ""
        if score.conflict:  # one of two rival answers may be another student's, entered under the wrong id
            return string(gettext("(entered in more than one way)"))
        answer = " ".join(score.answer.split()) if longest == ONE_LINE else score.answer
        shown = string(
            wrappable(self.printable(answer if len(answer) <= longest else f"{answer[:longest]}…"))
        )
        return shown if isinstance(score.part.rule.input, Prose) else f"mono({shown})"

    def _rule(self, score: PartScore) -> str:
        """Why the points were lost, if the verdict or a named mistake has not said so already."""
        if not score.decisions and (score.explanation or score.reason in (WRONG.reason, BLANK.reason)):
            return ""
        asked = ""
        if score.part.rule.instruction and not score.decisions:
            asked = gettext("Asked for: {instruction}.", instruction=score.part.rule.instruction)
        return translated(sentences(self.printable(translated(score.reason)), asked))


def fraction(points: Decimal | None, out_of: Decimal) -> str:
    return f"{show_points(points) or '–'} / {show_points(out_of)}"


def labelled(label: str, body: str) -> str:
    """A line of Typst content after a label in plain text."""
    return f"#labelled({string(label)}, {body})"


def wrappable(text: str) -> str:
    """Remove control characters, and let very long words break."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
    return re.sub(r"([!-~]{40})(?=\S)", "\\1\u200b", text)


def _key(score: PartScore) -> str:
    return content(score.part.rule.shown(score.part.answer))


def _is_explained_pool(score: PartScore) -> bool:
    """Whether the part's working lists each statement with its reason, so that nothing else need."""
    return score.question.is_pool and bool(score.part.working)


def _picture(jpeg: bytes, widest: float = WIDEST_CROP) -> str:
    """Give a crop as Typst content. Source is text, so the JPEG travels inside an SVG."""
    width, height = Image.open(io.BytesIO(jpeg)).size
    size = f'width="{width}" height="{height}"'
    data = base64.b64encode(jpeg).decode()
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="data:image/jpeg;base64,{data}"/></svg>'
    millimetres = min(width / PIXELS_PER_MM * CROP_SCALE, widest)
    return f"box(baseline: 35%, image(bytes({string(svg)}), width: {millimetres:.1f}mm))"
