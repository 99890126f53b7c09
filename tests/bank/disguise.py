"""A stand-in for a translator: a template's Markdown, with every word that a student reads disguised."""

import re

from msgspec.structs import replace

from tests.pseudo_language import disguised

# Sections whose items start with the name of a part, an option or a mistake.
NAMED_SECTIONS = ("## Parts", "## Solution", "## Hints", "## Mistakes")
CODE_OR_MATHS = r"```.*?```|`[^`]+`|\$\$.+?\$\$|\$[^$]+\$"

_TAG = re.compile(r"<<.+?>>|<%.+?%>|<#.*?#>", re.S)
_HOLE = "\ue010"  # stands for a tag while the text around it is disguised
_TITLE_OR_TICK_BOX = r"^## [^\n]+|\[x\]"
_CONDITION = r"^ +- (?:needs|not with|framework): [^\n]+"
_NAMES = rf"(?:^|(?<={_HOLE})) *- [\w{_HOLE}-]+(?:, [\w{_HOLE}-]+)*:"
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")


def disguised_template(template):
    """The template with the same Python, Jinja, section titles, names, maths and code, in other words."""
    tags = iter([_disguised_tag(tag) for tag in _TAG.findall(template.prose)])
    sections = re.split(r"^(?=## )", _TAG.sub(_HOLE, template.prose), flags=re.M)
    prose = re.sub(_HOLE, lambda _: next(tags), "".join(map(_disguised_section, sections)))
    return replace(
        template, prose=prose, front=replace(template.front, about=disguised(template.front.about))
    )


def _disguised_section(section):
    kept = [CODE_OR_MATHS, _TITLE_OR_TICK_BOX, _CONDITION]
    if section.startswith(NAMED_SECTIONS):
        kept.append(_NAMES)
    pieces = re.split(f"({'|'.join(kept)})", section, flags=re.S | re.M)
    pieces[::2] = [re.sub("[A-Za-z]+", lambda word: disguised(word[0]), piece) for piece in pieces[::2]]
    return "".join(pieces)


def _disguised_tag(tag):
    """Disguise the strings that are there to be printed, and leave ids and LaTeX alone."""
    holds_words = "table(" in tag or " set " in tag

    def disguise(found):
        string, before, after = found[0], tag[: found.start()], tag[found.end() :]
        if "\\" in string or re.search(r"(==|!=|\w\[) ?$", before) or after.startswith(":"):
            return string
        is_printed = (
            holds_words or " " in string or before.endswith((": ", "else ")) or after.startswith(" if ")
        )
        return disguised(string) if is_printed else string

    return _STRING.sub(disguise, tag)
