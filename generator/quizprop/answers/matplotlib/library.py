"""Matplotlib's `pyplot`, in which listings plot a training history."""

from typing import TYPE_CHECKING

from quizprop.source.library import Library, Trait
from quizprop.source.values import Call, words

if TYPE_CHECKING:
    from quizprop.source.blanks.interpreter import ListingInterpreter


class Matplotlib(Library):
    def canonical(self, call: Call, interpreter: "ListingInterpreter") -> Call:
        """Name the arguments of `plot([x], y, [style])`, which no signature can describe."""
        if call.path != "matplotlib.pyplot.plot":
            return call
        given = dict(call.arguments)
        args = list(given.pop("args"))
        style = args.pop() if args and isinstance(args[-1], str) else None
        if len(args) not in (1, 2):
            return call
        return Call(
            call.path, given | {"y": args[-1], "x": args[0] if len(args) == 2 else None, "style": style}
        )


LIBRARY = Matplotlib(
    packages=("matplotlib",),
    usual_imports={"plt": "matplotlib.pyplot"},
    other_methods=words("plot imshow legend set_title set_xlabel set_ylabel"),
    aliases={"matplotlib.pylab": "matplotlib.pyplot"},
    traits={
        Trait.HARMLESS: words("style color linestyle linewidth marker"),
        Trait.DEBATABLE: ["label", "x"],
        Trait.FREE_TEXT: ["label"],
    },
)
