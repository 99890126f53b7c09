import re

from tests.bank.pytorch_checks.printed_models import count, modules_of, nn, printed_model, traced
from tests.real_torch import torch

SEEDS = {"network_table": 20}


def output_shape(question):
    given = question.given
    printed = re.search(r"image of shape \((.*?)\)", question.text)[1]
    x, found = torch.zeros(*map(int, printed.split(", "))), {}
    layers = {
        "conv": nn.Conv2d(
            given["channels"], given["filters"], given["kernel"], given["stride"], given["padding"]
        ),
        "pool": nn.MaxPool2d(given["window"], 2),
        "up": nn.ConvTranspose2d(given["filters"], given["up_filters"], given["up_kernel"], 2),
    }
    for name, layer in layers.items():
        x = layer(x)
        found[name] = x.shape
    return found


def network_table(question):
    model = printed_model(question)
    outputs = {module: output.shape for module, (_, output) in traced(question, model).items()}
    counts = map(count, modules_of(model, nn.Conv2d))
    return dict(
        zip(["first", "second"], counts, strict=False),
        pooled=outputs[modules_of(model, nn.MaxPool2d, nn.AvgPool2d)[0]],
        flat=outputs[modules_of(model, nn.Flatten)[0]][1],
        total=count(model),
    )
