from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import LEARNING_RATES, OPTIMIZERS
from quizprop.helpers.pytorch_listings import variable_names
from quizprop.questions.ranges import above, pinnable, whole

SOURCE = """{criterion} = nn.CrossEntropyLoss()
{optimizer} = optim.{method}({model}.parameters(), lr={rate})
for epoch in range({epochs}):
    ⟦training:{model}.train()⟧
    for x, y in train_loader:
        {body}
    ⟦evaluating:{model}.eval()⟧
    correct = 0
    with ⟦recording:torch.no_grad()⟧:
        for x, y in val_loader:
            {logits} = {model}(x)
            predicted = ⟦predicted:{logits}.argmax(dim=1)⟧
            correct += (predicted == y).sum().item()"""
BODY = """⟦clear:{optimizer}.zero_grad()⟧
        {logits} = {model}(x)
        loss = ⟦loss:{criterion}({logits}, y)⟧
        ⟦backward:loss.backward()⟧
        ⟦step:{optimizer}.step()⟧"""
STEPS = {
    "clear": "{optimizer}.zero_grad()",
    "forward": "{logits} = {model}(x)",
    "loss": "loss = {criterion}({logits}, y)",
    "backward": "loss.backward()",
    "clip": "nn.utils.clip_grad_norm_({model}.parameters(), 1.0)",
    "step": "{optimizer}.step()",
}
# What follows when the line of each of these blanks is left out.
EFFECTS = {"training": "no-dropout", "evaluating": "noisy", "recording": "memory"}


@pinnable(rate=above(0, 10), epochs=whole(2, 1000))
def build(q: Draft) -> None:
    task = q.form.choice(["fill", "order"])
    data = q.draw.choice(VECTORS)
    without = q.draw.choice(EFFECTS)
    names = variable_names(q, "model", "optimizer", "criterion")
    names["logits"] = q.draw.choice(["logits", "scores", "outputs"])
    q.given(task=task, without=without, features=data.features, classes=data.classes, **names)
    q.given(method=q.draw.choice(OPTIMIZERS), rate=q.draw.choice(LEARNING_RATES))
    q.given(epochs=q.draw.integer(5, 40))
    q.show(data=data)
    model, optimizer, criterion, logits = names.values()
    body = BODY.format(**names) if task == "fill" else "..."

    q.listing(SOURCE.format(body=body, **q.givens))
    q.mistake("eval-no-grad-swapped", "torch.no_grad()", blank="evaluating")
    q.mistake("eval-no-grad-swapped", f"{model}.eval()", blank="recording")
    q.mistake("wrong-axis", f"{logits}.argmax(dim=0)", blank="predicted")
    q.mistake("no-axis", f"{logits}.argmax()", blank="predicted")
    if task == "fill":
        q.mistake("not-called", f"{optimizer}.zero_grad", blank="clear")
        q.mistake("loss-arguments-swapped", f"{criterion}(y, {logits})", blank="loss")
        q.mistake("step-before-backward", f"{optimizer}.step()", blank="backward")
        q.mistake("step-before-backward", "loss.backward()", blank="step")
    else:
        q.order(
            "steps", list(STEPS), {id: f"`{line.format(**names)}`" for id, line in STEPS.items()}, weight=3
        )
        q.mistake("step-before-backward", ["clear", "forward", "loss", "step", "backward", "clip"])
        q.mistake("clipping-misplaced", ["clear", "forward", "loss", "clip", "backward", "step"])

    q.choice("omitted", EFFECTS[without])
    q.mistake("eval-no-grad-swapped", {"evaluating": "memory", "recording": "noisy"}.get(without))
