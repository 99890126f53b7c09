"""Canvas's QTI 1.2 importer, marker and Student Analysis, written from a description of the format.

It shares no code with the exporter.
"""

import re
from decimal import Decimal
from xml.etree import ElementTree
from zipfile import ZipFile

QTI = "{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}"


def without_tags(markup):
    """Canvas drops named entities along with the tags."""
    return re.sub(r"</?[^<>\n]*>?|&\w+;", "", markup)


class Item:
    def __init__(self, node):
        fields = node.iterfind(".//{*}qtimetadatafield")
        metadata = {field.findtext("{*}fieldlabel"): field.findtext("{*}fieldentry") for field in fields}
        self.kind, self.points = metadata["question_type"], float(metadata["points_possible"])
        self.html = node.findtext("{*}presentation/{*}material/{*}mattext")
        self.feedback = node.findtext("{*}itemfeedback//{*}mattext")
        assert all(len(text.text or "") <= 16_384 for text in node.iterfind(".//{*}mattext"))
        self.labels = {
            response.get("ident"): {
                label.get("ident"): label.findtext(".//{*}mattext")
                for label in response.iterfind(".//{*}response_label")
            }
            for response in node.iterfind(".//{*}response_lid")
        }
        self._scoring = [c for c in node.iterfind(".//{*}respcondition") if c.find("{*}setvar") is not None]
        self.blanks = []
        if "blanks" in self.kind or "dropdowns" in self.kind:
            names = [ident.removeprefix("response_") for ident in self.labels]
            assert all(re.fullmatch(r"[\w.-]+", name) and self.html.count(f"[{name}]") == 1 for name in names)
            self.blanks = sorted(names, key=lambda name: self.html.index(f"[{name}]"))
        assert "⟦" not in self.html

    @property
    def range(self):
        """As Classic Quizzes keeps it."""
        ends = (self._scoring[0].findtext(f"{{*}}conditionvar/{{*}}{end}") for end in ("vargte", "varlte"))
        return [Decimal(end).quantize(Decimal("0.0001")) for end in ends]

    def grade(self, responses):
        """Typed text for each box, or the indexes of the options chosen."""
        if self.kind == "numerical_question":
            low, high = self.range
            return float(low <= Decimal(responses[0].replace(",", "")).quantize(Decimal("0.0001")) <= high)
        if self.blanks:
            marks = [self._is_right(name, text) for name, text in zip(self.blanks, responses, strict=True)]
            return sum(marks) / len(marks)
        condition = self._scoring[0].find("{*}conditionvar")
        right = {
            test.text for test in condition.findall("{*}varequal") + condition.findall("{*}and/{*}varequal")
        }
        chosen = {list(self.labels["response1"])[index] for index in responses[0]}
        return max(0, len(chosen & right) - len(chosen - right)) / len(right)

    def summary(self, responses):
        """The response's cell in a Student Analysis."""
        if self.blanks:
            typed = dict(zip(self.blanks, responses, strict=True))
            texts = [typed[ident.removeprefix("response_")] for ident in self.labels]
            texts = [text for text in texts if text or ("dropdowns" not in self.kind and any(texts))]
        elif self.labels:
            texts = [without_tags(list(self.labels["response1"].values())[index]) for index in responses[0]]
        else:
            texts = responses
        if self.blanks or self.kind == "multiple_answers_question":
            texts = [text.replace(",", r"\,") for text in texts]
        return " ".join(re.sub(r"<[a-zA-Z][^>]*>?", "", ",".join(texts)).split())

    def _is_right(self, name, text):
        labels = self.labels[f"response_{name}"]
        tests = [test for condition in self._scoring for test in condition.iterfind(".//{*}varequal")]
        (right,) = (labels[test.text] for test in tests if test.get("respident") == f"response_{name}")
        accepted = [right] if "dropdowns" in self.kind else labels.values()
        return text.strip().lower() in {one.strip().lower() for one in accepted}


def read_canvas(path):
    """The quiz's settings, and the items of each group."""
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    resources = ElementTree.fromstring(files["imsmanifest.xml"]).findall(".//{*}resource")
    listed = {resource.get("identifier"): resource.find("{*}file").get("href") for resource in resources}
    assert {*listed.values(), "imsmanifest.xml"} == set(files)
    (resource,) = (one for one in resources if one.get("type") == "imsqti_xmlv1p2")
    assessment = ElementTree.fromstring(files[listed[resource.get("identifier")]]).find(f"{QTI}assessment")
    settings = ElementTree.fromstring(files[listed[resource.find("{*}dependency").get("identifierref")]])
    assert assessment.get("ident") == settings.get("identifier") == resource.get("identifier")
    idents = [item.get("ident") for item in assessment.iter(f"{QTI}item")]
    assert len(set(idents)) == len(idents)
    groups = {}
    for group in assessment.iterfind("{*}section/{*}section"):
        items = groups[group.get("title")] = [Item(node) for node in group.iterfind("{*}item")]
        assert group.findtext(".//{*}selection_number") == "1"
        assert {item.points for item in items} == {float(group.findtext(".//{*}points_per_item"))}
        for item in items:
            for image in re.findall(r'%24IMS-CC-FILEBASE%24/([^"]+)', item.html + item.feedback):
                assert files[image].startswith(b"\x89PNG")
    return {node.tag.partition("}")[2]: node.text for node in settings}, groups
