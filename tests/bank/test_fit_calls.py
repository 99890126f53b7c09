"""The `fit` calls and callbacks that the training questions print, run in real Keras."""

import re

from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from tests.oracle import run_on_jax

RUN = """
import os, tempfile
from keras.callbacks import EarlyStopping, ModelCheckpoint

def compiled(features):
    model = keras.Sequential([keras.Input((features,)), keras.layers.Dense(1, kernel_initializer="zeros")])
    model.compile(keras.optimizers.SGD(0.0), "mae")
    return model

def run(call, x, y):
    # The model always predicts 0, so its loss is the mean label. One epoch tells all.
    model = compiled(x.shape[1])
    names = {"model": model, "x": x, "y": y, "x_train": x, "y_train": y, "B": batch}
    history = eval(call, names).history
    return {"steps": int(model.optimizer.iterations), "mean_label": history["val_loss"][0]}

result = {name: run(call, np.zeros((len(y), 1)), np.array(y, float)) for name, (call, y) in calls.items()}

class Scripted(keras.callbacks.Callback):
    def on_epoch_end(self, epoch, logs):
        logs["val_loss"] = losses[epoch]

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    exec(listing)
    zeros = np.zeros((4, 1))
    history = compiled(1).fit(zeros, zeros, epochs=len(losses), callbacks=[Scripted(), *callbacks])
    result["stopping"] = {"last": len(history.epoch), "files": os.listdir()}
    os.chdir(os.path.dirname(folder))
"""


def with_few_rows(template):
    papers = [draw(Recipe(template, "fit"), paper) for paper in range(60)]
    return min(papers, key=lambda q: q.given.get("rows", q.given.get("steps", 0)))


def test_printed_calls_do_what_the_keys_say():
    bank = Bank()
    ids = [
        "training/steps-per-epoch",
        "training/read-log",
        "training/splits",
        "regularization/early-stopping",
    ]
    questions = [with_few_rows(bank.template(id)) for id in ids]
    steps, log, splits, stopping = (q.given | {p.name: p.rule.value for p in q.parts} for q in questions)
    calls = [re.sub(r"epochs=\d+", "epochs=1", re.search(r"model\.fit.*", q.text)[0]) for q in questions[:3]]
    sorted_labels = [label for label, count in enumerate(splits["counts"]) for _ in range(count)]

    result = run_on_jax(
        RUN,
        calls={
            "steps": (calls[0], [0] * steps["rows"]),
            "log": (calls[1], [0] * log["rows"]),
            "splits": (calls[2], sorted_labels),
        },
        batch=log["batch"],
        listing=re.search(r"```python\n(.*?)```", questions[3].text, re.S)[1],
        losses=stopping["losses"],
    )

    assert result["steps"]["steps"] == steps["steps"]
    assert result["log"]["steps"] == log["steps"]
    _, ones, twos = splits["by_class"]
    assert abs(result["splits"]["mean_label"] - (ones + 2 * twos) / splits["held"]) < 1e-4
    assert result["stopping"] == {"last": stopping["last"], "files": ["model.keras"]}
