"""A teacher's picture files: found in Markdown, kept inside the course, and cleaned for students."""

from quizprop.questions.pictures.links import PictureError, Pictures

__all__ = ["PictureError", "Pictures"]
