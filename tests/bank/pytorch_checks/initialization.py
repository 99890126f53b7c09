import re

from tests.bank.pytorch_checks.printed import NAMES, run_listing, value_in
from tests.real_torch import torch

SEEDS = {"histograms": 12}
nn = torch.nn


def scale_of(start, shape, standard):
    """The factor between the weights that `start` returns and those that `standard` draws from the same seed."""
    torch.manual_seed(0)
    weights = start().detach()
    torch.manual_seed(0)
    return (weights.norm() / standard(torch.empty(shape)).norm()).item()


def sd_of(call, shape):
    return scale_of(lambda: eval(call, NAMES | {"w": torch.empty(shape)}), shape, torch.Tensor.normal_)


def limit_of(start, shape):
    return scale_of(start, shape, lambda w: w.uniform_(-1, 1))


def weight_shapes(question):
    """Those of the first two linear layers, from the printed model or as printed."""
    if "model" not in question.given:
        return [eval(shape) for shape in re.findall(r"`(\(\d+, \d+\))`", question.text)]
    layers = run_listing(question)["model"].modules()
    return [tuple(layer.weight.shape) for layer in layers if isinstance(layer, nn.Linear)][:2]


def schemes(question):
    first, _ = shapes = weight_shapes(question)
    if call := re.search(r"`(nn\.init\..*?)`", question.text):
        sd, next_sd = (sd_of(call[1], shape) for shape in shapes)
        uniform = call[1].replace("_normal_", "_uniform_")
        limit = limit_of(lambda: eval(uniform, NAMES | {"w": torch.empty(first)}), first)
    else:
        assert "by default" in question.text
        limit, next_limit = (
            limit_of(lambda shape=shape: nn.Linear(*shape[::-1]).weight, shape) for shape in shapes
        )
        spread = torch.linspace(-1, 1, 20_001)[1::2].std(correction=0).item()
        sd, next_sd = limit * spread, next_limit * spread
    return {"var": sd**2, "sd": sd, "limit": limit, "next_sd": next_sd}


@torch.no_grad()
def histograms(question):
    """Run each printed option, and take the one whose histograms are nearest to the figure's."""
    given, panels = question.given, question.figures["histograms"].panels
    width, middles = given["width"], torch.tensor(panels[0].series[0].x)
    call, layer = re.findall(r"`(nn\..*?)`", question.parts[-1].prompt)

    def simulated(option):
        torch.manual_seed(0)
        outputs, shares = torch.randn(50, width), []
        for _ in range(5):
            w = torch.empty(width, width)
            if sd := re.search(r"deviation ([\d.]+)", option):
                w.normal_(std=float(sd[1]))
            else:
                assert option.split()[1].lower() in call
                value_in(f"`{call}`", w=w)
            outputs = getattr(torch, given["activation"])(outputs @ w.T)
            nearest = (outputs.reshape(-1, 1) - middles).abs().argmin(dim=1)
            shares.append(100 * nearest.bincount(minlength=len(middles)) / len(nearest))
        return torch.stack(shares[::2])

    runs = {option: simulated(option) for option in question.parts[0].options}

    def nearest_to(network):
        shown = torch.tensor([panel.series[0].y for panel in panels if panel.title.startswith(network)])
        return min(runs, key=lambda option: (runs[option] - shown).abs().sum())

    sd = sd_of(call, eval(layer, dict(NAMES)).weight.shape)
    return {"first": nearest_to("Network 1"), "second": nearest_to("Network 2"), "sd": sd}
