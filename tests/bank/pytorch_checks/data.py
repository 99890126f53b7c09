"""The printed PyTorch is run as it stands."""

import re

from tests.bank.pytorch_checks.printed import NAMES, run_listing, value_in
from tests.real_torch import torch


def shapes(question):
    given = question.given
    image = torch.rand(3, given["height"], given["width"], dtype=torch.float64)
    assert "3 channels" in question.text
    NAMES["nn"].Conv2d(3, 1, 1).double()(image[None])  # the order that a layer takes
    x = image.expand(given["rows"], *image.shape)
    names = run_listing(question, x=x, y=torch.arange(len(x)) % given["classes"])
    place = re.search(r"channel (\d+), row (\d+) and column\s(\d+)", question.parts[-1].prompt).groups()
    is_asked = names["flat"][0] == image[tuple(map(int, place))]
    return {name: names[name].shape for name in ("flat", "sample", "targets")} | {
        "index": is_asked.nonzero().item()
    }


def predictions(question):
    p, y = torch.tensor(question.given["p"]), torch.tensor(question.given["y"])
    expected = {part.name: value_in(part.prompt, p=p) for part in question.parts if part.name != "right"}
    return expected | {"right": 100 * (expected["predicted"] == y).double().mean()}
