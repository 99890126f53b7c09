"""A script's lists, dictionaries and strings, whose items may be anything: layers, models or unknowns."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any

from quizprop.source.python import MAX_ITEMS
from quizprop.source.scripts.doubts import unknown
from quizprop.source.scripts.loops import ScriptLoops
from quizprop.source.scripts.scopes import PLAIN
from quizprop.source.values import LibraryName, Unevaluated, WouldRaise, words

# Built-in functions that do not look at the items.
_ON_LISTS: dict[str, Callable[..., Any]] = {
    **{f"builtins.{one.__name__}": one for one in (len, list, tuple, enumerate, zip, reversed)},
    "itertools.pairwise": pairwise,
    "itertools.chain": chain,
}
_TEXT_METHODS = frozenset(words("startswith endswith find split lower upper strip isdigit count"))
_SHORT_FIELDS = re.compile(r"(?:[^{}%]|\{\d?\}|%[dsi])*")  # a format without widths, which could be huge


class ScriptContainers(ScriptLoops):
    """Follows what can be done with containers. Each `call_` method gives NotImplemented for anything else."""

    def call_on_containers(self, function: LibraryName, args: list[Any], keywords: dict[str, Any]) -> Any:
        """Apply a built-in function to lists, or make a dictionary."""
        path = function.path
        if path in ("builtins.dict", "collections.OrderedDict") and len(args) < 2:
            found = self.dictionary(
                [(..., args[0])] if args and isinstance(args[0], dict) else args and args[0]
            )
            return self.made(found | keywords) if isinstance(found, dict) else found
        if path == "itertools.chain.from_iterable" and len(args) == 1 and (items := self.items_of(args[0])):
            return self.call_on_containers(LibraryName("itertools.chain"), items, keywords)
        if path == "builtins.sorted" and len(args) == 1 and keywords.keys() <= {"reverse"}:
            items, reverse = self.items_of(args[0]), self.truth(keywords.get("reverse"))
            if items and reverse is not None and all(isinstance(one, int | float) for one in items):
                return self.made(sorted(items, reverse=reverse))
        if path == "builtins.str" and len(args) == 1 and isinstance(args[0], PLAIN):
            return str(args[0])
        if path == "builtins.list" and not args:
            return self.made([])
        if path == "builtins.enumerate" and len(args) + len(keywords) == 2:
            start, items = keywords.get("start", args[-1] if args else None), self.items_of(args and args[0])
            return list(enumerate(items, start)) if items and type(start) is int else NotImplemented
        if keywords or not args or (path not in _ON_LISTS and path not in ("builtins.any", "builtins.all")):
            return NotImplemented
        lists: list[Any] = [one if isinstance(one, tuple | list) else self.items_of(one) for one in args]
        if any(one is None for one in lists):
            return NotImplemented
        if len(lists) > 1 and function.name not in ("zip", "chain"):
            raise WouldRaise(f"{function.name} is given too many arguments.")
        self.budget.spend(sum(map(len, lists)))
        if path not in _ON_LISTS:
            truths = list(map(self.truth, lists[0]))
            return (
                NotImplemented if None in truths else any(truths) if function.name == "any" else all(truths)
            )
        found = _ON_LISTS[path](*lists)
        return found if isinstance(found, int | tuple) else self.made(list(found))

    def call_container_method(self, owner: Any, name: str, args: list[Any]) -> Any:
        """Call a method of a list, a dictionary or a string."""
        if isinstance(owner, str):
            return _text_method(owner, name, args)
        if isinstance(owner, dict) and name in ("items", "keys", "values") and not args:
            return list(getattr(owner, name)())
        if isinstance(owner, dict) and name == "get" and args and isinstance(args[0], str):
            return owner.get(args[0], args[1] if len(args) > 1 else None)
        if isinstance(owner, list | dict) and name == "copy":
            return self.made(owner.copy())
        if not isinstance(owner, list) or not self.is_certain(owner):
            return NotImplemented
        match name, args:
            case ("append", [_]) | ("insert", [int(), _]) | ("reverse", []):
                return getattr(owner, name)(*args)
            case ("pop", [] | [int()]) if -len(owner) <= (args[0] if args else -1) < len(owner):
                return owner.pop(*args)
            case "extend", [more]:
                if (items := more if isinstance(more, tuple | list) else self.items_of(more)) is not None:
                    self.budget.spend(len(items))
                    return owner.extend(items)
        return NotImplemented

    def dictionary(self, pairs: Any) -> Any:
        """Make a dictionary of pairs, if their keys are known. A key of `...` stands for `**`."""
        found: dict[Any, Any] = {}
        items = self.items_of(pairs)
        for pair in items or ():
            match pair:
                case [key, dict() as more] if key is ...:
                    found |= more
                case [key, value] if isinstance(key, PLAIN):
                    found[key] = value
                case _:
                    items = None
        return unknown("the keys here are not known", self.line, pairs) if items is None else self.made(found)

    def contains(self, item: Any, whole: Any) -> bool | None:
        """Work out `item in whole`, or return None if it cannot be told."""
        if isinstance(whole, str):
            return item in whole if isinstance(item, str) else None
        items = self.items_of(whole)
        if items is None or not all(isinstance(one, PLAIN) for one in (item, *items)):
            return None
        return item in items

    def binary(self, name: str, left: Any, right: Any) -> Any:
        if name == "mul" and isinstance(right, list):
            left, right = right, left
        if name == "mul" and isinstance(left, list) and type(right) is int and len(left) * right <= MAX_ITEMS:
            return self.made(left * right)
        if name == "mod" and isinstance(left, str):
            found = _text_method(left, "__mod__", list(right) if isinstance(right, tuple) else [right])
            if found is not NotImplemented:
                return found
        found = super().binary(name, left, right)
        return self.made(found) if isinstance(found, list) else found

    def _evaluate_items(self, nodes: list[ast.expr]) -> list[Any]:
        """Also spread, after `*`, whatever a loop could go through."""
        items = []
        for one in super()._evaluate_items(nodes):
            is_spread = isinstance(one, Unevaluated) and one.operation == "spread"
            spread = self.items_of(one.parts[0]) if is_spread else None
            items += [one] if spread is None else spread
        return items


def _text_method(text: str, name: str, args: list[Any]) -> Any:
    """Call a method of a string, on numbers, strings and tuples of strings."""
    given = [part for one in args for part in (one if isinstance(one, tuple) else [one])]
    is_format = name in ("format", "__mod__") and len(text) < 200 and _SHORT_FIELDS.fullmatch(text)
    if (is_format or name in _TEXT_METHODS) and all(isinstance(one, str | int) for one in given):
        with suppress(TypeError, ValueError, LookupError):
            found = text % tuple(args) if name == "__mod__" else getattr(text, name)(*args)
            return found[:MAX_ITEMS] if is_format else found
    return NotImplemented
