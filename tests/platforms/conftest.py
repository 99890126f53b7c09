import pytest

from quizprop.course.folders import Folders
from quizprop.papers.assembly import numbered
from quizprop.papers.key import Key, Paper, encode_key
from quizprop.papers.settings import Settings
from quizprop.questions.question import Part, Question


def save_key(root, papers, title="Test", name="exam"):
    """`papers` are lists of questions, or pairs of such a list and the paper's other fields."""
    made = []
    for index, paper in enumerate(papers):
        questions, fields = paper if isinstance(paper, tuple) else (paper, {})
        for slot, one in enumerate(questions):
            one.slot = slot
        made.append(Paper(id=f"P{index}QX", questions=numbered(questions), **fields))
    key = Key(seed="1", settings=Settings(title=title), papers=made)
    file = Folders(name, root).key_file
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(encode_key(key))
    return key


def part(rule, *mistakes, points=1.0, prompt="What is it?", **fields):
    fields = {"label": "", "name": "", "mistakes": list(mistakes), **fields}
    return Part(kind=rule.kind, points=points, prompt=prompt, answer=rule.text, rule=rule, **fields)


def question(*parts, text="Given.", solution="Worked.", **fields):
    for letter, one in zip("abcdefghij", parts, strict=False):
        one.label, one.name = letter, one.name or f"part_{letter}"
    fields = {"template": "own/test", "about": "A test", "level": 1, "minutes": 1, "given": {}, **fields}
    return Question(text=text, parts=list(parts), solution=solution, **fields)


@pytest.fixture
def exported(tmp_path):
    """Exports one question as the only variant, and returns it as the platform reads it."""
    from quizprop import export
    from tests.platforms.canvas_reader import read_canvas
    from tests.platforms.moodle_reader import read_moodle

    def exporting(to, *parts, **fields):
        save_key(tmp_path, [[question(*parts, **fields)]])
        result = export("exam", to, root=tmp_path)
        exporting.changes = [(change.part, change.what) for change in result.changes]
        pools = read_moodle(result.path) if to == "moodle" else read_canvas(result.path)[1]
        exporting.pools = pools
        return next(iter(pools.values()))[0]

    return exporting
