"""Follows the modules that act as lists or dictionaries: Sequential, ModuleList, ModuleDict and their kin."""

from typing import Any

from quizprop.answers.pytorch.reader.modules import ModuleInterpreter
from quizprop.answers.pytorch.reader.objects import DICTIONARIES, SEQUENCES, Module, Parameter, Tensor
from quizprop.source.scripts.doubts import CONDITIONAL, unknown
from quizprop.source.scripts.objects import Instance
from quizprop.source.scripts.refusals import NotUnderstood


class ContainerInterpreter(ModuleInterpreter):
    """Keeps a container's items among its attributes, as PyTorch does. Those of a list are named by their places."""

    def set_up(self, layer: Module) -> None:
        super().set_up(layer)
        given: Any = layer.arguments.get("layers", layer.arguments.get("modules"))
        if layer.kind == "Sequential" and len(given) == 1 and isinstance(given[0], dict):
            self._update(layer, given[0])
        elif given is not None and layer.kind in (*SEQUENCES, *DICTIONARIES):
            (self._extend if layer.kind in SEQUENCES else self._update)(layer, given)

    def items_of(self, value: Any) -> list[Any] | None:
        if not _is_container(value) or self.has_attribute(value, "__iter__") or self.doubts.about(value):
            return super().items_of(value)
        return list(value.members() if value.kind in DICTIONARIES else value.members().values())

    def truth(self, value: Any) -> bool | None:
        if not isinstance(value, Module) or self.has_attribute(value, "__len__"):
            return super().truth(value)
        return bool(value.members()) if _is_container(value) else True

    def item(self, whole: Any, key: Any) -> Any:
        if not _is_container(whole) or self.has_attribute(whole, "__getitem__"):
            return super().item(whole, key)
        members = whole.members()
        if whole.kind in DICTIONARIES:
            return super().item(members, key)
        found = super().item(list(members.items() if isinstance(key, slice) else members.values()), key)
        if not isinstance(found, list):
            return found
        # A slice becomes one of the script's own modules only if it is given a name or a place.
        names = [name if whole.kind == "Sequential" else str(place) for place, (name, _) in enumerate(found)]
        items = dict(zip(names, [one for _, one in found], strict=True))
        return self.made(Module(None, self.line, items, whole.kind))

    def bind(self, name: str, value: Any) -> None:
        if _is_container(value) and self.scope.maps[0] is self.globals and value not in self.models:  # type: ignore[attr-defined]
            self.models.append(value)
        super().bind(name, value)

    def set_item(self, whole: Any, key: Any, value: Any) -> None:
        if _is_container(whole) and isinstance(value, Module | Parameter):
            names = list(whole.members())
            if whole.kind in DICTIONARIES and isinstance(key, str):
                return self.set_attribute(whole, key, value)
            if whole.kind in SEQUENCES and isinstance(key, int) and -len(names) <= key < len(names):
                return self.set_attribute(whole, names[key], value)
        return super().set_item(whole, key, value)

    def binary(self, name: str, left: Any, right: Any) -> Any:
        if name == "add" and _is_container(left) and _is_container(right) and left.kind in SEQUENCES:
            self._extend(
                both := self.new_module(left.kind, self.line),
                [*left.members().values(), *right.members().values()],
            )
            return both
        return super().binary(name, left, right)

    def update_in_place(self, old: Any, operator: str, change: Any) -> bool:
        if not _is_container(old):
            return super().update_in_place(old, operator, change)
        self.call_inherited(old, "extend" if operator == "add" else "update", [change], {}, self.line)
        return True

    def call_inherited(
        self, owner: Instance, name: str, args: list[Any], keywords: dict[str, Any], line: int
    ) -> Any:
        if not isinstance(owner, Module) or not _is_container(owner):
            return super().call_inherited(owner, name, args, keywords, line)
        is_list, items = owner.kind in SEQUENCES, list(owner.members().values())
        try:
            match name, [*args, *keywords.values()]:
                case "keys" | "values" | "items", [] if not is_list:
                    return self.call_container_method(owner.members(), name, [])
                case "append" | "extend" | "insert" | "pop" | "update", _ if not self.is_certain(owner):
                    self.doubts.add(owner, CONDITIONAL, line)
                case "append", [one] if is_list:
                    self._extend(owner, [one])
                case "extend", [more] if is_list:
                    self._extend(owner, more)
                case "insert", [int(place), one] if is_list and _is_numbered(owner):
                    self._refill(owner, [*items[:place], one, *items[place:]])
                case "pop", [int(place)] if is_list and -len(items) <= place < len(items):
                    taken = items.pop(place)
                    self._refill(owner, items)
                    return taken
                case "update", [more] if not is_list:
                    self._update(owner, more)
                case _:
                    return super().call_inherited(owner, name, args, keywords, line)
        except NotUnderstood as problem:
            owner.problem, owner.line = (problem.message, problem.value), line
        return owner

    def _refill(self, container: Module, items: list[Any]) -> None:
        for name in container.members():
            del container.attributes[name]
        self._extend(container, items)

    def _extend(self, container: Module, more: Any) -> None:
        if (items := more if isinstance(more, tuple | list) else self.items_of(more)) is None:
            raise NotUnderstood(f"the items of this {container.kind} are not known", more)
        self.budget.spend(len(items) + len(container.attributes) / 10)
        for place, one in enumerate(items, len(container.members())):
            self._put(container, str(place), one)

    def _update(self, container: Module, more: Any) -> None:
        pairs = (
            more.members()
            if _is_container(more)
            else more
            if isinstance(more, dict)
            else self.dictionary(more)
        )
        if not isinstance(pairs, dict):
            raise NotUnderstood(f"the items of this {container.kind} are not known", more)
        for name, one in pairs.items():
            self._put(container, str(name), one)

    def _put(self, container: Module, name: str, item: Any) -> None:
        holds_parameters = container.kind.startswith("Parameter")
        if holds_parameters and type(item) is Tensor:
            item = self.new_parameter(item.shape, self.line)
        if not isinstance(item, Parameter if holds_parameters else Module):
            blamed = (
                unknown("it is a list, without * before it", self.line) if isinstance(item, list) else item
            )
            raise NotUnderstood(f"an item of this {container.kind} is not understood", blamed)
        container.attributes[name] = item


def _is_container(value: Any) -> bool:
    return isinstance(value, Module) and value.kind in (*SEQUENCES, *DICTIONARIES)


def _is_numbered(container: Module) -> bool:
    return all(name == str(place) for place, name in enumerate(container.members()))
