"""Follows a listing up to its blank, to find what each name holds there."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from quizprop.source.arrays import is_array
from quizprop.source.blanks.blank import Blank
from quizprop.source.blanks.interpreter import ListingInterpreter
from quizprop.source.blanks.limits import Limits
from quizprop.source.blanks.outline import Outline
from quizprop.source.blanks.samples import Samples
from quizprop.source.blanks.unknown_libraries import UnknownLibraries
from quizprop.source.libraries import Libraries
from quizprop.source.library import Trait
from quizprop.source.parsing import parse
from quizprop.source.trees import names_in, nodes_in
from quizprop.source.values import (
    DIFFERENT,
    UNSURE,
    Budget,
    Call,
    DefinedFunction,
    Likeness,
    Unevaluated,
    WouldRaise,
    variable,
)

# What the listing's free names stand for: each with a shape, a number, or a small example written as source.
Examples = tuple[tuple[str, Any], ...]
# Compares on undeclared data of a shape. The list is empty if the key cannot be followed on it.
CompareOnGuess = Callable[[tuple[int, ...]], list[Likeness]]


class StateAtBlank(NamedTuple):
    """Where a listing stands when it reaches the blank, on one set of samples."""

    samples: Samples
    scope: dict[str, Any]
    earlier_calls: list[Call]
    random_draws: int
    shows_imports: bool  # whether it imports all that it has used
    memory: Mapping[Any, Any] = {}  # what objects hold, where they are followed


class Listing:
    """A listing and its state at the blank on each set of samples, which the key and the mistakes share."""

    work_per_key = 50_000
    work_per_answer = 12_000
    shortens_axes = True
    looks_ahead = True  # whether values that differ may be judged by the lines that use them

    def __init__(self, libraries: Libraries, blank: Blank, examples: Examples) -> None:
        self.libraries = libraries
        self.blank = blank
        self.unknown_libraries = UnknownLibraries(libraries, blank, {name for name, _ in examples})
        self.shortened_axes = _shorter_axes(libraries, examples, blank.source) if self.shortens_axes else {}
        self.examples = tuple(
            (name, tuple(self.shortened_axes.get(n, n) for n in one) if isinstance(one, tuple) else one)
            for name, one in examples
        )
        self._states: dict[tuple[int, float, tuple[int, ...]], StateAtBlank] = {}

    def state_at_blank(self, seed: int, scale: float, guess: tuple[int, ...]) -> StateAtBlank:
        """Follow the listing on the `Samples` with these fields."""
        if (seed, scale, guess) not in self._states:
            self._states[seed, scale, guess] = self.follow(Samples(seed, scale, guess))
        return self._states[seed, scale, guess]

    def follow(self, samples: Samples) -> StateAtBlank:
        if samples.guess:
            outline = Outline(self.blank.tree, self.libraries)
            samples = replace(samples, likely_shapes=outline.likely_shapes, bounds=frozenset(outline.bounds))
        return _InterpreterUpToBlank(self, samples).state_at_blank()

    def interpreter(self, samples: Samples, budget: Budget) -> ListingInterpreter:
        return ListingInterpreter(self.libraries, self.blank, samples, budget)

    def resume(self, state: StateAtBlank, budget: Budget) -> ListingInterpreter:
        """Make an interpreter that goes on from the blank, and notes the limits that it meets."""
        interpreter = self.interpreter(state.samples, budget)
        interpreter.scope = dict(state.scope)
        interpreter.earlier_calls = state.earlier_calls
        interpreter.random_draws = state.random_draws
        interpreter.limits = Limits()
        return interpreter

    def parse(self, statement: str) -> ast.Module | None:
        """Parse the blank's statement, as some text fills it."""
        return parse(statement)

    def can_compare(self, entries: Any) -> bool:
        """Tell whether numbers that the key gives are of any use in a comparison."""
        return bool(np.isfinite(entries).all())

    def compare_on_guesses(self, key: ast.Module, typed: ast.Module, compare: CompareOnGuess) -> Likeness:
        """Take undeclared data to be matrices, and trust the result only if every such trial agrees."""
        results = []
        for guess in ((5, 3), (4, 4)):
            try:
                results += compare(guess)
            except WouldRaise:
                results.append(UNSURE)  # perhaps only because of the guess
            if DIFFERENT in results:
                # Another variable, or a literal size, may be what the guess should have been.
                ours, theirs = (Outline(tree, self.libraries).variables for tree in (key, typed))
                return DIFFERENT if ours == theirs else UNSURE
        return min(results, default=UNSURE)


class Declarations:
    """What a listing's free names are declared to stand for."""

    def __init__(self, examples: Examples, interpreter: ListingInterpreter) -> None:
        self.values = {}
        for name, example in examples:
            self.values[name] = interpreter.scope[name] = interpreter.example_value(name, example)
        self._unassigned = set(self.values)

    def replaces(self, name: str, value: Any, statement: ast.stmt) -> bool:
        """Tell whether a declaration overrules an assignment: the first, if it is unknown or of another shape."""
        if name not in self._unassigned:
            return False
        self._unassigned.discard(name)
        if name in names_in(statement, how=ast.Load) or isinstance(statement, ast.AugAssign):
            return False
        is_resized = hasattr(value, "shape") and value.shape != getattr(self.values[name], "shape", ())
        return is_resized or isinstance(value, Unevaluated | Call)


class BlankReached(Exception):
    """Carries the scope at the blank out of however many calls lead to it."""


class _InterpreterUpToBlank(ListingInterpreter):
    """Runs each statement once, loops and branches too, until it meets the blank's."""

    def __init__(self, listing: Listing, samples: Samples) -> None:
        super().__init__(listing.libraries, listing.blank, samples, Budget(200_000))
        self.declared = Declarations(listing.examples, self)

    def state_at_blank(self) -> StateAtBlank:
        scope = self._scope_at_blank()
        shows_imports = self.blank.has_imports and not self.assumed_imports
        return StateAtBlank(self.samples, scope, self.earlier_calls, self.random_draws, shows_imports)

    def run_body(self, function: DefinedFunction) -> Any:
        if self.blank.is_inside(function.node):
            self._walk(function.node.body)
        return super().run_body(function)

    def result(self, call: Call) -> Any:
        self.earlier_calls.append(call)
        return super().result(call)

    def _scope_at_blank(self) -> dict[str, Any]:
        try:
            self._walk(self.blank.tree.body)
            # Nothing called the function that holds the blank.
            for node in self.blank.nodes:
                if isinstance(node, ast.FunctionDef) and self.blank.is_inside(node):
                    unbound = [one.arg for one in node.args.args if one.arg not in self.declared.values]
                    self.scope.update({name: self.undeclared(name) for name in unbound})
                    self._walk(node.body)
        except BlankReached as reached:
            scope: dict[str, Any] = reached.args[0]
            return scope
        return dict(self.scope)

    def _walk(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if statement is self.blank.statements[0]:
                raise BlankReached(dict(self.scope))
            if isinstance(statement, ast.For | ast.While):
                self._skip_first_turns(statement)
            try:
                bindings = self.run([statement]).bindings if not isinstance(statement, ast.With) else {}
            except WouldRaise:
                bindings = {name: variable(name) for name in names_in(statement, how=ast.Store)}
            for name, value in bindings.items():
                self.scope[name] = self._value_to_keep(name, value, statement)
            if not isinstance(statement, ast.FunctionDef):
                for block in ("body", "orelse", "finalbody"):
                    self._walk(getattr(statement, block, []))

    def _value_to_keep(self, name: str, value: Any, statement: ast.stmt) -> Any:
        """Decide what a name holds from here on, once a statement has given it `value`."""
        if self.declared.replaces(name, value, statement):
            return self.declared.values[name]
        if isinstance(value, Call | Unevaluated) and is_array(array := self.operand(value)):
            return array
        if isinstance(value, Unevaluated) and value.operation not in ("name", "part", "attribute", "item"):
            return self.undeclared(name)
        if (
            _is_all_zero(value)
            and name not in self.blank.assigned_by_item
            and any(word in ast.dump(statement) for word in self.libraries.words_with(Trait.ZEROS))
        ):
            return self.samples.array(name, value.shape)  # or leaving out a bias of zeros would pass
        return value

    def _skip_first_turns(self, loop: ast.For | ast.While) -> None:
        """Move what a loop updates away from its start value, as its later turns find it."""
        updated = {node.target for node in nodes_in(loop) if isinstance(node, ast.AugAssign)}
        counters = names_in(loop.target) if isinstance(loop, ast.For) else set()
        for name in sorted((names_in(loop, how=ast.Store) - counters) | names_in(*updated)):
            value = self.scope.get(name)
            if isinstance(value, np.ndarray) and value.dtype.kind == "f":
                self.scope[name] = self.samples.array(name, value.shape)
            elif isinstance(value, int | float) and not isinstance(value, bool):
                self.scope[name] = value + 2


def _is_all_zero(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and not value.any()


def _shorter_axes(libraries: Libraries, examples: Examples, source: str) -> dict[int, int]:
    """Choose short stand-ins for long declared axes that the code never mentions, to keep matrix products cheap."""
    shapes = [example for _, example in examples if isinstance(example, tuple)]
    products = ["@", *(f"{word}(" for word in libraries.words_with(Trait.MATRIX_PRODUCT))]
    if (
        not any(product in source for product in products)
        or any(word in source for word in libraries.words_with(Trait.RESHAPE))
        or any(len(shape) > 2 for shape in shapes)
    ):
        return {}
    others = [example for _, example in examples if not isinstance(example, tuple)]
    written = {int(digits) for digits in re.findall(r"\b\d{1,12}\b", f"{source} {others}")}
    lengths = {length for shape in shapes for length in shape}
    # The first axis of sliced data has to stay long enough for its slices.
    written |= {
        shape[0] for name, shape in examples if isinstance(shape, tuple) and shape and f"{name}[" in source
    }
    free = (length for length in range(5, 17) if length not in written | lengths)
    return dict(zip(sorted(length for length in lengths - written if length > 16), free, strict=False))
