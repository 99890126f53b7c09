from quizprop import Draft
from quizprop.helpers.training_runs import EPOCHS, RUNS, faulty_run
from quizprop.questions.figures import Panel, Plot, Series

OTHER_FAULTS = ["too-small", "rate-low", "rate-high"]


def build(q: Draft) -> None:
    named, treated = q.form.sample(OTHER_FAULTS, 2)
    q.given(named=named, treated=treated)
    faults = q.draw.shuffled(["overfits", *OTHER_FAULTS])
    runs = {fault: faulty_run(fault, q.draw.integer(1, RUNS)) for fault in faults}
    titles = {fault: f"Run {number}" for number, fault in enumerate(runs, 1)}
    epochs = [float(epoch) for epoch in range(1, EPOCHS + 1)]
    panels = []
    for fault, (loss, val_loss) in runs.items():
        series = [Series(epochs, loss.tolist(), "training"), Series(epochs, val_loss.tolist(), "validation")]
        top = round(max(2.0, 1.1 * float(max(*loss, *val_loss))), 1)
        panels.append(Panel(series, titles[fault], "Epoch", "Loss", y_range=(0, top)))
    q.figure("curves", Plot(panels, "Training and validation loss by epoch for four runs"))
    best = int(runs["overfits"].val_loss.argmin()) + 1
    q.show(titles=titles, best=best)

    q.choice("overfit", "overfits", titles, shuffle=False, mistakes={"underfit": "too-small"})
    lookalike = {"too-small": "rate-low", "rate-low": "too-small"}.get(named)
    q.choice("other", named, titles, shuffle=False, mistakes={"slow-or-stuck": lookalike})
    options = {epoch: f"Epoch {epoch}" for epoch in (1, best, best + 7, EPOCHS)}
    q.let("lowest", {fault: min(options, key=lambda at: run.val_loss[at - 1]) for fault, run in runs.items()})
    lowest_at = {epoch: f"lowest[overfit] == {epoch}" for epoch in options}
    q.choice("keep", best, options, follows=lowest_at, mistakes={"last-epoch": EPOCHS})
    # A student who took this run for one of the other two treats it as that.
    follows = {treated: "True", "overfits": f"overfit == '{treated}'", named: f"other == '{treated}'"}
    q.choice("remedy", treated, follows=follows, mistakes={"not-overfitting": "overfits"})
