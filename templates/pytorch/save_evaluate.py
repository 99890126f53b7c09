from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.pytorch_listings import variable_names
from quizprop.questions.ranges import between, pinnable, whole

STEMS = ["best", "weights", "trained", "final", "run", "checkpoint"]
SOURCE = """torch.save(⟦state:{model}.state_dict()⟧, '{file}')

restored = Net()
saved = ⟦read:torch.load('{file}')⟧
restored.⟦load:load_state_dict⟧(saved)
⟦mode:restored.eval()⟧
correct, seen = 0, 0
with torch.no_grad():
    for x, y in test_loader:
        logits = restored(x)
        probs = ⟦probabilities:F.softmax(logits, dim=1)⟧
        predicted = ⟦predicted:probs.argmax(dim=1)⟧
        correct += (predicted == y).sum().item()
        seen += ⟦size:len(y)⟧
print(correct / seen)"""


@pinnable(batch=whole(2, 4096), rest=whole(1, 4095), shares=between(0, 1))
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    file = f"{q.draw.choice(STEMS)}_{q.draw.integer(1, 9)}.pt"
    batch, rest = q.draw.choice([60, 80, 100, 200]), q.draw.choice([20, 40])
    shares = q.draw.decimals(0.6, 0.95, 3, step=0.05)
    q.require(rest < batch, "the last batch must be the smaller one")
    counts = shares * [batch, batch, rest]
    q.require(abs(counts - counts.round()).max() < 1e-6, "each share must be a whole number of examples")
    q.given(features=data.features, classes=data.classes, file=file, **variable_names(q, "model"))
    q.given(batch=batch, rest=rest, shares=shares)
    q.show(data=data)
    model = q.givens["model"]

    q.listing(SOURCE.format(**q.givens))
    q.mistake("parameters-for-state", f"{model}.parameters()", blank="state")
    q.mistake("model-for-state", model, blank="state")
    q.mistake("unknown-name", "load", blank="load")
    q.mistake("other-model", f"{model}.eval()", blank="mode")
    q.mistake("wrong-axis", "F.softmax(logits, dim=0)", blank="probabilities")
    q.mistake("sigmoid-for-softmax", "torch.sigmoid(logits)", blank="probabilities")
    q.mistake("wrong-axis", "probs.argmax(dim=0)", blank="predicted")
    q.mistake("no-axis", "probs.argmax()", blank="predicted")
    q.mistake("full-last-batch", str(batch), blank="size")

    q.number("accuracy", "dot(shares, [batch, batch, rest]) / (2 * batch + rest)", decimals=3)
    q.mistake("mean-of-means", "mean(shares)")
