import re

from tests.bank.pytorch_checks import torch_model
from tests.bank.pytorch_checks.printed_models import (
    count,
    modules_of,
    named_module,
    nn,
    passed_on,
    printed_model,
    size,
    traced,
)


def dense(question):
    model = torch_model(question.given["model"])  # a diagram may stand for the code
    layers = modules_of(model, nn.Linear)
    assert [layers[0].in_features, *(layer.out_features for layer in layers)] == question.given["widths"]
    *hidden, output = map(count, layers)
    names = ["first", "second", "third", "fourth", "fifth"]
    return dict(zip(names, hidden, strict=False), output=output, total=count(model))


def batch_norm(question):
    model = printed_model(question)

    def without_counters(named):
        return size(tensor for name, tensor in named if not name.endswith("num_batches_tracked"))

    return {
        "first": count(modules_of(model, nn.BatchNorm1d, nn.BatchNorm2d)[0]),
        "total": count(model),
        "buffered": without_counters(model.named_buffers()),
        "saved": without_counters(model.state_dict().items()),
    }


def frozen(question):
    model = printed_model(question)
    by_units = {layer.out_features: layer for layer in modules_of(model, nn.Linear)}
    named = {
        part.name: by_units[int(units[1])]
        for part in question.parts
        if (units := re.search(r"(\d+) units", part.prompt))
    }
    return frozen_counts(model, **named)


def frozen_counts(model, new, tuned):
    def trainable():
        return size(parameter for parameter in model.parameters() if parameter.requires_grad)

    expected = {"new": count(new), "trainable": trainable(), "fixed": count(model) - trainable()}
    tuned.requires_grad_(True)
    return expected | {"tuned": trainable()}


def summary_table(question):
    """Reads the printed table: every cell is PyTorch's value, withheld, or the blank of a part."""
    model = printed_model(question)
    names = {f"**({part.letter})**": part.name for part in question.parts}
    rows = re.findall(r"^\| `(\w+)` \((\w+)\) \|(?: (.+) \|)? (.+) \|$", question.text, re.M)
    seen = traced(question, model) if rows[0][2] else {}
    expected = {
        "total": count(model),
        "fixed": size(one for one in model.parameters() if not one.requires_grad),
    }
    counted = set()
    for name, kind, shape, params in rows:
        part = named_module(question, model, name)
        assert kind == type(part).__name__
        held = {part} if kind == "Parameter" else set(part.parameters())
        if params in names:
            expected[names[params]] = size(held - counted)
        else:
            assert params.replace(",", "") == str(size(held - counted))
        counted |= held
        if shape in names:
            expected[names[shape]] = tuple(passed_on(seen, part))
        elif shape:
            assert shape in ("…", f"`{tuple(passed_on(seen, part))}`")
    assert counted == set(model.parameters())
    return expected


def memory(question):
    given, model = question.given, printed_model(question)
    assert given.get("params") in (None, count(model))
    unit = {"KB": 1024, "MB": 1024 * 1024}[given["unit"]]
    if given["change"] == "width":
        first, second, *rest = modules_of(model, nn.Linear)
        wider = [nn.Linear(first.in_features, given["units"]), nn.Linear(given["units"], second.out_features)]
        changed = list(nn.Sequential(*wider, *rest).parameters())
    else:
        changed = [one.detach().numpy().astype(given["dtype"]) for one in model.parameters()]
    loose = [one.numel() for one in model.parameters(recurse=False)]
    first = next(filter(None, [*loose, *map(count, model.children())]))
    return {
        "params": count(model),
        "size": sum(one.nbytes for one in model.parameters()) / unit,
        "first": first,
        "share": 100 * first / count(model),
        "changed": sum(one.nbytes for one in changed) / unit,
    }
