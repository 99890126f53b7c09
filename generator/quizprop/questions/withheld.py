"""What stands in for an answer while the text that students see is filled in."""

from collections.abc import Callable
from typing import Any, NoReturn

import jinja2


class Withheld:
    """A name without its value. Whatever is computed from it is withheld too, and using that is an error.

    So a template may `set` something at its top that only its solution prints.
    """

    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> "Withheld":
        if attribute.startswith(("__", "jinja_")):  # NumPy and Jinja are asking what this is
            raise AttributeError(attribute)
        return self._derive()

    def _derive(self, *arguments: Any, **options: Any) -> "Withheld":
        return Withheld(self.__name)

    def _refuse(self, *arguments: Any) -> NoReturn:
        # Not a ValueError, which filters such as `int` would swallow.
        raise jinja2.TemplateRuntimeError(
            f"printing {self.__name!r} here would put an answer on the students' paper"
        )

    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _derive
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _derive
    __neg__ = __pos__ = __abs__ = __round__ = __getitem__ = __call__ = _derive
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _derive  # type: ignore[assignment]
    __str__ = __repr__ = __format__ = __bool__ = __int__ = __float__ = __index__ = _refuse
    __iter__ = __len__ = __contains__ = __hash__ = _refuse


class RightOption(Withheld):
    """The id of a choice's right option. It may only look up what to ask, as in `Who << deeds[who] >>?`."""

    def __init__(self, name: str, id: Any, text: str | None) -> None:
        super().__init__(name)
        self.__id, self.__answers = id, (str(id), text)

    def look_up(self, find: Callable[[Any], Any]) -> Any:
        found = find(self.__id)
        return self._derive() if str(found) in self.__answers else found


class Environment(jinja2.Environment):
    """Jinja, with `table[name]` taught about withheld names."""

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(argument, RightOption):
            return argument.look_up(lambda id: self.getitem(obj, id))
        return argument if isinstance(argument, Withheld) else super().getitem(obj, argument)
