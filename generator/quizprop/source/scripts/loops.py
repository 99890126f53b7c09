"""Loops and comprehensions: unrolled while their turns are known, and otherwise followed as code that may not run."""

import ast
from collections import ChainMap
from collections.abc import Callable
from functools import partial
from typing import Any

from quizprop.source.scripts.doubts import Sources, unknown
from quizprop.source.scripts.scopes import Jumped, ScriptScopes
from quizprop.source.trees import nodes_in
from quizprop.source.values import OverBudget

MAX_TURNS = 5000  # of all loops together; later loops are not unrolled
UNKNOWN_TURNS = "the turns of this loop are not known"


class ScriptLoops(ScriptScopes):
    """Repeats code."""

    loop_turns = 0

    def is_idle(self, units_at_start: float) -> bool:
        """Tell whether a loop over a range, begun with this much budget, is not worth unrolling any further."""
        return False

    def repeat(self, loop: ast.stmt | ast.expr, source: Any, turn: Callable[[Any], None]) -> bool | None:
        """Take a turn for each item of the source. Say whether the loop ran to its end, or None if unknown."""
        outer_jumps = self.early_jumps
        try:
            if (is_finished := self._unroll(source, turn)) is not None:
                return is_finished
            inside = nodes_in(loop)
            self.budget.spend(len(inside))
            stored = {
                one.id for one in inside if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)
            }
            item = unknown(UNKNOWN_TURNS, loop.lineno, Sources([source]))
            # Twice, so that the second turn sees as unknown whatever the first could change.
            for branch in (partial(turn, item), partial(turn, item), None):
                self.line = loop.lineno
                if isinstance(loop, ast.stmt):  # a comprehension's names are its own
                    self.forget(stored, "changes in this loop, whose turns are not known")
                if branch:
                    self.either(branch, None)
            return None
        finally:
            self.early_jumps = outer_jumps

    def comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.DictComp) -> Any:
        """List the items of a comprehension; those of a dictionary are pairs."""
        found: list[Any] = []
        is_known = True

        def collect(clauses: list[Any]) -> None:
            """Follow the first of these `for` and `if` clauses, and inside it the others."""
            nonlocal is_known
            if not clauses:
                if isinstance(node, ast.DictComp):
                    found.append((self.evaluate(node.key), self.evaluate(node.value)))
                else:
                    found.append(self.evaluate(node.elt))
            elif isinstance(clause := clauses[0], ast.comprehension):
                if self.repeat(node, self.evaluate(clause.iter), partial(turn, clauses)) is None:
                    is_known = False
            elif (holds := self.truth(self.evaluate(clause))) is None:
                is_known = False
                self.either(partial(collect, clauses[1:]), None)
            elif holds:
                collect(clauses[1:])

        def turn(clauses: list[Any], item: Any) -> None:
            self.assign(clauses[0].target, item)
            collect(clauses[1:])

        outer, self.scope = self.scope, ChainMap({}, self.scope)
        try:
            collect([clause for one in node.generators for clause in (one, *one.ifs)])
        finally:
            self.scope = outer
        return self.made(found) if is_known else unknown(UNKNOWN_TURNS, node.lineno, Sources(found))

    def _unroll(self, source: Any, turn: Callable[[Any], None]) -> bool | None:
        """Take the turns that certainly run. Say whether that ended the loop without `break`, or None if not."""
        items, units = self.items_of(source), self.budget.units
        if items is None or self.loop_turns + len(items) >= MAX_TURNS:
            return None
        exits = len(self.early_results) + self.early_jumps
        for item in items:
            if isinstance(source, range) and self.is_idle(units):
                return None
            self.loop_turns += 1
            try:
                turn(item)
            except Jumped as jump:
                if jump.args[0]:
                    return False
            if len(self.early_results) + self.early_jumps > exits:
                return None
        if isinstance(source, list | dict) and len(source) != len(items):
            raise OverBudget  # the list changed under its own loop
        return True
