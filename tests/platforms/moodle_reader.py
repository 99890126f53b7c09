"""Moodle's importer, marker and Responses report, written from a description of the formats.

It shares no code with the exporter.
"""

import base64
import html
import re
from dataclasses import dataclass
from xml.etree import ElementTree

BLANK = re.compile(
    r"\{(\d*):(NUMERICAL|SHORTANSWER(?:_C)?|MULTICHOICE(?:_[VH])?|MULTIRESPONSE(?:_H)?):(.*?)(?<!\\)\}"
)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


LEFT_ALONE = re.compile(r'<span class="nolink">(.*?)</span>', re.S)


def open_to_filters(markup):
    """The text and images that the emoticon and link filters may change."""
    return re.sub(r"<(?!img)[^>]*>|\s", "", LEFT_ALONE.sub("", markup))


def as_text(markup):
    markup = re.sub(r'<img [^>]*alt="([^"]*)"[^>]*>', r"[\1]", markup)
    markup = re.sub(r"<(b|strong)>(.*?)</\1>", lambda bold: bold[2].upper(), markup)
    return html.unescape(re.sub(r"<[^>]*>", "", markup.replace("</p>", "\n\n"))).strip()


@dataclass
class Alternative:
    fraction: float
    answer: str
    feedback: str


class Blank:
    def __init__(self, weight, kind, body):
        self.weight, self.kind = int(weight or 1), kind
        self.alternatives = [self._alternative(text) for text in re.split(r"(?<![\\&])~", body)]
        assert any(one.fraction == 1 for one in self.alternatives), body
        assert "MULTI" not in kind or len(self.alternatives) > 1, body

    def _alternative(self, text):
        grade, rest = re.fullmatch(r"(=|%-?\d+%)?(.*)", text).groups()
        answer, *feedback = re.split(r"(?<!\\)#", rest, maxsplit=1)
        answer, feedback = (
            html.unescape(piece).replace(r"\}", "}").replace(r"\#", "#")
            for piece in (answer, "".join(feedback))
        )
        assert self.kind != "NUMERICAL" or re.fullmatch(f"{NUMBER}:{NUMBER}", answer), answer
        fraction = 1 if grade == "=" else int(grade.strip("%")) / 100 if grade else 0
        assert not open_to_filters(feedback + answer if "MULTI" in self.kind else feedback), text
        return Alternative(fraction, *(LEFT_ALONE.sub(r"\1", piece).strip() for piece in (answer, feedback)))

    @property
    def width(self):
        return max(
            len(a.answer.split(":")[0] if self.kind == "NUMERICAL" else a.answer) for a in self.alternatives
        )

    @property
    def options(self):
        return [as_text(one.answer) for one in self.alternatives]

    def match(self, typed):
        return next((one for one in self.alternatives if self._matches(one.answer, typed)), None)

    def grade(self, response):
        """Typed text, or the indexes of the options chosen."""
        if self.kind.startswith("MULTIRESPONSE"):
            total = sum(one.fraction for one in self.alternatives if one.fraction > 0)
            ticked = [self.alternatives[index].fraction for index in response]
            return max(0, sum(share / total if share > 0 else share for share in ticked))
        if self.kind.startswith("MULTICHOICE"):
            return sum(self.alternatives[index].fraction for index in response)
        return matched.fraction if (matched := self.match(response)) else 0

    def _matches(self, answer, typed):
        if self.kind != "NUMERICAL":
            pattern = ".*".join(re.escape(bit.replace(r"\*", "*")) for bit in re.split(r"(?<!\\)\*", answer))
            return re.fullmatch(pattern, typed.strip(), 0 if self.kind.endswith("_C") else re.I)
        value, tolerance = map(float, answer.split(":"))
        leading = re.match(NUMBER, typed.replace(" ", "").replace(",", ""), re.I)
        return leading and abs(float(leading[0]) - value) <= tolerance + 1e-14 * max(abs(value), tolerance)


class Question:
    def __init__(self, node):
        self.kind, self.name = node.get("type"), node.findtext("name/text")
        self.html, self.feedback = node.findtext("questiontext/text"), node.findtext("generalfeedback/text")
        self.files = {}
        for field in ("questiontext", "generalfeedback"):
            files = {file.get("name"): base64.b64decode(file.text) for file in node.iterfind(f"{field}/file")}
            assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', node.findtext(f"{field}/text"))) == set(files)
            self.files[field] = files
        self.blanks = [Blank(*found) for found in BLANK.findall(self.html)] if self.kind == "cloze" else []
        assert not open_to_filters(BLANK.sub("", self.html) + self.feedback), self.html
        assert not any(map(BLANK.search, LEFT_ALONE.findall(self.html))), self.html
        self.visible = LEFT_ALONE.sub(r"\1", BLANK.sub("_____", self.html))
        assert self.kind == "essay" or self.blanks
        assert not re.search(r"\{#\d|\{[\d.]*:[A-Z]{2}|⟦", self.visible), self.visible

    def grade(self, responses):
        earned = sum(b.weight * b.grade(r) for b, r in zip(self.blanks, responses, strict=True))
        return earned / sum(blank.weight for blank in self.blanks)

    def summary(self, responses):
        """The Response cell of the report."""
        if self.kind == "essay":
            return responses[0] or "-"
        shown = (
            response if isinstance(response, str) else "; ".join(blank.options[i] for i in response)
            for blank, response in zip(self.blanks, responses, strict=True)
        )
        return "; ".join(f"part {number}: {text}" for number, text in enumerate(shown, 1)).strip()


def read_moodle(path):
    """The questions of each category."""
    categories = {}
    for node in ElementTree.parse(path).getroot():
        if node.get("type") == "category":
            questions = categories[node.findtext("category/text")] = []
        else:
            questions.append(Question(node))
    return categories
