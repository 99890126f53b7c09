import re
import tempfile
from contextlib import chdir
from unittest.mock import patch

from tests.bank.pytorch_checks.printed import run_listing, tensor, value_in
from tests.real_torch import torch


def penalties(question):
    given = question.given
    g, factor = tensor(given["g"]), given["factor"]
    penalty = {"L1": lambda w: factor * w.abs().sum(), "L2": lambda w: factor * w.square().sum()}

    def step(loss, **options):
        w = tensor(given["w"], requires_grad=True)
        loss(w).backward()
        torch.optim.SGD([w], given["rate"], **options).step()
        return w.detach(), w.grad

    def steps_as_l2_does(part):
        decayed, _ = step(lambda w: g @ w, weight_decay=part.rule.value)
        return torch.allclose(decayed, step(lambda w: g @ w + penalty["L2"](w))[0])

    return {
        "l1": penalty["L1"](tensor(given["w"])),
        "l2": penalty["L2"](tensor(given["w"])),
        "pull": step(penalty[given["kind"]])[1],
        "new": step(lambda w: g @ w + penalty[given["kind"]](w))[0],
        "decay": steps_as_l2_does,
    }


def dropout(question):
    given = question.given
    layer, a = value_in(question.text), tensor(given["a"])
    torch.manual_seed(0)
    survivors = layer(torch.ones(20_000, dtype=torch.float64))
    scale = survivors.max().item()
    assert abs((survivors > 0).double().mean() - 1 / scale) < 0.02
    return {
        "kept": round(given["units"] / scale, 3),
        "scale": scale,
        "training": tensor(given["mask"]) * a * scale,
        "inference": layer.eval()(a),
    }


def early_stopping(question):
    """Runs the printed loop on a model whose only weight is its validation loss."""
    losses = re.search(r"^\| Loss \|(.*)\|$", question.text, re.M)[1].split("|")
    coming, model = map(float, losses), torch.nn.Linear(1, 1, bias=False)
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        patch.object(torch, "save", wraps=torch.save) as save,
    ):
        names = run_listing(
            question,
            model=model,
            train_one_epoch=lambda model: torch.nn.init.constant_(model.weight, next(coming)),
            validation_loss=lambda model: model.weight.item(),
        )
    return {"last": names["epoch"], "held": model.weight.item(), "saves": save.call_count}
