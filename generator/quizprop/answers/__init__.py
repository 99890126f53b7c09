"""The kinds of answer. Each holds a key and marks typed text against it.

A new kind is a subclass of `Answer`, a member of `AnyAnswer`, and a method of `Draft` that declares it. Its
`input` tells papers, sheets, web pages and exports how to ask it.
"""

from quizprop.answers.answer import Answer
from quizprop.answers.array import Array, Shape
from quizprop.answers.choice import Choice, Order
from quizprop.answers.code import Code
from quizprop.answers.formula import Formula
from quizprop.answers.mark import Mark
from quizprop.answers.number import Integer, Number
from quizprop.answers.written import Written

AnyAnswer = Integer | Number | Array | Shape | Formula | Choice | Order | Code | Written

__all__ = [
    "Answer",
    "AnyAnswer",
    "Array",
    "Choice",
    "Code",
    "Formula",
    "Integer",
    "Mark",
    "Number",
    "Order",
    "Shape",
    "Written",
]
