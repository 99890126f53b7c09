from quizprop import Draft
from quizprop.helpers.training_runs import EPOCHS, RUNS, faulty_run, plot_runs
from quizprop.locale import gettext

OTHER_FAULTS = ["too-small", "rate-low", "rate-high"]
LOOKS_LIKE = {"too-small": "rate-low", "rate-low": "too-small"}


def build(q: Draft) -> None:
    named, treated = q.form.sample(OTHER_FAULTS, 2)
    faults = q.draw.shuffled(["overfits", *OTHER_FAULTS])
    runs = {fault: faulty_run(fault, q.draw.integer(1, RUNS)) for fault in faults}
    titles = {fault: gettext("Run {number}", number=number) for number, fault in enumerate(faults, 1)}
    best = int(runs["overfits"].val_loss.argmin()) + 1
    q.given(named=named, treated=treated)
    alt = gettext("Training and validation loss by epoch for four runs")
    q.figure("curves", plot_runs({titles[fault]: run for fault, run in runs.items()}, alt))
    q.show(titles=titles, best=best)

    q.choice("overfit", "overfits", titles, shuffle=False)
    q.mistake("overfit-underfit-swapped", "too-small")

    q.choice("other", named, titles, shuffle=False)
    if named in LOOKS_LIKE:
        q.mistake("slow-or-stuck", LOOKS_LIKE[named])

    # A student who took another run for the overfitting one is credited with that run's best epoch.
    epochs = {epoch: gettext("Epoch {number}", number=epoch) for epoch in (1, best, best + 7, EPOCHS)}
    q.let("lowest", {fault: min(epochs, key=lambda at: run.val_loss[at - 1]) for fault, run in runs.items()})
    q.choice("keep", best, epochs, follows={epoch: f"lowest[overfit] == {epoch}" for epoch in epochs})
    q.mistake("training-for-held-out", EPOCHS)

    # A student who took this run for one of the other two treats it as that.
    follows = {treated: "True", "overfits": f"overfit == '{treated}'", named: f"other == '{treated}'"}
    q.choice("remedy", treated, follows=follows)
    q.mistake("dropout-for-underfitting", "overfits")
