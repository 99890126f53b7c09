from quizprop import Draft
from quizprop.helpers.bugs import Bug
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import LEARNING_RATES, OPTIMIZERS, dropout_shares, require_different
from quizprop.helpers.models import hidden_widths
from quizprop.helpers.pytorch_listings import variable_names
from quizprop.questions.ranges import SHARE, above, pinnable, whole

PROGRAM = """class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = nn.ModuleList([{layers}])
        self.drop = nn.Dropout({rate})
        self.out = nn.Linear({widths[1]}, {classes})
    def forward(self, x):
        for layer in self.hidden:
            x = self.drop(F.relu(layer(x)))
        return self.out(x)
{model} = Net()
{optimizer} = optim.{method}({model}.parameters(), lr={step})
for epoch in range({epochs}):
    for x, y in loader:
        {optimizer}.zero_grad()
        loss = F.cross_entropy({model}(x), y)
        loss.backward()
        {optimizer}.step()
{model}.eval()
with torch.no_grad():
    predicted = {model}(x_test).argmax(dim=1)"""
BUGS = {
    "no-parent": Bug(3, "super().__init__", raises=True),
    "plain-list": Bug(4, "self.hidden = [{layers}]", raises=False),
    "keep-rate": Bug(5, "self.drop = nn.Dropout({keep})", raises=False),
    "sizes-swapped": Bug(6, "self.out = nn.Linear({classes}, {widths[1]})", raises=True),
    "no-activation": Bug(9, "x = self.drop(layer(x))", raises=False),
    "softmax": Bug(10, "return F.softmax(self.out(x), dim=1)", raises=False),
    "no-parameters": Bug(12, "{optimizer} = optim.{method}({model}, lr={step})", raises=True),
    "no-zero-grad": Bug(15, "{optimizer}.zero_grad", raises=False),
    "loss-arguments": Bug(16, "loss = F.cross_entropy(y, {model}(x))", raises=True),
    "item": Bug(16, "loss = F.cross_entropy({model}(x), y).item()", raises=True),
    "dropout-on": Bug(19, "{model}.train()", raises=False),
    "wrong-axis": Bug(21, "predicted = {model}(x_test).argmax(dim=0)", raises=False),
}


@pinnable(widths=whole(2, 4096), rate=SHARE, step=above(0, 10), epochs=whole(1, 1000), rows=whole(2, 100_000))
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    bug_id = q.draw.choice(BUGS)
    rate = q.pinned("rate", dropout_shares(q)[0])
    widths = q.pinned("widths", hidden_widths(q, 2))
    rows = q.draw.integer(500, 5_000, step=500)
    require_different(q, *widths, data.features, data.classes)
    q.require(rows != data.classes, "the test set must not have as many rows as there are classes")
    q.given(bug=bug_id, features=data.features, classes=data.classes, widths=widths, rate=rate, rows=rows)
    q.given(method=q.draw.choice(OPTIMIZERS), step=q.draw.choice(LEARNING_RATES))
    q.given(epochs=q.draw.integer(5, 30), **variable_names(q, "model", "optimizer"))
    layers = f"nn.Linear({data.features}, {widths[0]}), nn.Linear({widths[0]}, {widths[1]})"
    q.show(data=data, keep=round(1 - rate, 9), layers=layers)

    bug = BUGS[bug_id]
    lines = PROGRAM.format(**q.values).splitlines()
    right, wrong = lines[bug.line - 1].strip(), bug.source.format(**q.values)
    q.require(right != wrong, "with those numbers the wrong line is the same as the right one")

    def with_line(source: str) -> list[str]:
        return [*lines[: bug.line - 1], lines[bug.line - 1].replace(right, source), *lines[bug.line :]]

    q.show(numbered="\n".join(f"{number:>2}  {line}" for number, line in enumerate(with_line(wrong), 1)))

    q.integer("line", bug.line)

    # The listing with this blank is not printed, since it would show where the bug is.
    also = [f"self.hidden = nn.Sequential({layers})"] if bug_id == "plain-list" else []
    q.listing("\n".join(with_line(f"⟦fix:{right}⟧")), also={"fix": also})
    q.mistake("bug-not-fixed", wrong)

    if bug.raises:
        q.choice("effect", "error", shuffle=False)
        q.mistake("error-taken-as-silent", "silent")
    else:
        q.choice("effect", "silent", shuffle=False)
        q.mistake("silent-taken-as-error", "error")

    # Two symptoms of each sort, so that the options do not tell whether the script stops.
    alike = [id for id, other in BUGS.items() if other.raises == bug.raises and id != bug_id]
    unlike = [id for id, other in BUGS.items() if other.raises != bug.raises]
    q.show(symptoms=[bug_id, q.draw.choice(alike), *q.draw.sample(unlike, 2)])
    q.choice("symptom", bug_id)
