"""Asking only some parts of a question. The others become steps, and their blanks are filled in."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec.structs import replace

from quizprop.answers import AnyAnswer, Choice, Code, Formula, Order, Written
from quizprop.answers.formulas.evaluator import mentions
from quizprop.answers.numeric import plain_data
from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.questions.draft import letter
from quizprop.questions.question import BLANK, Part, Question

# Until the parts are lettered again, these stand for a part's label and for a silent need of that part.
_REFERENCE, _NEED = re.compile("\ue010(.*?)\ue011"), re.compile("\ue012(.*?)\ue011")
_MATHS_OR_CODE = re.compile(r"(```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\\\(.*?\\\)|\\\[.*?\\\])", re.S)
# A label that an author typed: after a word that points to it, after another label, or heading a line.
_TYPED_LABEL = re.compile(
    r"(?:\b(?:parts?|from|in|of|to|for|and|or|see|as|with|using|use|by)\s+|\), +|^[-* ]*|\*\*|[.:] +)"
    r"\((?P<bracketed>[a-z])\)|\bpart\s+(?P<bare>[b-z])\b",
    re.I | re.M,
)
_LOOKS_BACK = re.compile(
    r"\b(?:(?:use|using|from|with|of) your (?:answer|result)|(?:previous|last) (?:part|answer|result)"
    r"|(?:this|that) (?:answer|result)|(?:of|is|are|from|by|to|with|using) (?:that|those))\b",
    re.I,
)
_PARTS_SECTION = re.compile(r"^## Parts *$(.*?)(?=^## |\Z)", re.S | re.M)
_ITEM = re.compile(r"(?:^|(?<=%>))- (\S[^:\n]*):", re.M)
_PRINTED = re.compile(r"<<(.+?)>>", re.S)


def reference(name: str) -> str:
    """What `<< part.NAME >>` prints until `only_parts` knows the letters."""
    return f"\ue010{name}\ue011"


def needs(*names: str) -> str:
    """What `<< needs("NAME", …) >>` prints until then: the parts that a prompt leans on, which may be none."""
    return "".join(f"\ue012{name}\ue011" for name in names or [""])


def only_parts(question: Question, names: Collection[str], prose: str) -> Question:
    """Keep the parts of these names. Raises if they cannot be answered without others.

    `prose` is the template's Markdown, unfilled.
    """
    if gone := [name for name in names if name not in [part.name for part in question.parts]]:
        raise QuizpropError(f"{question.template} does not have the part {gone[0]!r} on every paper.")
    question = _reworded(question, lambda text: _with_references(text, question.parts))
    _require_answerable(question, names, prose)
    asked = [part for part in question.parts if part.name in names]
    letters = {part.name: letter(index) for index, part in enumerate(asked)}
    unasked = [part for part in question.parts if part.name not in names]
    shown = {part.working for part in asked}
    parts = [
        replace(part, label=letters[part.name], working=_working(part, question, names, shown))
        for part in asked
    ]
    blanks = {
        part.letter: f"⟦{letters[part.name]}⟧" if part.name in names else part.answer
        for part in question.parts
        if isinstance(part.rule, Code)
    }

    def relettered(text: str) -> str:
        def label(match: re.Match[str]) -> str:
            return f"({letters[match[1]]})" if match[1] in letters else gettext("(a step that is not asked)")

        text = BLANK.sub(lambda match: blanks.get(match[1], match[0]), text)
        return _NEED.sub("", _REFERENCE.sub(label, text))

    steps = question.steps | {part.name: _as_step(part) for part in unasked if part.value is not None}
    # Closing remarks on the working speak of all of it.
    closing = question.closing if question.is_pool or not unasked else ""
    return _reworded(replace(question, parts=parts, steps=steps, closing=closing), relettered)


def _as_step(part: Part) -> object:
    """The formula that works a part out, so that earlier answers still reach later ones; else its value."""
    if part.option_ids and part.formula:
        return f"{part.option_ids!r}[argmax({part.formula})]"
    if part.formula and not isinstance(part.rule, Formula):
        return part.formula
    return repr(part.value) if isinstance(part.value, str) else plain_data(part.value)


def _working(part: Part, question: Question, names: Collection[str], shown: set[str]) -> str:
    """A part's working, after that of the steps that lead to it. `shown` gathers what is set out already."""
    pieces = []
    behind = _behind(part, question, names, every_way=True)
    for step in question.parts:
        if step.name in behind and step.working and step.working not in shown:
            shown.add(step.working)
            pieces += [gettext("*A step on the way.* {prompt}", prompt=step.prompt), step.working]
    if pieces and part.working:
        pieces.append(gettext("*Now the part itself.*"))
    return "\n\n".join(filter(None, [*pieces, part.working]))


def _behind(part: Part, question: Question, names: Collection[str], every_way: bool = False) -> set[str]:
    """Name the givens, steps and unasked parts that a part is worked out from, by its first formula or by any."""
    formulas = {name: [step] for name, step in question.steps.items() if isinstance(step, str)}
    formulas |= {other.name: other.follows[: None if every_way else 1] for other in question.parts}
    found: set[str] = set()
    waiting = list(formulas[part.name])
    while waiting:
        for name in mentions(waiting.pop()).difference(found, names):
            found.add(name)
            waiting += formulas.get(name, [])
    return found


def _require_answerable(question: Question, names: Collection[str], prose: str) -> None:
    """Raise, with the parts to add, if the text of these leans on one that is left out."""
    wanted, reasons = set(names), []
    while missing := next(_missing(question, wanted, prose), None):
        wanted.add(missing[0])
        reasons.append(missing[1])
    if reasons:
        listed = ", ".join(f'"{part.name}"' for part in question.parts if part.name in wanted)
        raise QuizpropError(
            f"{question.template} could not be answered with only those parts: {reasons[0]}.",
            f"Write parts = [{listed}].",
        )


def _missing(question: Question, names: set[str], prose: str) -> Iterator[tuple[str, str]]:
    """Yield each unasked part that the asked ones need, with the reason."""
    by_name = {part.name: part for part in question.parts}

    def called(name: str) -> str:
        return f"part ({by_name[name].letter}), {name!r}"

    def referred_to(*texts: str) -> list[str]:
        found = [name for text in texts for name in _REFERENCE.findall(text) + _NEED.findall(text)]
        return [name for name in found if name in by_name and name not in names]

    for name in referred_to(question.text):
        yield name, f"its text refers to {called(name)}"
    told = _told_only_by(prose, by_name.keys() - names)
    for index, part in enumerate(question.parts):
        if part.name not in names:
            continue
        for name in referred_to(part.prompt, *part.options):
            yield name, f"{called(part.name)}, refers to {called(name)}"
        if _NEED.search(part.prompt):
            continue  # its author has said what it needs, so nothing is guessed
        earlier = [other.name for other in question.parts[:index]]
        if earlier and earlier[-1] not in names and _LOOKS_BACK.search(part.prompt):
            yield earlier[-1], f"{called(part.name)}, goes on from {called(earlier[-1])}"
        behind = _behind(part, question, names)
        # A number without a formula may have been worked out from anything.
        is_opaque = not part.follows and part.value is not None and not part.options
        for name in earlier:
            facts = told.get(name, set())
            if needed := facts if name in behind or is_opaque else facts & behind:
                yield name, f"{called(part.name)}, needs {min(needed)}, which only {called(name)}, states"


def _told_only_by(prose: str, unasked: Collection[str]) -> dict[str, set[str]]:
    """For each unasked part, the values that its prompt prints and that nothing left on the paper does."""
    if not (section := _PARTS_SECTION.search(prose)):
        return {}
    before, *items = _ITEM.split(section[1])
    told: dict[str, set[str]] = {}
    left = _printed_names(prose[: section.start()] + before)
    for name, text in zip(items[::2], items[1::2], strict=True):
        (told.setdefault(name, set()) if name in unasked else left).update(_printed_names(text))
    return {name: printed - left for name, printed in told.items()}


def _printed_names(prose: str) -> set[str]:
    """The names of the values that this Markdown prints, leaving out attributes, filters and functions."""
    code = re.sub(r"""".*?"|'.*?'|[.|] *\w+|\w+\(""", " ", " ".join(_PRINTED.findall(prose)))
    return set(re.findall(r"\b[A-Za-z_]\w*", code)) - {"if", "else", "and", "or", "not", "in", "part", "loop"}


def _with_references(text: str, parts: Sequence[Part]) -> str:
    """Turn the labels that an author typed, as in "from (b)", into references."""
    names = {part.letter: part.name for part in parts}

    def refer(match: re.Match[str]) -> str:
        typed = match["bracketed"] or match["bare"]
        return (
            match[0][: -3 if match["bracketed"] else -1] + reference(names[typed])
            if typed in names
            else match[0]
        )

    pieces = _MATHS_OR_CODE.split(text)
    pieces[::2] = [_TYPED_LABEL.sub(refer, piece) for piece in pieces[::2]]
    return "".join(pieces)


def _reworded(question: Question, change: Callable[[str], str]) -> Question:
    """Apply a change to every text of a question that its author wrote."""

    def rule(old: AnyAnswer) -> AnyAnswer:
        if isinstance(old, Choice):
            return replace(old, options=list(map(change, old.options)))
        if isinstance(old, Order):
            return replace(old, items=list(map(change, old.items)))
        if isinstance(old, Written):
            return replace(old, model=change(old.model), rubric=list(map(change, old.rubric)))
        return old

    def part(old: Part) -> Part:
        mistakes = [replace(one, explanation=change(one.explanation)) for one in old.mistakes]
        texts = {field: change(getattr(old, field)) for field in ("prompt", "working", "hint")}
        return replace(old, rule=(new := rule(old.rule)), answer=new.text, mistakes=mistakes, **texts)

    texts = {field: change(getattr(question, field)) for field in ("text", "solution", "closing")}
    return replace(question, parts=list(map(part, question.parts)), **texts)
