from quizprop import Draft
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.listings import BATCH_SIZES, LEARNING_RATES, OPTIMIZERS, require_different
from quizprop.helpers.models import WIDTHS
from quizprop.helpers.pytorch_listings import ACTIVATIONS, channels_first
from quizprop.questions.ranges import above, pinnable, whole

SOURCE = """loader = DataLoader(TensorDataset(x_train, y_train), ⟦batches:batch_size={batch}, shuffle=True⟧)
model = nn.Sequential(
    nn.Flatten(),
    nn.Linear(⟦inputs:{data.features}⟧, {units}),
    ⟦activation:nn.{function}()⟧,
    ⟦output:nn.Linear({units}, {classes})⟧,
)
criterion = ⟦loss:nn.CrossEntropyLoss()⟧
optimizer = ⟦optimizer:optim.{method}(model.parameters(), lr={rate})⟧
for epoch in range({epochs}):
    for x, y in loader:
        ⟦clear:optimizer.zero_grad()⟧
        loss = criterion(model(x), y)
        ⟦backward:loss.backward()⟧
        optimizer.step()
model.eval()
with torch.no_grad():
    predicted = ⟦test:model(x_test)⟧.argmax(dim=1)
    accuracy = (predicted == y_test).float().mean()"""


@pinnable(units=whole(1, 4096), rate=above(0, 10), epochs=whole(1, 1000), batch=whole(1, 4096))
def build(q: Draft) -> None:
    data = q.draw.choice(IMAGES)
    shape = channels_first(data)
    function = q.draw.choice(ACTIVATIONS)
    units, batch = q.draw.choice(WIDTHS), q.draw.choice(BATCH_SIZES)
    method, rate = q.draw.choice(OPTIMIZERS), q.draw.choice(LEARNING_RATES)
    require_different(q, units, batch, data.classes, shape[1])
    q.given(shape=shape, classes=data.classes, units=units, function=function)
    q.given(method=method, rate=rate, batch=batch, epochs=q.draw.integer(3, 15))
    q.show(data=data, activation_name=ACTIVATIONS[function])

    q.listing(SOURCE.format(**q.values))
    q.mistake("not-shuffled", f"batch_size={batch}", blank="batches")
    q.mistake("forgot-channels", str(shape[1] * shape[2]) if shape[0] > 1 else None, blank="inputs")
    q.mistake("no-input-size", f"nn.Linear({data.classes})", blank="output")
    q.mistake("transposed", f"nn.Linear({data.classes}, {units})", blank="output")
    q.mistake("logits-as-probabilities", "nn.NLLLoss()", blank="loss")
    q.mistake("no-parameters", f"optim.{method}(model, lr={rate})", blank="optimizer")
    q.mistake("not-called", "optimizer.zero_grad", blank="clear")
    q.mistake("training-for-held-out", "model(x_train)", blank="test")

    q.number("start", "ln(classes)", decimals=2)
    q.mistake("probability-for-loss", "1 / classes")
    q.mistake("log-base-10", "log10(classes)")
    q.mistake("sum-for-mean", "batch * ln(classes)")
