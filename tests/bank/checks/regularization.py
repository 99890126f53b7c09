import re
import tempfile
from contextlib import chdir

import numpy as np

from tests.oracle import keras


def penalties(question):
    given = question.given
    w, factor = np.array(given["w"]), given["factor"]
    regularizers = {"L1": keras.regularizers.L1(factor), "L2": keras.regularizers.L2(factor)}
    penalty, h = regularizers[given["kind"]], 0.1  # exact for both, as no weight is this near 0
    pull = np.array([(penalty(w + step) - penalty(w - step)) / (2 * h) for step in h * np.eye(len(w))])
    weights = keras.Variable(w, dtype="float32")
    keras.optimizers.SGD(given["rate"]).apply([(given["g"] + pull).astype("float32")], [weights])
    return {"l1": regularizers["L1"](w), "l2": regularizers["L2"](w), "pull": pull, "new": weights.numpy()}


def dropout(question):
    given = question.given
    layer, a = keras.layers.Dropout(given["rate"], seed=0), np.array(given["a"])
    survivors = layer(np.ones(20_000), training=True)
    scale = float(survivors.max())
    assert abs(np.mean(survivors > 0) - 1 / scale) < 0.02
    return {
        "kept": round(given["units"] / scale, 3),
        "scale": scale,
        "training": np.where(given["mask"], a * scale, 0),
        "inference": layer(a, training=False),
    }


class Recorder:
    """Stands in for a model whose only weight is its validation loss."""

    stop_training, saves = False, 0

    def get_weights(self):
        return self.loss

    def set_weights(self, loss):
        self.loss = loss

    def save(self, *_, **__):
        self.saves += 1


def early_stopping(question):
    """Feeds the printed losses to the printed callbacks."""
    names, model = dict(vars(keras.callbacks)), Recorder()
    exec(re.search(r"```python\n(.*?)```", question.text, re.S)[1], names)
    losses = re.search(r"^\| Loss \|(.*)\|$", question.text, re.M)[1].split("|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        callbacks = keras.callbacks.CallbackList(names["callbacks"])
        for callback in callbacks.callbacks:
            callback.set_model(model)
        callbacks.on_train_begin()
        for epoch, loss in enumerate(losses):
            model.loss = float(loss)
            callbacks.on_epoch_end(epoch, {"val_loss": model.loss})
            if model.stop_training:
                break
        callbacks.on_train_end()
    return {"last": epoch + 1, "held": model.loss, "saves": model.saves}
