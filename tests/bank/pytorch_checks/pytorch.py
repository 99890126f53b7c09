"""Each printed script runs in real PyTorch, and the keys are read off what it made."""

import re
from types import SimpleNamespace

from tests.bank import pytorch_bugs, pytorch_tasks
from tests.bank.pytorch_tasks import close, examples, nn, run, same_weights, scheduled_run, watched_loop
from tests.real_torch import torch

SEEDS = dict.fromkeys(["build", "data_loading", "full_script", "module", "save_evaluate"], 8)
SEEDS |= dict.fromkeys(["find_the_bug", "regularize", "schedule", "training_loop"], 16)


def printed_code(question):
    return re.search(r"```python\n(.*?)\n```", question.text, re.S)[1]


def part_named(question, name):
    return next(part for part in question.parts if part.name == name)


def option(part, words):
    """The one option that has these words."""
    (text,) = (text for text in part.options if words in text)
    return text


def filled(part, answer=None):
    """A blank's listing, with this answer or the key in it."""
    return part.rule.context.replace("___", part.answer if answer is None else answer)


def solved(question, task, edit=str):
    """The givens, the listing with its keys, its variables once it has done the task, and its blanks' checks."""
    blanks = [part for part in question.parts if part.kind == "code"]
    (source,) = {edit(filled(part)) for part in blanks}
    given = SimpleNamespace(**question.given)
    checks = {part.name: lambda part: edit(filled(part)) == source for part in blanks}
    return given, source, task(source, given), checks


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


def with_steps(source, steps):
    """Put these items of the order in place of the loop's `...`."""
    return source.replace("...", "\n        ".join(step.strip("`") for step in steps))


def steps_in_order(question):
    if question.given["task"] != "order":
        return []
    stages = ["zero_grad", "(x)", "loss =", "backward", "clip", ".step"]
    return [option(part_named(question, "steps"), stage) for stage in stages]


def training_loop(question):
    steps = steps_in_order(question)
    given, source, _, checks = solved(question, pytorch_tasks.training_loop, lambda s: with_steps(s, steps))

    omitted, lines = part_named(question, "omitted"), source.splitlines()
    if "`with`" in omitted.prompt:
        lines = [re.sub("with .*:", "if True:", line) for line in lines]
    elif "just above" in omitted.prompt:
        del lines[lines.index("    correct = 0") - 1]
    else:
        del lines[lines.index(f"for epoch in range({given.epochs}):") + 1]
    runs = []
    for text in (source, "\n".join(lines)):
        torch.manual_seed(1)
        runs.append(watched_loop(text, given))
    whole, cut = runs
    (trains_with_dropout, _), (validates_with_dropout, records) = cut.calls[-2:]
    unchanged = cut.correct == whole.correct and same_weights(*(getattr(one, given.model) for one in runs))
    holds = {
        "trains without dropout": cut.calls[0][0] and not trains_with_dropout,
        "dropped at random": validates_with_dropout,
        "more memory": records and unchanged,
    }
    (effect,) = (words for words, seen in holds.items() if seen)
    return checks | {"steps": steps, "omitted": option(omitted, effect)}


def module(question):
    given, source, script, checks = solved(question, pytorch_tasks.module)
    net, x = script.net, torch.zeros(given.batch, given.channels, given.side, given.side)
    first_line = source.partition("def forward(self, x):")[2].splitlines()[1].strip()

    larger = run(re.sub(r"fc1 = nn.Linear\(\d+, ", "fc1 = nn.LazyLinear(", source)).Net()
    larger(torch.zeros(1, given.channels, 2 * given.side, 2 * given.side))
    sizes = {name: weights.shape for name, weights in larger.named_parameters()}
    (changed,) = {
        name.split(".")[0] for name, weights in net.named_parameters() if weights.shape != sizes[name]
    }
    return checks | {
        "pooled": run(first_line, self=net, x=x).x.shape,
        "weight": net.fc2.weight.shape,
        "count": sum(weights.numel() for weights in net.conv2.parameters()),
        "larger": f"`{changed}` alone",
    }


def build(question):
    given, _, script, checks = solved(question, pytorch_tasks.build)
    binary = given.labels == "binary"
    squash = nn.Sigmoid() if binary else nn.Softmax(dim=1)
    logits, y = script.model(script.x), script.y
    loss = script.criterion(squash(logits), y)
    loss.backward()
    assert not close(loss, script.criterion(logits, y)) and script.model[1].weight.grad.any()
    perfect = 100 * (2 * y - 1) if binary else 100.0 * nn.functional.one_hot(y, given.classes)
    assert script.criterion(perfect, y) < 1e-6 and script.criterion(squash(perfect), y) > 0.3
    return checks | {"squashed": option(part_named(question, "squashed"), "cannot get near 0")}


def data_loading(question):
    given, _, script, checks = solved(question, pytorch_tasks.data_loading)
    # The stand-in images may be smaller than the real ones.
    last = (len(script.batches[-1]), script.x.shape[1], *given.shape[:2])
    return checks | {"batches": len(script.train_loader), "last": last}


def regularize(question):
    _, _, script, checks = solved(question, pytorch_tasks.regularize)
    x, changing = examples(6, [script.model[0].in_features], 2)[0], set()
    for text, layer in zip(part_named(question, "modes").options, script.model[:4], strict=True):
        if not layer.train()(x).equal(x := layer.eval()(x)):
            changing.add(text)
    return checks | {"modes": changing}


def schedule(question):
    given, source, script, checks = solved(question, pytorch_tasks.schedule)
    epoch = scheduled_run(source.replace("copy.deepcopy", ""), given).model.weight.item()
    words = {len(script.rates): "last epoch", given.best: "best epoch"}[epoch]
    uncopied = option(part_named(question, "uncopied"), words)
    return checks | {"last": script.epoch, "final": script.rates[-1], "uncopied": uncopied}


def save_evaluate(question):
    _, _, script, checks = solved(question, pytorch_tasks.save_evaluate)
    return checks | {"accuracy": script.printed[0]}


def full_script(question):
    given, _, script, checks = solved(question, pytorch_tasks.full_script)
    start = script.criterion(torch.zeros(given.batch, given.classes), script.y_train[: given.batch])
    return checks | {"start": start.item()}


def find_the_bug(question):
    given, mended, _, checks = solved(question, pytorch_bugs.find_the_bug)
    assert not pytorch_bugs.symptoms(mended, given)
    printed = [line[4:] for line in printed_code(question).splitlines()]
    pairs = enumerate(zip(printed, mended.splitlines(), strict=True), 1)
    (line,) = (number for number, (one, other) in pairs if one != other)
    (symptom,) = pytorch_bugs.symptoms("\n".join(printed), given)
    effect = option(part_named(question, "effect"), "an error" if "stops" in symptom else "runs to the end")
    return checks | {"line": line, "effect": effect, "symptom": symptom}
