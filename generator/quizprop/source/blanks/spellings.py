"""Lists the ways in which a right answer is commonly typed, by proposing rewordings and marking each."""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import islice

from quizprop.source.libraries import Libraries
from quizprop.source.parsing import lexemes, parse

MAX_SPELLINGS = 60
_MAX_WORDINGS = 24
_MAX_PROPOSALS = 400

# Patterns and replacements. The libraries' own are tried between these two lists, which run from likely to unlikely.
_OF_NUMBERS_AND_BRACKETS = [
    (r"(?<![\w.])0(\.\d)", r"\1"),
    (r"\((\d+), \1\)", r"\1"),
    (r"(?<![\w.(\[])(?<!\d, )(\d)(?![\w.]|, \d)", r"(\1, \1)"),
    (r"(?<![\w(])\(([^()]+,[^()]+)\)$", r"[\1]"),
    (r"\((\d+),\)", r"[\1]"),
    (r"^\(([^()]*)\)$", r"\1"),
    (r"^([^()\[\]=]*,[^()\[\]=]*)$", r"(\1)"),
    (r"\b(\w+)=", ""),
    (r"(?<![\w.])(\d+)\.0(?!\d)", r"\1"),
]
_OF_ORDER_AND_QUOTES = [
    (r"^([\w.]+|\([^()]*\)) ([*+]) ([\w.]+|\([^()]*\))$", r"\3 \2 \1"),
    (r"\((\w+), ([\w.]+)\)", r"(\2, \1)"),
    (r"^([a-z]\w*)$", r"'\1'"),
]


def spellings(
    libraries: Libraries, context: str, answers: list[str], is_right: Callable[[str], bool]
) -> list[str]:
    """List texts that are right in the blank: the accepted answers, then the others that are nearest to them."""
    wordings = list(dict.fromkeys(answer.strip() for answer in answers))
    tried = set(wordings)
    callee = _callee(context.partition("___")[0])
    for wording in wordings:  # grows as it goes, so the nearest come first
        for proposal in _reworded(libraries, wording.replace('"', "'"), callee):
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
    """Yield the text with other spacing and quotes, each with a rank that is low for a usual style."""
    tight = re.sub(r" *([-+*/@=,<>]) *", r"\1", text)
    loose = (
        re.sub(r"(?<=[\w)\]])((?<!\de)-|[+*/@])(?=[\w(])", r" \1 ", tight)
        .replace(",", ", ")
        .replace(", )", ",)")
    )
    for style, spaced in enumerate(dict.fromkeys([text, tight, loose, loose.replace("=", " = ")])):
        yield style, spaced.replace('"', "'")
        yield style, spaced.replace("'", '"')


def _reworded(libraries: Libraries, text: str, callee: str) -> Iterator[str]:
    yield from _renamed(libraries, text)
    yield from _with_named_arguments(libraries, text, callee)
    of_libraries = [rewrite for library in libraries.all for rewrite in library.rewrites]
    for pattern, replacement in [*_OF_NUMBERS_AND_BRACKETS, *of_libraries, *_OF_ORDER_AND_QUOTES]:
        for match in re.finditer(pattern, text):
            yield text[: match.start()] + match.expand(replacement) + text[match.end() :]
    for match in re.finditer(r"(?<![\w.])(0\.00\d+|\de-\d+)", text):
        number = float(match[0])
        for other in (f"{number:.0e}".replace("e-0", "e-"), f"{number:.12f}".rstrip("0")):
            yield text[: match.start()] + other + text[match.end() :]


def _renamed(libraries: Libraries, text: str) -> Iterator[str]:
    """Yield the text with other names for each string, class and function."""
    for match in re.finditer(r"'\w+'|[A-Za-z_][\w.]*(\(\))?", text):
        name = match[0].strip("'()").rpartition(".")[2]
        called, quote = match[1] or "", "'" if match[0] != text or "'" in text or "(" in text else ""
        others = []
        for module, strings in libraries.strings.items():
            if name in strings:
                others += [f"{quote}{other}{quote}" for other in strings if strings[other] == strings[name]]
                member = f"{module}.{strings[name]}"
                brackets = "()" if member in libraries.parameters and (called or "'" in match[0]) else ""
                others += [path + brackets for path in _ways_to_write(libraries, member)]
        if name in libraries.usual_imports:
            others += [path + called for path in _ways_to_write(libraries, libraries.usual_imports[name])]
        yield from (text[: match.start()] + other + text[match.end() :] for other in others)


def _ways_to_write(libraries: Libraries, path: str) -> Iterator[str]:
    """Yield a path and its aliases in the same package: alone, in their module, in full, and by another import."""
    package = path.partition(".")[0]
    aliases = [
        alias for alias, full in libraries.aliases.items() if full == path and alias.startswith(package)
    ]
    # Usual imports that hold the whole package under its own name.
    holders = [
        name
        for name, module in libraries.usual_imports.items()
        if libraries.aliases.get(f"{module}.{package}") == package
    ]
    for one in [path, *aliases]:
        yield from (one.rpartition(".")[2], one.removeprefix(f"{package}."), one)
        yield from (f"{holder}.{one}" for holder in holders)


def _with_named_arguments(libraries: Libraries, text: str, callee: str) -> Iterator[str]:
    """Yield the text with names put to positional arguments, and with named arguments in reverse order."""
    tree = parse(f"{callee}({text})")
    if tree is None:
        return
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        path = _path_of(libraries, ast.unparse(call.func))
        if path not in libraries.parameters:
            continue
        names = [name for name in libraries.rules_for(path).signatures[path].positional if name != "self"]
        args, keywords = call.args, call.keywords
        for kept in range(len(args) + 1):
            named = [ast.keyword(*pair) for pair in zip(names[kept:], args[kept:], strict=False)]
            call.args, call.keywords = args[:kept], named + keywords if named else keywords[::-1]
            yield ast.unparse(tree)[len(callee) + 1 : -1]
        call.args, call.keywords = args, keywords


def _path_of(libraries: Libraries, callee: str) -> str:
    """Guess what a call calls from its last word: a usual import, a method, or else any call of that name."""
    name = callee.rpartition(".")[2]
    namesakes = (path for path in [f".{name}", *libraries.parameters] if path.endswith(f".{name}"))
    return libraries.usual_imports.get(name) or next(filter(libraries.owner, namesakes), "")


def _callee(before: str) -> str:
    """Find the name of the call whose brackets are open at the end of `before`."""
    opened: list[str] = []
    for match in re.finditer(r"(\w*)\(|\)", before):
        opened = opened[:-1] if match[1] is None else [*opened, match[1]]
    return opened[-1] if opened and opened[-1] else "_"
