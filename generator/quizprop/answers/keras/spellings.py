"""Ways that a right answer is commonly typed. These are only proposals: the marker confirms each."""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import islice

from quizprop.answers.keras.binding import signature
from quizprop.answers.keras.names import ALIASES, STRINGS, USUAL_IMPORTS
from quizprop.answers.keras.signatures import SIGNATURES
from quizprop.answers.keras.typed import lexemes, parse

MAX_SPELLINGS = 60
_MAX_WORDINGS = 24
_MAX_PROPOSALS = 400

_REWRITES = [
    (r"(?<![\w.])0(\.\d)", r"\1"),
    (r"\((\d+), \1\)", r"\1"),
    (r"(?<![\w.(\[])(?<!\d, )(\d)(?![\w.]|, \d)", r"(\1, \1)"),
    (r"(?<![\w(])\(([^()]+,[^()]+)\)$", r"[\1]"),
    (r"\((\d+),\)", r"[\1]"),
    (r"^\(([^()]*)\)$", r"\1"),
    (r"^([^()\[\]=]*,[^()\[\]=]*)$", r"(\1)"),
    (r"\b(\w+)=", ""),
    (r"(?<![\w.])(\d+)\.0(?!\d)", r"\1"),
    (r"(?<![\w.])255(?![\w.])", "255.0"),
    (r"(?<![\w.])255(?![\w.])", "255."),
    (r"\b784\b", "28 * 28"),
    (r"\b28 ?\* ?28\b", "784"),
    (r"axis=1", "axis=-1"),
    (r"axis=-1", "axis=1"),
    (r"\[:", "[0:"),
    (r"\[0:", "[:"),
    (r"([\w.]+) @ ([\w.]+)", r"np.dot(\1, \2)"),
    (r"([\w.]+) @ ([\w.]+)", r"\1.dot(\2)"),
    (r"([\w.]+) @ ([\w.]+)", r"np.matmul(\1, \2)"),
    (r"np\.(?:dot|matmul)\(([\w.]+), ([\w.]+)\)", r"\1 @ \2"),
    (r"np\.(\w+)\((\w+)(?:, |(?=\)))", r"\2.\1("),
    (r"\b(?!np\b)(\w+)\.(\w+)\((?!\))", r"np.\2(\1, "),
    (r"^([\w.]+|\([^()]*\)) ([*+]) ([\w.]+|\([^()]*\))$", r"\3 \2 \1"),
    (r"\((\w+), ([\w.]+)\)", r"(\2, \1)"),
    (r"'(float32|float64)'", r"np.\1"),
    (r"len\((\w+)\)", r"\1.shape[0]"),
    (r"(\w+)\.shape\[0\]", r"len(\1)"),
    (r"'accuracy'", "'acc'"),
    (r"^([a-z]\w*)$", r"'\1'"),
]


def spellings(context: str, answers: list[str], is_right: Callable[[str], bool]) -> list[str]:
    wordings = list(dict.fromkeys(answer.strip() for answer in answers))
    tried = set(wordings)
    callee = _callee(context.partition("___")[0])
    for wording in wordings:  # grows as it goes, so the nearest come first
        for proposal in _reworded(wording.replace('"', "'"), callee):
            if proposal not in tried and len(wordings) < _MAX_WORDINGS and len(tried) < _MAX_PROPOSALS:
                tried.add(proposal)
                wordings += [proposal] if is_right(proposal) else []
    layouts = [(rank + 2 * style, text) for rank, one in enumerate(wordings) for style, text in _layouts(one)]
    ordered = dict.fromkeys([*wordings[: len(answers)], *(text for _, text in sorted(layouts))])
    confirmed = list(map(lexemes, wordings))  # other spacing and quotes need no second marking
    return list(
        islice((text for text in ordered if lexemes(text) in confirmed or is_right(text)), MAX_SPELLINGS)
    )


def _layouts(text: str) -> Iterator[tuple[int, str]]:
    tight = re.sub(r" *([-+*/@=,<>]) *", r"\1", text)
    loose = (
        re.sub(r"(?<=[\w)\]])((?<!\de)-|[+*/@])(?=[\w(])", r" \1 ", tight)
        .replace(",", ", ")
        .replace(", )", ",)")
    )
    for style, spaced in enumerate(dict.fromkeys([text, tight, loose, loose.replace("=", " = ")])):
        yield style, spaced.replace('"', "'")
        yield style, spaced.replace("'", '"')


def _reworded(text: str, callee: str) -> Iterator[str]:
    yield from _renamed(text)
    yield from _rebound(text, callee)
    for pattern, replacement in _REWRITES:
        for match in re.finditer(pattern, text):
            yield text[: match.start()] + match.expand(replacement) + text[match.end() :]
    for match in re.finditer(r"(?<![\w.])(0\.00\d+|\de-\d+)", text):
        number = float(match[0])
        for other in (f"{number:.0e}".replace("e-0", "e-"), f"{number:.12f}".rstrip("0")):
            yield text[: match.start()] + other + text[match.end() :]


def _renamed(text: str) -> Iterator[str]:
    """Other names for each string, class and function."""
    for match in re.finditer(r"'\w+'|[A-Za-z_][\w.]*(\(\))?", text):
        name = match[0].strip("'()").rpartition(".")[2]
        called, quote = match[1] or "", "'" if match[0] != text or "'" in text or "(" in text else ""
        others = []
        for module, strings in STRINGS.items():
            if name in strings:
                others += [f"{quote}{other}{quote}" for other in strings if strings[other] == strings[name]]
                brackets = "()" if module != "keras.activations" and (called or "'" in match[0]) else ""
                others += [path + brackets for path in _paths(f"{module}.{strings[name]}")]
        if name in USUAL_IMPORTS:
            others += [path + called for path in _paths(USUAL_IMPORTS[name])]
        yield from (text[: match.start()] + other + text[match.end() :] for other in others)


def _paths(path: str) -> Iterator[str]:
    for one in [
        path,
        *(alias for alias, full in ALIASES.items() if full == path and alias.startswith("keras")),
    ]:
        yield from (one.rpartition(".")[2], one.removeprefix("keras."), one, f"tf.{one}")


def _rebound(text: str, callee: str) -> Iterator[str]:
    """Names put to positional arguments, and named arguments in reverse order."""
    tree = parse.__wrapped__(f"{callee}({text})")  # a tree of our own, to rearrange
    if tree is None:
        return
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        name = ast.unparse(call.func).rpartition(".")[2]
        path = USUAL_IMPORTS.get(name, f".{name}")
        if path not in SIGNATURES:
            continue
        names = [name for name in signature(path).positional if name != "self"]
        args, keywords = call.args, call.keywords
        for kept in range(len(args) + 1):
            named = [ast.keyword(*pair) for pair in zip(names[kept:], args[kept:], strict=False)]
            call.args, call.keywords = args[:kept], named + keywords if named else keywords[::-1]
            yield ast.unparse(tree)[len(callee) + 1 : -1]
        call.args, call.keywords = args, keywords


def _callee(before: str) -> str:
    """The name of the call whose brackets are open at the end of `before`."""
    opened: list[str] = []
    for match in re.finditer(r"(\w*)\(|\)", before):
        opened = opened[:-1] if match[1] is None else [*opened, match[1]]
    return opened[-1] if opened and opened[-1] else "_"
