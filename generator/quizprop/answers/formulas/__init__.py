"""The one evaluator behind templates, follow-through and typed answers. Nothing here runs Python code."""

from quizprop.answers.formulas.evaluator import FormulaError, evaluate, names
from quizprop.answers.formulas.functions import FUNCTIONS

__all__ = ["FUNCTIONS", "FormulaError", "evaluate", "names"]
