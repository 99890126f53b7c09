"""The template API: `build(q)` receives a Draft, and declares givens and parts on it."""

import re
from collections.abc import Collection, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, TypeVar

import numpy as np

from quizprop.answers import Array, Code, Formula, Integer, Number, Shape
from quizprop.answers.formulas import FormulaError, evaluate
from quizprop.answers.formulas.evaluator import CONSTANTS, mentions
from quizprop.answers.numeric import Numeric
from quizprop.answers.rounding import clean
from quizprop.engine import Network
from quizprop.frameworks import KERAS, Framework
from quizprop.locale import gettext, ngettext
from quizprop.questions.declarations import ChoiceDraft, MistakeDraft, PartDraft, Redraw, UnsuitableModel
from quizprop.questions.figures import Column, Diagram, Figure
from quizprop.questions.pinned_precision import decimals_for
from quizprop.questions.printing import Snippet, prints_exactly
from quizprop.questions.stream import Stream

T = TypeVar("T")
Mistakes = Mapping[str, Any] | None
Options = Mapping[Any, Any] | Sequence[Any] | None
_BLANK = re.compile(r"⟦(\w+):(.*?)⟧")


class Draft:
    """A question that a template is declaring.

    A `value` below is a formula over givens, steps and earlier parts, or a plain value.
    `mistakes={id: value}` is short for calls of `mistake`.
    `follows` is another formula for the value, through earlier parts, by which a student may work it out.
    """

    def __init__(
        self,
        form: Stream,
        draw: Stream,
        model: Network | None = None,
        strict: bool = True,
        *,
        tolerated: float = 0,
        pins: Mapping[str, Any] | None = None,
        asked: Collection[str] = (),
        framework: Framework = KERAS,
    ) -> None:
        self.form = form  # decides the difficulty, and is the same on every paper of an exam
        self.draw = draw  # gives each paper its own numbers
        self.model = model  # the network of `quiz --model`, or of `model` in an exam file
        self.framework = framework  # whose conventions the question follows
        self.givens: dict[str, Any] = {}
        self.steps: dict[str, Any] = {}
        self.parts: list[PartDraft | ChoiceDraft] = []
        self.figures: dict[str, Figure] = {}
        self.values: dict[str, Any] = {}  # all that formulas and the Markdown can name
        self.filled_listings: dict[str, Snippet] = {}
        self.offered: set[str] = set()  # the givens whose pins the template takes through `pinned`
        self.flaws = 0  # what is untidy or unfair in this draw, and has been put up with
        self.pins = pins or {}  # those that may lie outside what the template draws
        self.asked = asked  # the names of the parts that the exam asks; empty for all
        self._strict, self._tolerated = strict, tolerated
        self._just_declared: list[PartDraft | ChoiceDraft] = []  # one part, or the blanks of a listing

    def given(self, **values: Any) -> None:
        """Declare values that the paper prints and that formulas start from."""
        for name, value in values.items():
            self.givens[name] = _plain(value, given=name)
            if isinstance(value, float | np.ndarray | np.generic):
                value = np.array(self.givens[name]) if isinstance(value, np.ndarray) else self.givens[name]
            self._name(name, value)

    def show(self, **values: Any) -> None:
        """Hand other values to the Markdown. They are not saved, so formulas cannot use them."""
        for name, value in values.items():
            self._name(name, value)

    def let(self, name: str, value: Any) -> Any:
        """Name a step that is not asked."""
        result = self._solve(value)
        self.steps[name] = _plain(value)
        return self._name(name, result)

    def require(self, condition: Any, reason: str = "the template's own condition fails") -> None:
        """Draw again unless this holds. Pins that keep it from holding are refused, with the reason."""
        if self._strict and not condition:
            raise Redraw(reason)

    def prefer(self, condition: Any, reason: str = "the template's own preference fails") -> None:
        """Draw again unless this holds. The question is true without it, so pins may overrule it."""
        if not condition:
            self.count_flaw(Redraw(reason))

    def count_flaw(self, flaw: Redraw) -> None:
        """Raise the flaw, unless pins or a model leave no better draw."""
        self.flaws += 1
        if self._strict and self.flaws > self._tolerated:
            raise flaw

    def pinned(self, name: str, drawn: T) -> T:
        """Return the exam's pin of a given that is fixed or worked out, or else `drawn`. It needs a range."""
        self.offered.add(name)
        pin: T = like(drawn, self.pins[name]) if name in self.pins else drawn
        return pin

    def require_model(self, condition: Any, needs: str) -> None:
        """Refuse the teacher's model unless this holds. `needs` completes "It needs a model …"."""
        if not condition:
            raise UnsuitableModel(needs)

    def asks(self, name: str) -> bool:
        """Whether the exam asks this part, and does not make it a step."""
        return not self.asked or name in self.asked

    def integer(
        self,
        name: str,
        value: Any,
        *,
        unit: str = "",
        square: bool = False,
        follows: str = "",
        mistakes: Mistakes = None,
        weight: float = 1,
    ) -> Any:
        """Ask for a count, marked exactly. With `square` it is the side of a square, and `9x9` means 9."""
        return self._numeric(name, value, mistakes, weight, follows, Integer, unit=unit, square=square)

    def number(
        self,
        name: str,
        value: Any,
        *,
        digits: int | None = None,
        decimals: int | None = None,
        unit: str = "",
        plain: bool = False,
        allow: Sequence[str] = (),
        follows: str = "",
        mistakes: Mistakes = None,
        weight: float = 1,
    ) -> Any:
        """Ask for a number, to 3 significant digits by default. `plain` refuses an expression for an answer."""
        rule = {"digits": digits or (3 if decimals is None else None), "decimals": decimals}
        return self._numeric(
            name, value, mistakes, weight, follows, Number, unit=unit, plain=plain, allow=allow, **rule
        )

    def array(
        self,
        name: str,
        value: Any,
        *,
        digits: int | None = None,
        decimals: int | None = None,
        unit: str = "",
        whole: bool = False,
        accept: str = "",
        names: Sequence[str] = (),
        follows: str = "",
        mistakes: Mistakes = None,
        weight: float = 1,
    ) -> Any:
        """Ask for a vector or matrix, of whole numbers unless a precision is given.

        With `accept`, any answer that meets that condition is right, and `value` is one example.
        `names` has a name for each entry. They are printed over the boxes, and answers may use them as labels.
        """
        rule: dict[str, Any] = {"digits": digits, "decimals": decimals, "unit": unit, "whole": whole}
        if accept:
            scope = {
                used: _plain(self.values[used]) for used in sorted(mentions(accept) & self.values.keys())
            }
            rule |= {"accept": accept, "accept_name": name, "accept_scope": scope}
        return self._numeric(name, value, mistakes, weight, follows, Array, names=names, **rule)

    def shape(
        self,
        name: str,
        value: Any,
        *,
        names: Sequence[str] = (),
        batch: int | None = None,
        follows: str = "",
        mistakes: Mistakes = None,
        weight: float = 1,
    ) -> Any:
        """Ask for a shape. `names` has a name for each axis; being printed, they tell how many there are.

        `batch` is a batch size that the question gives only as an example. `N` or `None` is then right in its place.
        """
        return self._numeric(name, value, mistakes, weight, follows, Shape, names=names, batch=batch)

    def formula(
        self,
        name: str,
        value: str,
        *,
        variables: Mapping[str, tuple[float, float]],
        allow: Sequence[str] = (),
        follows: str = "",
        source: str = "",
        mistakes: Mapping[str, str | None] | None = None,
        weight: float = 1,
    ) -> None:
        """Ask for a formula, which is compared inside the ranges of its variables.

        `source` is the printed formula that the answer is worked out from. A copy of it is not carried.
        """
        self._use(follows, variables)
        rule = Formula(value, variables=dict(variables), allow=tuple(allow))
        self._add(PartDraft(name, weight, rule, formula=follows, source=source), value, mistakes)

    def choice(
        self,
        name: str,
        right: Any,
        options: Options = None,
        *,
        many: bool = False,
        shuffle: bool = True,
        follows: Mapping[Any, str] | None = None,
        mistakes: Mistakes = None,
        weight: float = 1,
    ) -> None:
        """Ask for a choice among options. `right` is an option's id, or a list of them if `many`.

        The options are the `- id: text` items below the part, unless they are passed here. `follows` maps
        option ids to the conditions on earlier parts under which they are right.
        """
        for condition in (follows := follows or {}).values():
            self._use(condition)
        kind, rights = ("many", list(right)) if many else ("one", [right])
        self._add(
            ChoiceDraft(name, weight, kind, rights, _by_id(options), shuffle, follows=follows),
            right,
            mistakes,
        )

    def order(
        self,
        name: str,
        right: Sequence[Any],
        options: Options = None,
        *,
        mistakes: Mistakes = None,
        weight: float = 1,
    ) -> None:
        """Ask for items in order. `right` lists their ids, first to last; they are found as `choice` finds options."""
        self._add(ChoiceDraft(name, weight, "order", right, _by_id(options)), right, mistakes)

    def listing(
        self,
        source: str,
        *,
        name: str = "listing",
        arrays: Mapping[str, Any] | None = None,
        also: Mapping[str, Sequence[str]] | None = None,
        mistakes: Mapping[str, Mapping[str, str | None]] | None = None,
    ) -> None:
        """Print code in which each `⟦name:answer⟧` is a blank and a part. `also` and `mistakes` go by those names."""
        source = source.strip("\n")
        letters = {}
        for blank in _BLANK.finditer(source):
            context = _filled(source[: blank.start()]) + "___" + _filled(source[blank.end() :])
            accepted = list((also or {}).get(blank[1], ()))
            rule = Code(context, blank[2], arrays=dict(arrays or {}), also=accepted)
            letters[blank[1]] = letter(len(self.parts))
            self.parts.append(PartDraft(blank[1], 1, rule, prompt=""))
            self._add_mistakes(self.parts[-1], (mistakes or {}).get(blank[1]))
        self._just_declared = [part for part in self.parts if part.name in letters]
        self._name(name, Snippet(_BLANK.sub(lambda blank: f"⟦{letters[blank[1]]}⟧", source)))
        self.filled_listings[name] = Snippet(_filled(source))

    def mistake(self, id: str, value: Any, *, blank: str = "") -> None:
        """Declare a wrong method for the part just declared, with the answer that it leads to.

        `value` is of the same sort as the part's own, and None declares nothing. After a listing with
        several blanks, `blank` says which is meant.
        """
        parts = [part for part in self._just_declared if blank in ("", part.name)]
        if not self._just_declared:
            raise ValueError(f"the mistake {id!r} must come after the part that it belongs to")
        if len(parts) != 1:
            names = ", ".join(part.name for part in self._just_declared)
            raise ValueError(f"the mistake {id!r} needs blank= with one of these: {names}")
        self._add_mistakes(parts[0], {id: value})

    def figure(self, name: str, figure: Figure | Network) -> None:
        """Declare a figure, which `<< name >>` places."""
        if isinstance(figure, Network):
            columns = [
                Column(size, _caption(size, role, figure.framework)) for size, role in figure.diagram()
            ]
            sizes = ", ".join(str(column.size) for column in columns)
            figure = Diagram(
                columns, gettext("A fully connected network with layers of {sizes}", sizes=sizes)
            )
        self.figures[name] = figure
        self._name(name, f"\n![{figure.alt}](figure:{name})\n")

    def _numeric(
        self, name: str, value: Any, mistakes: Mistakes, weight: float, follows: str, kind: Any, **rule: Any
    ) -> Any:
        self._use(follows)
        result = self._solve(value)
        if self.pins and rule.get("decimals") is not None:
            rule["decimals"] = decimals_for(result, rule["decimals"], self.pins)
        key = kind(result, **rule)
        if kind is Integer:
            result = key.value
        elif kind is Shape:
            result = tuple(key.value)
        elif kind is Array:
            result = np.asarray(result)
        formula, other = (value, follows) if isinstance(value, str) else (follows, "")
        self._add(PartDraft(name, weight, key, formula=formula, other_formula=other), result, mistakes)
        return result

    def _solve(self, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        self._use(value, mentions(value) - self.values.keys())  # evaluating tells of unknown names
        try:
            return evaluate(value, self.values)
        except FormulaError as error:
            raise ValueError(f"in {value!r}: {error}") from None

    def _use(self, formula: str, free: Collection[str] = ()) -> None:
        """Refuse a formula that needs more than the key holds, and note the choices that it follows."""
        if not formula:
            return
        used = mentions(formula).difference(free, CONSTANTS.keys() - self.values.keys())
        parts = [part for part in self.parts if part.name in used and _carries(part)]
        if unsaved := used.difference(self.givens, self.steps, [part.name for part in parts]):
            raise ValueError(
                f"{formula!r} uses {min(unsaved)!r}, which is no given, step or earlier part that carries"
            )
        for part in parts:
            if isinstance(part, ChoiceDraft):
                part.is_followed = True

    def _add(self, part: PartDraft | ChoiceDraft, value: Any, mistakes: Mistakes) -> None:
        self._name(part.name, value)
        self.parts.append(part)
        self._just_declared = [part]
        self._add_mistakes(part, mistakes)

    def _add_mistakes(self, part: PartDraft | ChoiceDraft, mistakes: Mistakes) -> None:
        for id, value in (mistakes or {}).items():
            if value is None:
                continue
            ids = part.mistakes if isinstance(part, ChoiceDraft) else [other.id for other in part.mistakes]
            if id in ids:
                raise ValueError(f"the mistake {id!r} is declared twice for {part.name!r}")
            if isinstance(part, ChoiceDraft):
                part.mistakes[id] = [value] if part.kind == "one" else value
            elif isinstance(part.rule, Numeric):
                formula = value if isinstance(value, str) else ""
                if self._depends_on(formula, part.name):  # it would be worked out from the answer to mark
                    raise ValueError(f"the mistake {id!r} must not use its own part, {part.name!r}")
                try:
                    part.mistakes.append(MistakeDraft(id, part.rule.with_value(self._solve(value)), formula))
                except ValueError as error:
                    if not self.pins:
                        raise
                    self.count_flaw(Redraw(f"the mistake {id!r} leads to no answer: {error}", id))
            else:
                part.mistakes.append(MistakeDraft(id, part.rule.with_answer(value)))

    def _depends_on(self, formula: Any, name: str) -> bool:
        """Whether a formula uses this name, itself or through steps."""
        if not formula or not isinstance(formula, str):
            return False
        used = mentions(formula)
        return name in used or any(
            self._depends_on(self.steps[step], name) for step in used & self.steps.keys()
        )

    def _name(self, name: str, value: Any) -> Any:
        if name in self.values or name in ("key", "part"):
            raise ValueError(f"the name {name!r} is taken")
        self.values[name] = value
        return value


def letter(index: int) -> str:
    """The letter of the part at this index."""
    if index >= len(ascii_lowercase):
        raise ValueError(f"a question has at most {len(ascii_lowercase)} parts")
    return ascii_lowercase[index]


def like(drawn: Any, pin: Any) -> Any:
    """A pinned number or list, in the type of the value that it replaces, as far as that loses nothing."""
    if isinstance(drawn, np.ndarray):
        return np.array(like(drawn.tolist(), pin))
    if isinstance(drawn, list | tuple):
        return type(drawn)(like(drawn[0], entry) for entry in pin)
    return int(pin) if isinstance(drawn, int | np.integer) and pin % 1 == 0 else float(pin)


def _plain(value: Any, given: str = "") -> Any:
    """The value as JSON data. A given must print exactly, as the key is computed from what is printed."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item, given) for item in value]
    if isinstance(value, dict):
        return {str(name): _plain(item, given) for name, item in value.items()}
    if isinstance(value, Network):
        return value.code()
    if isinstance(value, float):
        if not np.isfinite(value):
            raise ValueError(f"{given or 'a step'} is not finite")
        if given and not prints_exactly(value):
            raise ValueError(f"the given {given!r} holds {value}, which would print rounded; round it first")
        return clean(value) if given else value
    if value is None or isinstance(value, str | int):
        return value
    raise TypeError(f"a {type(value).__name__} cannot be saved in the key; pass it to q.show instead")


def _caption(size: int, role: str, framework: Framework) -> str:
    """What stands below a layer of a diagram. `role` is "input", or the Keras name of an activation."""
    if role == "input":
        return ngettext("{count} input", "{count} inputs", size)
    units = ngettext("{count} unit", "{count} units", size)
    if role == "linear" and framework is not KERAS:  # which has no name for the lack of an activation
        return units
    return f"{units}\n{framework.layer_name(role)}"


def _carries(part: PartDraft | ChoiceDraft) -> bool:
    """Whether later formulas may use this part's answer."""
    if isinstance(part, ChoiceDraft):
        return part.kind == "one"
    return isinstance(part.rule, Numeric | Formula)


def _filled(source: str) -> str:
    return _BLANK.sub(r"\2", source)


def _by_id(options: Options) -> dict[Any, str] | None:
    if options is None:
        return None
    pairs = options.items() if isinstance(options, Mapping) else zip(options, options, strict=True)
    by_id = {id: str(text) for id, text in pairs}
    if len(by_id) < len(options):
        raise Redraw("two options coincide")
    return by_id
