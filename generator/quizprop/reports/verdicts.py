"""Verdicts in words, for feedback, practice and the desk alike."""

from quizprop.locale import gettext


def verdict_name(verdict: str) -> str:
    """Name the verdict of a `Mark` or a `PartScore` in the current language."""
    return {
        "right": gettext("Right"),
        "partial": gettext("Partly right"),
        "wrong": gettext("Wrong"),
        "blank": gettext("Left blank"),
        "review": gettext("To be marked"),
        "not entered": gettext("Not entered"),
        "dropped": gettext("Dropped"),
    }[verdict]


def carried_verdict_name(verdict: str) -> str:
    """Name a verdict that was reached by follow-through."""
    return {
        # Translators: "carried" means judged on the student's own earlier answers.
        "right": gettext("Right, carried"),
        "partial": gettext("Partly right, carried"),
        "wrong": gettext("Wrong, carried"),
    }.get(verdict, verdict_name(verdict))
