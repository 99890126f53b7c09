"""The printed splits and loaders are run on row numbers."""

import re

from tests.bank.pytorch_checks.printed import run_listing, value_in
from tests.real_torch import torch

SEEDS = {"steps_per_epoch": 16}


def steps_per_epoch(question):
    names = run_listing(question, data=range(question.given["rows"]))
    train, sizes = len(names["train_set"]), [len(batch) for batch in names["loader"]]
    last = train - sum(sizes) if "unused" in question.parts[-1].prompt else sizes[-1]
    return {"train": train, "steps": len(sizes), "last": last}


def read_log(question):
    given = question.given
    log = re.findall(r"epoch (\d+) \| step +(\d+) \| .* validation loss (\S+)", question.text)
    (steps,) = {int(step) / int(epoch) for epoch, step, _ in log}
    lowest, runner_up, *_ = sorted((float(loss), int(epoch)) for epoch, _, loss in log)
    assert lowest[0] < runner_up[0]
    test_steps = value_in(question.parts[-1].prompt, test_set=range(given["test_rows"]))

    def trained_on(rows, batch):
        """The size of the training set, if these sizes give the log with full mini-batches."""
        names = run_listing(question, data=range(rows), B=batch)
        train, loader = len(names["train_set"]), names["loader"]
        return train if len(loader) == steps and train % loader.batch_size == 0 else None

    unknown = question.parts[1]
    sizes = {"rows": given.get("rows"), "batch": None} | {unknown.name: unknown.rule.value}
    train = trained_on(**sizes)
    return {"train": train, unknown.name: lambda _: train, "best": lowest[1], "test_steps": test_steps}


def splits(question):
    given = question.given
    x, y = (
        torch.zeros(given["rows"], given["features"]),
        torch.arange(3).repeat_interleave(torch.tensor(given["counts"])),
    )
    names = run_listing(question, x=x, y=y)
    _, labels = names["val_set"][:]
    shapes = {part.name: eval(part.prompt.split("`")[1], names).shape for part in question.parts[2:]}
    return shapes | {"held": len(labels), "by_class": labels.bincount(minlength=3)}
