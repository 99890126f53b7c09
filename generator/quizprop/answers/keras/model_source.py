"""The first home of the model reader, kept for scripts that import it from here."""

from quizprop.answers.models import read_model, read_model_text

__all__ = ["read_model", "read_model_text"]
