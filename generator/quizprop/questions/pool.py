"""A statement pool: a template that is Markdown alone, with `## True`, `## False` and `## Written`.

Those are its practice side. `## Exam true`, `## Exam false` and `## Exam written` are its exam side.
A pool without an exam side sets its exams from the practice side.
"""

from collections.abc import Mapping, Sequence

from quizprop.answers import Choice, Written
from quizprop.locale import gettext
from quizprop.questions.declarations import ChoiceDraft, PartDraft
from quizprop.questions.draft import Draft, letter
from quizprop.questions.limits import NO_LIMITS, Limits, gist
from quizprop.questions.outline import Item, ProseError, items, split_sections
from quizprop.questions.statements import Statement, askable, standing, statements_in

OPTIONS = 4
PRACTICE_SIDE = ("True", "False", "Written")
EXAM_SIDE = ("Exam true", "Exam false", "Exam written")
STYLES = ("select-all", "which-is", "which-is-not")


def has_side(prose: str, side: Sequence[str]) -> bool:
    """Whether a template's Markdown has any of these sections."""
    return any(section.title in side for section in split_sections(prose))


def is_for_exams_only(prose: str) -> bool:
    """Whether a template is a pool without a practice side."""
    return has_side(prose, EXAM_SIDE) and not has_side(prose, PRACTICE_SIDE)


def is_pool(sections: Mapping[str, str]) -> bool:
    """Whether a template's sections make it a pool."""
    return any(title in sections for title in PRACTICE_SIDE + EXAM_SIDE)


class Pool:
    """One paper's draw from a pool. It declares the parts on the draft, and holds their prompts and explanations."""

    def __init__(
        self, sections: Mapping[str, str], q: Draft, sitting: int, exam: bool, limits: Limits = NO_LIMITS
    ) -> None:
        self.prompts: dict[str, str] = {}
        self.explanations: dict[str, str] = {}
        self._verdicts: dict[str, str] = {}
        self._q = q
        true_title, false_title, written_title = _side(sections, exam)
        true = q.draw.shuffled(self._statements(sections, true_title, is_true=True))
        false = q.draw.shuffled(self._statements(sections, false_title, is_true=False))
        written = statements_in(sections.get(written_title, ""), q.framework)
        if not (true and false) and (true or false or not written):
            raise ProseError(
                f"a pool needs statements under both '## {true_title}' and '## {false_title}', "
                f"or else only '## {written_title}'"
            )

        # Saved papers were dealt from the end of each shuffled list.
        decks = askable([true[::-1], false[::-1]], limits, OPTIONS - 1)
        [essays] = askable([written], limits, 2)  # one for the exam, and one for its make-up
        if not all(decks) and not essays:
            raise ProseError(
                "too few statements are left to ask: the others need a topic that is not taught, "
                "or are marked 'not with' another question on the paper",
                f"## {true_title}",
            )

        spare = min(sum(limits.is_dealt(one.number) for one in deck) for deck in decks)
        styles = q.form.shuffled(STYLES if all(decks) else ())[: 2 if spare >= 2 * (OPTIONS - 1) else 1]
        with_written = bool(essays) and (q.form.choice([False, False, True]) or not styles)
        q.given(written=with_written, style=styles[0] if styles else "written")
        trues, falses = (
            [(_id(title, one), one.item.text) for one in reversed(deck)]
            for title, deck in zip((true_title, false_title), decks, strict=True)
        )
        for style in styles[: 1 if with_written else 2]:
            self._ask_statements(style, trues, falses)
        if with_written:
            # The same for the whole class, so that it is marked alike; a make-up gets the next.
            first = q.form.integer(0, len(essays) - 1)
            in_turn = sorted(essays[first:] + essays[:first], key=lambda one: standing(one, limits))
            self._ask_written(written, in_turn[sitting % len(in_turn)])

    def working(self, parts: list[PartDraft]) -> dict[str, str]:
        """By part name, a list of the part's statements, each with its verdict and reason."""
        return {
            part.name: "\n".join(
                f"- **{letter(place).upper()}.** {option} {self._verdicts[option]}"
                for place, option in enumerate(part.rule.options)
            )
            for part in parts
            if isinstance(part.rule, Choice)
        }

    def _statements(self, sections: Mapping[str, str], title: str, is_true: bool) -> Sequence[Statement]:
        """Read a section's statements, and note what is said of each."""
        statements = statements_in(sections.get(title, ""), self._q.framework)
        for statement in statements:
            text, reason = statement.item.text, " ".join(statement.item.children)
            if not statement.item.children:
                raise ProseError("this statement needs its reason nested below it", text[:40])
            self._verdicts[text], self.explanations[_id(title, statement)] = _verdicts(text, is_true, reason)
        return statements

    def _ask_statements(self, style: str, true: list[tuple[str, str]], false: list[tuple[str, str]]) -> None:
        size = min(OPTIONS, len(true) + len(false))
        if style == "select-all":
            trues = self._q.draw.integer(max(1, size - len(false)), min(size - 1, len(true)))
            falses = size - trues
        else:
            trues, falses = (1, size - 1) if style == "which-is" else (size - 1, 1)
        picked = [[pool.pop() for _ in pool[:count]] for pool, count in ((true, trues), (false, falses))]
        right, wrong = map(dict, picked[::-1] if style == "which-is-not" else picked)
        kind = "many" if style == "select-all" else "one"
        mistakes = {id: [id] for id in wrong if kind == "one"}
        name = style.replace("-", "_")
        self.prompts[name] = _prompt(style)
        self._q.parts.append(ChoiceDraft(name, 1, kind, list(right), right | wrong, True, mistakes))

    def _ask_written(self, written: Sequence[Statement], asked: Statement) -> None:
        part = written_part("explain", asked.item)
        # The most that any is worth, so that a make-up is worth the same.
        part.weight = max(written_part("explain", one.item).weight for one in written)
        self.prompts["explain"] = asked.item.text
        self._q.parts.append(part)


def _id(title: str, statement: Statement) -> str:
    """The id of the mistake of judging it wrongly."""
    return f"{title.lower().replace(' ', '-')}-{statement.number}"


def _prompt(style: str) -> str:
    if style == "select-all":
        return gettext("Which of these statements are true?")
    if style == "which-is":
        return gettext("Which one of these statements is **true**?")
    return gettext("Which one of these statements is **false**?")


def _verdicts(statement: str, is_true: bool, reason: str) -> tuple[str, str]:
    """What follows a statement in the solution, and what a student who judged it wrongly is told."""
    if is_true:
        return (
            gettext("**True.** {reason}", reason=reason),
            gettext("“{statement}” is true. {reason}", statement=statement, reason=reason),
        )
    return (
        gettext("**False.** {reason}", reason=reason),
        gettext("“{statement}” is false. {reason}", statement=statement, reason=reason),
    )


def _side(sections: Mapping[str, str], exam: bool) -> tuple[str, str, str]:
    """The titles of the sections to draw from."""
    practised = {gist(item.text) for title in PRACTICE_SIDE for item in items(sections.get(title, ""))}
    for item in (item for title in EXAM_SIDE for item in items(sections.get(title, ""))):
        if gist(item.text) in practised:
            raise ProseError("this is on the exam side too, so practice would give it away", item.text[:40])
    return EXAM_SIDE if exam and any(title in sections for title in EXAM_SIDE) else PRACTICE_SIDE


def written_part(name: str, item: Item) -> PartDraft:
    """Make a written part from its item, below which stand the model answer and then the rubric."""
    if not item.children:
        raise ProseError("a written question needs its model answer nested below it", item.text[:40])
    model, *rubric = item.children
    return PartDraft(name, max(len(rubric), 1), Written(model, rubric=rubric))
