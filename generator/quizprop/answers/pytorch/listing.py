"""A PyTorch listing, and the shapes that its undeclared data may have."""

import ast
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from quizprop.answers.pytorch.arguments import rank_of
from quizprop.answers.pytorch.layers import is_settled
from quizprop.answers.pytorch.objects import TorchObject
from quizprop.answers.pytorch.roles import TENSORS, Roles, usual_count, word_of
from quizprop.answers.pytorch.tensor import Tensor
from quizprop.answers.pytorch.training import TrainingInterpreter
from quizprop.source.blanks.programs.listing import ProgramListing
from quizprop.source.blanks.samples import Samples
from quizprop.source.trees import names_in, nodes_in
from quizprop.source.values import Budget, CannotFollow, OverBudget

Shape = tuple[int, ...]
_ANY_DATA = [(6, 4), (2, 5, 4), (2, 3, 5, 4), (6, 1), (4, 4), (2, 5, 5), (6,)]
_SIDES = (28, 32, 8, 16, 64)  # of usual images
_WIDTHS = ("in_features", "input_size", "embed_dim", "d_model", "num_features")
_RESHAPING = re.compile(r"\.(?:view|reshape)\(|[fF]latten\(")
_ALIGNING = re.compile(r"\.(?:view|reshape|expand)(?:_as)?\(|unsqueeze\(|None[,\]]")
_SEQUENCES = re.compile(r"(?i:attention|attn|d_model|seq_len)|\bT\b,")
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
        suggested = self._suggested
        others = _ANY_DATA[2::-1] + _ANY_DATA[3:] if _RESHAPING.search(statement) else _ANY_DATA
        shapes = [*suggested, *others]
        fitting = (shape for shape in shapes if not self._errors_with(shape))
        best = next(fitting, None) or min(shapes, key=self._errors_with)
        found = [best, (best[0] + 1, *best[1:])]
        if (
            best not in suggested
            and re.search(r"dim\w*=|[(, ]-?\d\)", statement)
            and not _SCORES.search(statement)
        ):
            found += [(2, 3 if len(best) > 2 else 5, *best[1:])] if len(best) < 4 else []
        found = [
            shape for shape in found if shape == best or self._errors_with(shape) <= self._errors_with(best)
        ]
        # Where sizes are 1 or equal, wrong answers agree. That may be only the guess, so others must agree too.
        is_special = best not in suggested and (1 in best or len(set(best)) < len(best))
        return [*found, *_ANY_DATA[:2]] if is_special else found

    def rival_guesses(self, key: ast.Module) -> list[Shape]:
        best, statement = self._guesses[0], ast.unparse(key)
        if best in self._suggested or _SCORES.search(statement):
            return []
        rivals = [(6,), (6, 1), *_ANY_DATA[:3], *([(1, 5, 4)] if "[" in statement else [])]
        rivals = [shape for shape in rivals if 1 not in shape[1:] or "squeeze" in statement]
        return [shape for shape in rivals if self._errors_with(shape) <= self._errors_with(best)]

    def trusts_agreement(self, key: ast.Module, typed: ast.Module) -> bool:
        """A number in place of a named count may just be the one that was guessed."""
        ours, theirs = ({word_of(node) for node in nodes_in(tree)} for tree in (key, typed))
        guessed = set(map(usual_count, ours ^ theirs)) - {0}
        return all(_times_written(count, key) == _times_written(count, typed) for count in guessed)

    def trusts_difference(self, key: ast.Module, typed: ast.Module) -> bool:
        """A number, a named size and a measured one may be equal on the real data, although not on a guess."""
        tensors = [name for name in names_in(key, how=ast.Load) if self.roles.of(name) in TENSORS]
        if (
            len(tensors) > 1
            and _ALIGNING.search(ast.unparse(key))
            and self._guesses[0] not in self._suggested
        ):
            return False  # their ranks differ, and all guesses have one
        ours, theirs = self.roles.quantities(key), self.roles.quantities(typed)
        only_ours, only_theirs = ours - theirs, theirs - ours
        if _RESHAPING.search(ast.unparse(typed)) and only_theirs - {"a size", 3}:
            return False
        return not (
            only_ours and only_theirs and any(isinstance(one, str) for one in only_ours | only_theirs)
        )

    def _errors_with(self, shape: Shape) -> float:
        if shape not in self._errors:
            self._errors[shape] = math.inf
            with suppress(CannotFollow, OverBudget):
                self._errors[shape] = self.run_through(Samples(0, guess=shape)).errors
        return self._errors[shape]

    @cached_property
    def _errors(self) -> dict[Shape, float]:
        return {}

    @cached_property
    def _suggested(self) -> list[Shape]:
        return list(dict.fromkeys(self._suggested_shapes()))[:12]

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
                is_plain = layer.name == "Linear" or "Norm" in layer.name
                is_sequence = not is_plain or bool(_SEQUENCES.search(self.blank.source))
                yield from [(6, width), (2, 5, width)][is_sequence:]
        for held in memory.values():
            if isinstance(held, Tensor) and held.is_parameter and len(held.shape) == 2:
                yield from ((6, width) for width in held.shape)
        for sizes in re.findall(r"\.(?:view|reshape)\([^,]+, ([\d *,]{1,20})\)", self.blank.source):
            yield from _images(math.prod(map(int, re.findall(r"\d+", sizes))))


def _times_written(number: int, tree: ast.Module) -> int:
    return len(re.findall(rf"(?<![-\w.]){number}(?![\w.])", ast.unparse(tree)))


def _images(entries: int) -> Iterator[Shape]:
    """Yield shapes of images that have so many entries."""
    for channels in (1, 3):
        if (side := math.isqrt(entries // channels)) > 1 and channels * side**2 == entries:
            yield 2, channels, side, side
    if rows := next((rows for rows in (2, 3, 5, 7) if entries > rows and not entries % rows), 0):
        yield 2, rows, entries // rows
