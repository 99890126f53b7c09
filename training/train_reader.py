"""Trains the reader's networks, and writes their weights into the package. See README.md beside this file."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch
from torch.nn import functional

from quizprop.engine import Network
from quizprop.responses import scans
from quizprop.responses.scans.bubbles import bubble_network
from quizprop.responses.scans.characters import character_network
from training.examples import bubble_examples, comb_examples, gather
from training.torch_twin import Muon, Twin
from training.writers import SHARES, training_glyphs


class Plan(NamedTuple):
    network: Network
    rounds: int
    bend: float  # how far a warp moves the parts of a view, in pixels


PLANS = {"characters": Plan(character_network(), 24, 1.15), "bubbles": Plan(bubble_network(), 8, 0.4)}
# Each round simulates this many new examples, then trains on this many batches from all that there are.
NEW_EXAMPLES, STEPS, BATCH = 20_000, 900, 256
KERNEL_RATE, OTHER_RATE = 0.02, 0.003


@click.command()
@click.argument("name", type=click.Choice(list(PLANS)))
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
def main(name, data, work):
    """Train a network on the handwriting in DATA, keeping its examples and its progress in WORK."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # or the sure examples' tiny gradients slow everything down
    trainer, checkpoint = Trainer(PLANS[name]), work / name / "progress.pt"
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    done = trainer.load(checkpoint) if checkpoint.exists() else 0
    for number in range(trainer.plan.rounds):
        trainer.add(*examples(name, data, work, number))
        if number >= done:
            print(
                f"Round {number + 1} of {trainer.plan.rounds}: loss {trainer.train(number):.4f}", flush=True
            )
            trainer.save(checkpoint, number + 1)
    weights = [values.astype(np.float16) for values in trainer.twin.engine_weights()]
    np.savez_compressed(Path(scans.__file__).parent / "weights" / f"{name}.npz", *weights)


def examples(name, data, work, number):
    """Return a round's new views and their classes, which are simulated only once."""
    file, random = work / name / f"{number}.npz", np.random.default_rng(number)
    if not file.exists():
        make = (
            bubble_examples
            if name == "bubbles"
            else lambda random: comb_examples(_writing(data, random), random)
        )
        np.savez(file, *gather(lambda: make(random), NEW_EXAMPLES))
    with np.load(file) as saved:
        return [torch.from_numpy(values) for values in saved.values()]


def _writing(data, random):
    return _training_glyphs(data)[random.choice(list(SHARES), p=list(SHARES.values()))]


_training_glyphs = cache(training_glyphs)


class Trainer:
    """A network in training, with all the examples so far."""

    def __init__(self, plan):
        self.plan, self.twin, self.count = plan, Twin(plan.network), 0
        kernels = [weight for weight in self.twin.parameters() if weight.ndim == 4]
        others = [weight for weight in self.twin.parameters() if weight.ndim < 4]
        self.optimizers = {
            KERNEL_RATE: Muon(kernels, KERNEL_RATE, weight_decay=0.03),
            OTHER_RATE: torch.optim.AdamW(others, OTHER_RATE, weight_decay=0.02),
        }
        size = plan.rounds * NEW_EXAMPLES
        self.views = torch.empty(size, *plan.network.input_shape, dtype=torch.uint8)
        self.labels = torch.empty(size, dtype=torch.int64)
        self.misses = torch.full([size], 0.15)  # a running mean of the probability given to other classes

    def add(self, views, labels):
        new = slice(self.count, self.count + len(labels))
        self.views[new], self.labels[new], self.count = views, labels, new.stop

    def train(self, number):
        """Train for one round, and return its mean loss."""
        torch.manual_seed(number)
        # Most examples have nothing left to teach. They are drawn less often, and count for more when they are.
        chances = (self.misses[: self.count] + 0.004).sqrt()
        chances /= chances.mean()
        total = 0
        for step, chosen in enumerate(torch.multinomial(chances, STEPS * BATCH, True).split(BATCH)):
            step += number * STEPS
            left = 1 - step / (self.plan.rounds * STEPS)
            # The last rounds see views that are more like those which are read.
            views = warped(self.views[chosen], self.plan.bend * min(0.5 + 2 * left, 1))
            losses = functional.cross_entropy(self.twin(views), self.labels[chosen], reduction="none")
            loss = (losses / chances[chosen]).mean()
            self.twin.zero_grad()
            loss.backward()
            for rate, optimizer in self.optimizers.items():
                optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 100, left)
                optimizer.step()
            self.misses[chosen] = self.misses[chosen].lerp(1 - (-losses.detach()).exp(), 0.5)
            total += loss.item()
        return total / STEPS

    def save(self, file, rounds_done):
        states = [one.state_dict() for one in (self.twin, *self.optimizers.values())]
        torch.save((rounds_done, self.misses, states), file)

    def load(self, file):
        """Take up saved progress, and return how many rounds are done."""
        rounds_done, self.misses, states = torch.load(file)
        for one, state in zip((self.twin, *self.optimizers.values()), states, strict=True):
            one.load_state_dict(state)
        return rounds_done


def warped(views, bend):
    """Slant, stretch and bend each view and vary its darkness, which stands in for writers that the data lacks."""
    count, height, width, channels = views.shape
    pixel = torch.tensor([2 / width, 2 / height])
    strength = bend * 1.5 * torch.rand(count, 1, 1)
    moves = torch.eye(2, 3) + torch.randn(count, 2, 3) * strength * torch.tensor([(6, 9, 3), (5, 3, 3)]) / 100
    knots = torch.randn(count, 2, 5, 4) * strength[..., None]
    bends = functional.interpolate(knots, (height, width), mode="bicubic", align_corners=True)
    views = views.permute(0, 3, 1, 2) * (0.88 + 0.24 * torch.rand(count, channels, 1, 1)) / 255
    grid = functional.affine_grid(moves, views.shape, align_corners=False) + bends.permute(0, 2, 3, 1) * pixel
    views = functional.grid_sample(views, grid, "bicubic", "border", align_corners=False)
    return views.clamp(0, 1).contiguous(memory_format=torch.channels_last)


if __name__ == "__main__":
    main()
