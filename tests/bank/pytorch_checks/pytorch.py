"""Each printed script runs in real PyTorch, and the keys are read off what it made."""

import re
from types import SimpleNamespace

from tests.bank.pytorch_tasks import close, run
from tests.real_torch import torch


def printed_code(question):
    return re.search(r"```python\n(.*?)\n```", question.text, re.S)[1]


def part_named(question, name):
    return next(part for part in question.parts if part.name == name)


def autograd(question):
    script = run(printed_code(question))
    options = part_named(question, "none").options
    return {
        "first": script.printed[0],
        "second": script.printed[1],
        "value": script.out.item(),
        "detached": script.u.grad.item(),
        "none": {text for text in options if run(f"found = {text.strip('`')}", **vars(script)).found is None},
    }


def tensor_ops(question):
    given = SimpleNamespace(**question.given)
    x = torch.arange(given.batch * given.tokens * given.width).double().view(given.batch, given.tokens, -1)
    y = torch.rand(given.batch, given.others, given.width).double() / x.max()
    script = run(printed_code(question), x=x, y=y)

    def option_that_gives(name, expected):
        options = part_named(question, name).options
        (text,) = (text for text in options if close(eval(text.strip("`"), vars(script)), expected))
        return text

    exps = script.scores.exp()
    weights = exps / exps.sum(script.scores.shape.index(given.others, 1), keepdim=True)
    return {name: getattr(script, name).shape for name in ("pieces", "moved", "means", "scores")} | {
        "softmax": option_that_gives("softmax", weights),
        "lands": (script.z[0] == x[0, given.token, given.feature]).nonzero()[0].tolist(),
        "split": option_that_gives("split", torch.stack(x.split(given.size, dim=2), dim=1)),
    }
