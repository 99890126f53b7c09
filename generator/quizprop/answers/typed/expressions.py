"""Mathematics as people type it (`2x(wx-y)`, `ln 2`, `tanh^2 z`), parsed into the evaluator's trees."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from quizprop.answers.answer import Unreadable
from quizprop.answers.formulas.functions import ELEMENTARY
from quizprop.locale import message

MAX_TOKENS = 200
MAX_DEPTH = 30
_CLOSERS = {"(": ")", "[": "]", "{": "}", "⌈": "⌉", "⌊": "⌋", "|": "|"}
_FENCES = {"⌈": "ceil", "⌊": "floor", "|": "abs"}
_ADDITIONS = {"+": ast.Add(), "-": ast.Sub()}
_PRODUCTS = {"*": ast.Mult(), "×": ast.Mult(), "/": ast.Div(), "//": ast.FloorDiv()}
_SYNONYMS = {"ceiling": "ceil", "sgn": "sign", "maximum": "max", "minimum": "min", "pow": "pow"}
_SYNONYMS |= {"power": "pow", "square": "square"}
_SAME_LETTER = {"eps": "epsilon", "epsilon": "eps", "lam": "lambda", "lambda_": "lambda"}
_NUMBER, _VARIABLE, _FUNCTION, _END = "number", "variable", "function", "end"
_OPERANDS = {_NUMBER, _VARIABLE, _FUNCTION, "√", *_CLOSERS}

Token = tuple[str, str]  # its kind (an operator is its own kind) and its text


class Vocabulary(NamedTuple):
    """The regex that cuts an expression into tokens, and the token that each known name stands for."""

    pattern: re.Pattern[str]
    words: dict[str, Token]


@lru_cache(maxsize=512)
def vocabulary(variables: tuple[str, ...] = (), allow: tuple[str, ...] = ()) -> Vocabulary:
    """Compile the names that may be typed. A run of letters is split into them, the longest first."""
    functions = {name: name for name in (*ELEMENTARY, *allow)} | _SYNONYMS
    if "sigmoid" in allow:
        functions |= dict.fromkeys(["sigma", "sig"], "sigmoid")
    words = {word: (_FUNCTION, name) for word, name in functions.items()}
    words |= {name: (_VARIABLE, name) for name in ("e", "pi")}
    words |= {_SAME_LETTER[name]: (_VARIABLE, name) for name in variables if name in _SAME_LETTER}
    words |= {name: (_VARIABLE, name) for name in variables}
    # w1, w_1 and w₁ are one name.
    spellings = ["_?".join(re.findall(r"[^\W\d_]+|\d+", word)) for word in words]
    spellings.sort(key=lambda spelling: -len(spelling.replace("_?", "")))
    # log2 takes an argument; without one it is ln 2.
    names = "|".join(spellings).replace("log_?2|", r"log_?2(?= ?[(\[{]| [\w.])|")
    names = names.replace("log_?10|", r"log_?10(?= ?[(\[{]| [\w.])|")
    # The letter x is a times sign only where it could not be an unknown.
    times = r"(?<= )x(?= -?[\w(.])|(?<=\d)x(?=\d)" if variables else r"(?<= )x(?= -\S)|x(?= ?[\w(\[.√])"
    if "x" in variables or "X" in variables:
        times = "(?!)"
    number = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?: ?e[-+]?[0-9]+)?"
    pattern = rf"({number})|(?:np\.|numpy\.|math\.)?({names})|({times})|(\*\*|//|[A-Za-z]+|\S)"
    exact = {word.replace("_", ""): token for word, token in words.items()}
    folded = {word.lower(): token for word, token in exact.items()}
    return Vocabulary(re.compile(pattern, re.IGNORECASE | re.ASCII), folded | exact)


def parse_typed(text: str, known: Vocabulary, number: Callable[[str], Any]) -> list[ast.expr]:
    """Parse text into a tree for each plausible reading: `1/2x` has two, and most text has one."""
    tokens = _tokens(text, known)
    usual = _Parser(tokens, number, tight=False)
    trees = [usual.everything()]
    if usual.ambiguous:
        trees.append(_Parser(tokens, number, tight=True).everything())
    return trees


def _tokens(text: str, known: Vocabulary) -> list[Token]:
    tokens = []
    for numeral, word, times, other in known.pattern.findall(text):
        if numeral:
            tokens.append((_NUMBER, numeral.replace(" ", "")))
        elif word:
            word = word.replace("_", "")
            tokens.append(known.words.get(word) or known.words[word.lower()])
        elif other[:1].isalpha():
            raise Unreadable(message("The answer uses a word or name that this part does not accept."))
        else:
            tokens.append(("*" if times else "^" if other == "**" else other, other))
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(message("The expression is too long."))
    return [*tokens, (_END, "")]


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    if name == "pow" and len(arguments) == 2:
        return ast.BinOp(arguments[0], ast.Pow(), arguments[1])
    if name == "square" and len(arguments) == 1:
        return ast.BinOp(arguments[0], ast.Pow(), ast.Constant(2))
    return ast.Call(ast.Name(name), list(arguments), [])


class _Parser:
    """Parses by recursive descent. With `tight`, a product without a sign binds before `/`, `e^` and `ln`."""

    def __init__(self, tokens: list[Token], number: Callable[[str], Any], tight: bool) -> None:
        self.tokens, self.number, self.tight = tokens, number, tight
        self.position = self.depth = self.open_bars = 0
        self.next = tokens[0][0]
        self.ambiguous = False

    def everything(self) -> ast.expr:
        tree = self.sum()
        self.require(self.next == _END)
        return tree

    def take(self) -> str:
        self.require(self.next != _END)
        self.position += 1
        self.next = self.tokens[self.position][0]
        return self.tokens[self.position - 1][1]

    def skip(self, kind: str) -> bool:
        found = self.next == kind
        if found:
            self.take()
        return found

    def require(self, condition: bool) -> None:
        if not condition:
            raise Unreadable(message("The answer could not be read as one value."))

    def sum(self) -> ast.expr:
        tree = self.product()
        while self.next in _ADDITIONS:
            tree = ast.BinOp(tree, _ADDITIONS[self.take()], self.product())
        return tree

    def product(self) -> ast.expr:
        tree = self.signed()
        while True:
            if operator := _PRODUCTS.get(self.next):
                self.take()
                tree = ast.BinOp(tree, operator, self.signed() if type(operator) is ast.Mult else self.run())
            elif self.next in _OPERANDS and self.implies_product():
                tree = ast.BinOp(tree, _PRODUCTS["*"], self.signed())
            else:
                return tree

    def implies_product(self) -> bool:
        if self.next == _NUMBER:  # neither `4 5` nor `x2` is a product
            return self.tokens[self.position - 1][0] in _CLOSERS.values()
        return self.next in _OPERANDS and not (self.next == "|" and self.open_bars)

    def run(self) -> ast.expr:
        """Parse one factor or, in the tight reading, all those that follow it without a sign."""
        tree = self.signed()
        while self.implies_product():
            self.ambiguous = True
            if not self.tight:
                break
            tree = ast.BinOp(tree, _PRODUCTS["*"], self.signed())
        return tree

    def signed(self) -> ast.expr:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(message("The expression is nested too deeply."))
        if self.next in _ADDITIONS:
            tree = ast.UnaryOp(ast.USub(), self.signed()) if self.take() == "-" else self.signed()
        elif self.next == "√":
            self.take()
            tree = _call("sqrt", self.signed())
        else:
            tree = self.power()
        self.depth -= 1
        return tree

    def power(self) -> ast.expr:
        tree = self.atom()
        if self.skip("%"):
            tree = ast.BinOp(tree, ast.Div(), ast.Constant(self.number("100")))
        if self.skip("^"):
            natural = isinstance(tree, ast.Name) and tree.id == "e" and self.next not in _CLOSERS
            tree = ast.BinOp(tree, ast.Pow(), self.run() if natural else self.signed())
        return tree

    def atom(self) -> ast.expr:
        kind, text = self.next, self.take()
        if kind == _NUMBER:
            return ast.Constant(self.number(text))
        if kind == _VARIABLE:
            return ast.Name(text)
        if kind == _FUNCTION:
            return self.function(text)
        items = self.bracketed(kind)
        if len(items) > 1:
            self.require(kind in "([")
            return ast.List(items)
        return _call(_FENCES[kind], items[0]) if kind in _FENCES else items[0]

    def bracketed(self, opener: str) -> list[ast.expr]:
        self.require(opener in _CLOSERS)
        outer, self.open_bars = self.open_bars, opener == "|"
        items = [self.sum()]
        while self.skip(","):
            items.append(self.sum())
        self.open_bars = outer
        self.require(self.skip(_CLOSERS[opener]))
        return items

    def function(self, name: str) -> ast.expr:
        base = []
        if name == "log" and self.skip("_"):
            self.require(self.next in (_NUMBER, _VARIABLE))
            base = [self.atom()]
        exponent = None
        if self.skip("^"):  # tanh^2(z); tanh^-1 would be another function
            bracket = self.skip("(")
            self.require(self.next == _NUMBER)
            exponent = self.atom()
            self.require(not bracket or self.skip(")"))
        self.require(name not in ("min", "max", "square") or self.next in _CLOSERS)  # `max 750` is a bound
        arguments = self.bracketed(self.take()) if self.next in ("(", "[", "{") else [self.run()]
        tree = _call(name, *arguments, *base)
        if name not in ELEMENTARY and self.next == "[" and isinstance(arguments[0], ast.List):
            tree = ast.Subscript(tree, self.atom())  # softmax([1, 2])[0]
        return ast.BinOp(tree, ast.Pow(), exponent) if exponent else tree
