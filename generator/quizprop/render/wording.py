"""What every format says in the same words, in the current language. All of it is Markdown unless noted."""

from collections.abc import Iterator, Mapping

from quizprop.answers.inputs import Grid, Line, Selection, names_in
from quizprop.locale import gettext, message, ngettext, sentences, translated
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.questions.question import Part, Question

# It starts a translated worksheet's lines for the name and the answers, so that they can be found in any language.
PENCIL = "✎"

# The bank's topics, by folder.
TOPIC_TITLES = {
    "activations": message("Activations"),
    "attention": message("Attention"),
    "backprop": message("Backprop"),
    "convolution": message("Convolution"),
    "data": message("Data"),
    "evaluation": message("Evaluation"),
    "foundations": message("Foundations"),
    "generative": message("Generative"),
    "gradients": message("Gradients"),
    "initialization": message("Initialization"),
    "keras": message("Keras"),
    "pytorch": message("PyTorch"),
    "losses": message("Losses"),
    "normalization": message("Normalization"),
    "optimizers": message("Optimizers"),
    "parameters": message("Parameters"),
    "recurrent": message("Recurrent"),
    "regularization": message("Regularization"),
    "training": message("Training"),
}


def amount(value: float) -> str:
    """A number of points, with at most two decimals."""
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def points(count: float) -> str:
    """Such as "1.5 points", as plain text."""
    return ngettext("{count} point", "{count} points", count, count=amount(count))


def topic_title(topic: str, names: Mapping[str, str] | None = None) -> str:
    """The title of a topic, as plain text: the course's name for it, or else the bank's, or else its folder's."""
    if names and topic in names:
        return names[topic]
    return translated(TOPIC_TITLES.get(topic) or topic.replace("-", " ").capitalize())


def printed_topic(question: Question, settings: Settings) -> str:
    """The topic in a question's heading on a paper, as plain text; empty if the paper leaves topics out."""
    return topic_title(question.topic, settings.topics) if settings.show_topics else ""


def short_question_name(number: int) -> str:
    """Such as "Q3", as plain text."""
    # Translators: short for "Question {number}", where there is room for about five characters.
    return gettext("Q{number}", number=number)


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
    """The sentences that tell a student how these parts are marked."""
    inputs = [part.rule.input for part in parts]
    on_lines = {input.characters for input in inputs if isinstance(input, Line)}
    rules = []
    if "decimal" in on_lines or any(isinstance(input, Grid) for input in inputs):
        rules.append(
            gettext(
                "Round each answer as its part asks (a half may go either way), "
                "and keep five significant digits while you work."
            )
        )
    if "digits" in on_lines:
        rules.append(gettext("Counts must be exact."))
    rules += _follow_through_rules(parts)
    if any(isinstance(input, Selection) and input.many for input in inputs):
        rules.append(
            gettext(
                "In “select all”, each right tick earns a share of the points "
                "and each wrong tick costs a share, down to 0."
            )
        )
    return paragraph(*rules)


def _follow_through_rules(parts: list[Part]) -> Iterator[str]:
    """Promise that an error costs once, unless numbers have options, which may lack the student's result."""
    if not any(part.number for part in parts):
        if any(part.formula for part in parts):
            # Saved papers are printed again with this sentence, and their print must not change.
            yield gettext(
                "A slip costs points once: later parts are also checked against your own earlier answers."
            )
        return
    if any(part.formula and not part.options for part in parts):
        yield gettext("A later answer that you write out is also checked against your own earlier answers.")
    if any(part.formula and part.options for part in parts):
        yield gettext(
            "An option that your own earlier answers lead to counts as right, but there may be no such option."
        )


def paragraph(*texts: str) -> str:
    """Join translated sentences as the current language does, leaving out empty ones."""
    return translated(sentences(*texts))


def listed_notes(*notes: str) -> str:
    """Join phrases that each stand alone, such as "3 decimals" and "2 points", leaving out empty ones."""
    return "; ".join(filter(None, notes))


def asking(part: Part, *notes: str) -> str:
    """A part's letter, prompt and notes, for a format that has no boxes to print the names of entries over."""
    prompt = part.prompt or gettext("What goes in blank ({letter})?", letter=part.letter)
    if names := names_in(part.rule.input):
        notes = (gettext("in the order {names}", names=", ".join(names)), *notes)
    if not any(notes):
        return f"**({part.letter})** {prompt}"
    gap = "\n\n" if "\n\n" in prompt or "```" in prompt else " "
    return f"**({part.letter})** {prompt}{gap}*({listed_notes(*notes)})*"


def box_names(part: Part) -> tuple[str, ...]:
    """What stands over each of a part's boxes, if anything. A line is one box for all its values."""
    input = part.rule.input
    return (f"({', '.join(input.names)})",) if isinstance(input, Line) and input.names else names_in(input)


def short_key(part: Part) -> str:
    """The key for a table of answers."""
    if part.rule.needs_marker:
        # Translators: it stands for an answer in words, in a table of short answers.
        return f"*{gettext('written')}*"
    key = part.rule.shown(part.answer)
    return gettext("e.g. {answer}", answer=key) if part.rule.is_example else key


def worked_solution(question: Question) -> str:
    """The template's solution, then the model answer of each part that a person marks."""
    blocks = [question.whole_solution]
    for part in question.parts:
        if part.rule.needs_marker:
            blocks += [f"**({part.letter})** {part.prompt}", part.rule.shown(part.answer)]
            if part.rule.criteria:
                # Translators: a list of what such an answer does follows.
                blocks += [gettext("A full answer:"), listed_criteria(part)]
    return "\n\n".join(filter(None, blocks))


def listed_criteria(part: Part) -> str:
    """What a marker looks for in this part, as a list."""
    return "\n".join(f"- {criterion}" for criterion in part.rule.criteria)


def common_mistakes(question: Question) -> Iterator[tuple[list[tuple[str, str]], str]]:
    """Each explanation that the solution lacks, once, after the (letter, answer) pairs that it explains."""
    found: dict[str, list[tuple[str, str]]] = {}
    for part in question.parts:
        for mistake in part.mistakes:
            if not question.is_pool:
                answer = (part.letter, part.rule.shown(mistake.answer))
                found.setdefault(mistake.explanation, []).append(answer)
    return ((answers, explanation) for explanation, answers in found.items())
