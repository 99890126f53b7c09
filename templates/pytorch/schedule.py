from quizprop import Draft
from quizprop.helpers.listings import require_different
from quizprop.questions.ranges import SHARE, above, pinnable, whole

SOURCE = """optimizer = optim.SGD(model.parameters(), lr={rate})
scheduler = optim.lr_scheduler.⟦scheduler:{scheduler}⟧
best_loss, waited = float('inf'), 0
for epoch in range(1, {epochs} + 1):
    train_one_epoch(model, optimizer)
    ⟦advance:scheduler.step()⟧
    val_loss = validate(model)
    if val_loss < best_loss:
        best_loss, waited = val_loss, 0
        best_state = copy.deepcopy(⟦state:model.state_dict()⟧)
    else:
        waited += 1
    if waited {test} ⟦limit:{limit}⟧:
        break
⟦restore:model.load_state_dict(best_state)⟧"""


def scheduler(period: int, gamma: float) -> str:
    """Write the source of a scheduler that multiplies the rate by `gamma` once in a period."""
    if period == 1:
        return f"ExponentialLR(optimizer, gamma={gamma})"
    return f"StepLR(optimizer, step_size={period}, gamma={gamma})"


@pinnable(
    rate=above(0, 10),
    gamma=SHARE,
    period=whole(1, 100),
    patience=whole(2, 100),
    best=whole(2, 500),
    epochs=whole(5, 1000),
)
def build(q: Draft) -> None:
    if q.form.choice([True, True, False]):
        period, gamma = q.draw.integer(4, 10), q.draw.choice([0.2, 0.25, 0.3, 0.4, 0.6])
    else:
        period, gamma = 1, q.draw.choice([0.85, 0.9, 0.92, 0.95, 0.98])
    period, gamma = q.pinned("period", period), q.pinned("gamma", gamma)
    test = q.form.choice([">=", ">"])
    patience, best = q.draw.integer(3, 8), q.draw.integer(6, 20)
    epochs = q.draw.choice([50, 80, 100, 200])
    q.require(best + patience < epochs, "the patience must run out before the last epoch")
    require_different(q, period, patience, best)
    q.given(rate=q.draw.choice([0.02, 0.05, 0.08, 0.1]), gamma=gamma, period=period)
    q.given(patience=patience, test=test, best=best, epochs=epochs)
    limit = patience - 1 if test == ">" else patience
    also = [f"StepLR(optimizer, step_size=1, gamma={gamma})"] if period == 1 else []

    q.listing(
        SOURCE.format(scheduler=scheduler(period, gamma), limit=limit, **q.givens), also={"scheduler": also}
    )
    q.mistake("complement", scheduler(period, round(1 - gamma, 9)), blank="scheduler")
    q.mistake("optimizer-for-scheduler", "optimizer.step()", blank="advance")
    q.mistake("parameters-for-state", "model.parameters()", blank="state")
    q.mistake("one-step-over", str(limit + 1), blank="limit")
    q.mistake("one-step-short", str(limit - 1), blank="limit")
    q.mistake("state-for-model", "model = best_state", blank="restore")

    last = q.integer("last", "best + patience")
    q.mistake("stops-at-best", "best")
    q.mistake("one-step-over", "best + patience + 1")

    cuts = q.let("cuts", "(last - 1) // period")
    q.prefer(cuts > 0 and (period == 1 or cuts < 4), "the rate should have been cut a few times")
    q.number("final", "rate * gamma^cuts")
    q.mistake("cut-too-early", "rate * gamma^(cuts + 1)" if last % period == 0 else None)
    q.mistake("no-period", "rate * gamma^(last - 1)" if period > 1 else None)

    q.choice("uncopied", "last")
