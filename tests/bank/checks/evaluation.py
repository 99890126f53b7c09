import re

import numpy as np
from sklearn import metrics

from tests.oracle import keras


def confusion_matrix(question):
    """Rebuilds the examples from the printed table, whichever class it puts first."""
    positive = re.search(r"positive class is “(\w+)”", question.text)[1]
    columns = re.findall(r"Predicted (\w+)", question.text)
    pairs = [
        (real == positive, predicted == positive)
        for real, *counts in re.findall(r"Actually (\w+)\*\* \| (\d+) \| (\d+)", question.text)
        for predicted, count in zip(columns, counts, strict=True)
        for _ in range(int(count))
    ]
    assert len(pairs) == question.given["total"]
    y, predicted = np.array(pairs).T
    return {
        "right": metrics.accuracy_score(y, predicted),
        "p": metrics.precision_score(y, predicted),
        "r": metrics.recall_score(y, predicted),
        "f1": metrics.f1_score(y, predicted),
        "baseline": metrics.accuracy_score(y, np.zeros_like(y)),
    }


def threshold(question):
    given, expected = question.given, {}
    y, scores = np.array(given["y"]), np.array(given["scores"])
    kinds = {
        "counts": ["TruePositives", "FalsePositives", "FalseNegatives"],
        "scores": ["Precision", "Recall"],
    }
    for which in ("first", "second"):
        for name, classes in kinds.items():
            made = [getattr(keras.metrics, kind)(thresholds=given[which]) for kind in classes]
            expected[f"{name}_{which}"] = [float(metric(y, scores)) for metric in made]
    return expected


def bias_variance(question):
    gaps = np.diff([float(error) for error in re.findall(r"([\d.]+)%", question.text)])
    assert gaps.max() > 2.5 * np.median(gaps), "one problem should stand out"
    diagnosis, remedy = [
        ("The model underfits the training set", "Use a larger network, or train for longer"),
        ("The model overfits the training set", "Add training data, or regularize more strongly"),
        ("The tuning has overfitted the validation set", "Tune again on a new and larger validation set"),
    ][gaps.argmax()]
    return {"bias": gaps[0], "variance": gaps[1], "diagnosis": diagnosis, "remedy": remedy}
