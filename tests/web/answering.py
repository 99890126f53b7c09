"""Filling in the practice form, as a student who knows the key would."""

import re
from html.parser import HTMLParser

from quizprop.course.course import Course
from quizprop.questions.bank import Bank
from quizprop.web.practice.app import practice_site
from quizprop.web.practice.bank import PracticeBank
from quizprop.web.practice.progress import Progress, progress_file


def site(root):
    return practice_site(PracticeBank(Bank(Course(root))), Progress(progress_file()))


def keystrokes(part, answer=None):
    """What goes into each of a part's inputs: the key, or another answer in its notation."""
    answer = part.answer if answer is None else answer
    if part.kind == "array" or part.options:
        return re.sub(r"[\[\]]", "", answer).split(", ")
    return [answer]


class Form(HTMLParser):
    """The inputs that a page really has, by name, in order."""

    def __init__(self, html):
        super().__init__()
        self.inputs = {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        found = {"type": tag, **dict(attributes)}
        if tag in ("input", "select", "textarea"):
            self.inputs.setdefault(found["name"], []).append(found)

    def filled(self, answers):
        """What a browser would send. Each answer must fit the inputs that are there for it."""
        sent = {"question": [self.inputs["question"][0]["value"]]}
        for name, values in answers.items():
            inputs = self.inputs[name]
            if inputs[0]["type"] in ("radio", "checkbox"):
                assert set(values) <= {option["value"] for option in inputs}
                assert len(values) <= 1 or inputs[0]["type"] == "checkbox"
            else:
                assert len(values) == len(inputs)
                assert inputs[0]["type"] == "textarea" or "\n" not in "".join(values)
            sent[name] = values
        return sent


def right_answers(question):
    return {part.label: keystrokes(part) for part in question.parts}


def submit(client, link, answers):
    """The page that comes back."""
    sent = Form(client.get(link).text).filled(answers)
    return client.post(link, data=sent, follow_redirects=True)
