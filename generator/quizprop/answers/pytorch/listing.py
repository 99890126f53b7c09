"""A PyTorch listing, and the shapes that its undeclared data may have."""

import ast
import math
import re
from collections.abc import Iterator
from functools import cached_property

from quizprop.answers.pytorch.arguments import rank_of
from quizprop.answers.pytorch.layers import is_settled
from quizprop.answers.pytorch.objects import TorchObject
from quizprop.answers.pytorch.roles import Roles
from quizprop.answers.pytorch.tensor import Tensor
from quizprop.answers.pytorch.training import TrainingInterpreter
from quizprop.source.blanks.programs.listing import ProgramListing
from quizprop.source.blanks.samples import Samples
from quizprop.source.values import Budget, CannotFollow, OverBudget

Shape = tuple[int, ...]
_ANY_DATA = [(6, 4), (2, 5, 4), (2, 3, 5, 4), (6, 1), (4, 4), (2, 5, 5), (6,)]
_SIDES = (28, 32, 8, 16, 64)  # of usual images
_WIDTHS = ("in_features", "input_size", "embed_dim", "d_model", "num_features")
_RESHAPING = re.compile(r"\.(?:view|reshape)\(|[fF]latten\(")
_SCORES = re.compile(r"logits|outputs?\b|probs|argmax")  # usually one row for each example


class PyTorchListing(ProgramListing):
    @cached_property
    def roles(self) -> Roles:
        return Roles(self.blank)

    def interpreter(self, samples: Samples, budget: Budget) -> TrainingInterpreter:
        return TrainingInterpreter(self.libraries, self.blank, samples, budget, self.roles)

    def fitting_guesses(self) -> list[Shape]:
        """Find the likeliest shape that fits, with two batch sizes, and with a further axis if the key allows one."""
        statement = self.blank.source[self.blank.first : self.blank.last]
        suggested = list(dict.fromkeys(self._suggested_shapes()))[:12]
        others = _ANY_DATA[2::-1] + _ANY_DATA[3:] if _RESHAPING.search(statement) else _ANY_DATA
        errors = {}
        for shape in [*suggested, *others]:
            errors[shape] = self._errors_with(shape)
            if not errors[shape]:
                break
        best = min(errors, key=lambda shape: errors[shape])
        found = [best, (best[0] + 1, *best[1:])]
        if (
            best not in suggested
            and re.search(r"dim\w*=|[(, ]-?\d\)", statement)
            and not _SCORES.search(statement)
        ):
            found += [(2, 3 if len(best) > 2 else 5, *best[1:])] if len(best) < 4 else []
        found = [shape for shape in found if shape == best or self._errors_with(shape) <= errors[best]]
        # Where sizes are 1 or equal, wrong answers agree. That may be only the guess, so others must agree too.
        is_special = best not in suggested and (1 in best or len(set(best)) < len(best))
        return [*found, *_ANY_DATA[:2]] if is_special else found

    def trusts_difference(self, key: ast.Module, typed: ast.Module) -> bool:
        """A number, a named size and a measured one may be equal on the real data, although not on a guess."""
        ours, theirs = self.roles.quantities(key), self.roles.quantities(typed)
        only_ours, only_theirs = ours - theirs, theirs - ours
        if _RESHAPING.search(ast.unparse(typed)) and only_theirs - {"a size", 3}:
            return False
        return not (
            only_ours and only_theirs and any(isinstance(one, str) for one in only_ours | only_theirs)
        )

    def _errors_with(self, shape: Shape) -> float:
        try:
            return self.run_through(Samples(0, guess=shape)).errors
        except (CannotFollow, OverBudget):
            return math.inf

    def _suggested_shapes(self) -> Iterator[Shape]:
        """Yield what the listing's first layers take, and what it reshapes."""
        memory = self.run_through(Samples(0, guess=_ANY_DATA[0])).memory
        made: tuple[TorchObject, ...] = memory.get((None, "made"), ())
        is_flattened = bool(_RESHAPING.search(self.blank.source))
        for layer in filter(is_settled, made):
            given = layer.arguments
            if "in_channels" in given:
                yield from ((2, given["in_channels"], *[side] * rank_of(layer.path)) for side in _SIDES)
            elif layer.name == "Embedding":
                yield (3, 5)
            elif width := next((given[name] for name in _WIDTHS if name in given), 0):
                yield from _images(width) if is_flattened else ()
                is_sequence = layer.name != "Linear" and "Norm" not in layer.name
                yield from [(6, width), (2, 5, width)][is_sequence:]
        for held in memory.values():
            if isinstance(held, Tensor) and held.is_parameter and len(held.shape) == 2:
                yield from ((6, width) for width in held.shape)
        for sizes in re.findall(r"\.(?:view|reshape)\([^,]+, ([\d *,]{1,20})\)", self.blank.source):
            yield from _images(math.prod(map(int, re.findall(r"\d+", sizes))))


def _images(entries: int) -> Iterator[Shape]:
    """Yield shapes of images that have so many entries."""
    for channels in (1, 3):
        if (side := math.isqrt(entries // channels)) > 1 and channels * side**2 == entries:
            yield 2, channels, side, side
    yield 2, 1, entries
