"""What every format says in the same words. All of it is Markdown unless noted."""

from collections.abc import Iterator

from quizprop.answers import Array, Choice, Number, Shape, Written
from quizprop.locale import ngettext
from quizprop.papers.key import Paper, Settings
from quizprop.questions.question import Part, Question


def amount(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def points(count: float) -> str:
    return ngettext("{count} point", "{count} points", count, count=amount(count))


def topic_title(topic: str) -> str:
    return topic.replace("-", " ").capitalize()


def paper_summary(paper: Paper, settings: Settings) -> str:
    """The paper's number of questions, points and time, as plain text."""
    questions = ngettext("{count:,} question", "{count:,} questions", len(paper.questions))
    if settings.duration:
        time = ngettext("{count:,} minute", "{count:,} minutes", settings.duration)
    else:
        estimate = round(sum(question.minutes for question in paper.questions))
        time = ngettext("about {count:,} minute", "about {count:,} minutes", estimate)
    return f"{questions} · {points(paper.points)} · {time}"


def marking_rules(parts: list[Part]) -> str:
    """The rules that bear on these parts."""
    rules = []
    if any(isinstance(part.rule, Number | Array) for part in parts):
        rules.append(
            "Round each answer as its part asks (a half may go either way), "
            "and keep five significant digits while you work."
        )
    if any(part.kind == "integer" for part in parts):
        rules.append("Counts must be exact.")
    rules += _follow_through_rules(parts)
    if any(isinstance(part.rule, Choice) and part.rule.many for part in parts):
        rules.append(
            "In “select all”, each right tick earns a share of the points and each wrong tick costs a share, down to 0."
        )
    return " ".join(rules)


def _follow_through_rules(parts: list[Part]) -> Iterator[str]:
    """Promise that a slip costs once, unless numbers have options, which may lack the student's result."""
    if not any(part.number for part in parts):
        if any(part.formula for part in parts):
            yield "A slip costs points once: later parts are also checked against your own earlier answers."
        return
    if any(part.formula and not part.options for part in parts):
        yield "A later answer that you write out is also checked against your own earlier answers."
    if any(part.formula and part.options for part in parts):
        yield "An option that your own earlier answers lead to counts as right, but there may be no such option."


def box_names(part: Part) -> tuple[str, ...]:
    """What stands over each of a part's boxes, if anything. A shape has one box for all its axes."""
    names = part.entry_names
    return (f"({', '.join(names)})",) if names and isinstance(part.rule, Shape) else names


def entry_order(part: Part) -> str:
    """The names of the entries, for where there are no boxes to print them over."""
    names = part.entry_names
    return f"in the order {', '.join(names)}" if names else ""


def short_key(part: Part) -> str:
    """The key for a table of answers."""
    if isinstance(part.rule, Written):
        return "*written*"
    example = "e.g. " if isinstance(part.rule, Array) and part.rule.accept else ""
    return example + part.rule.shown(part.answer)


def worked_solution(question: Question) -> str:
    """The template's solution, then the model answer of each written part."""
    blocks = [question.whole_solution]
    for part in question.parts:
        if isinstance(part.rule, Written):
            blocks += [f"**({part.letter})** {part.prompt}", part.rule.model]
            if part.rule.rubric:
                blocks += ["A full answer:", "\n".join(f"- {criterion}" for criterion in part.rule.rubric)]
    return "\n\n".join(filter(None, blocks))


def common_mistakes(question: Question) -> Iterator[tuple[list[tuple[str, str]], str]]:
    """Each explanation once, after the (letter, answer) pairs that it explains."""
    found: dict[str, list[tuple[str, str]]] = {}
    for part in question.parts:
        for mistake in part.mistakes:
            if part.kind != "choice" or not _explained_in(question.whole_solution, mistake.explanation):
                found.setdefault(mistake.explanation, []).append(
                    (part.letter, part.rule.shown(mistake.answer))
                )
    return ((answers, explanation) for explanation, answers in found.items())


def _explained_in(solution: str, explanation: str) -> bool:
    """A pool's solution already gives the reason for every statement."""
    return explanation[-25:] in solution
