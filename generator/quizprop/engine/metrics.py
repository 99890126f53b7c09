"""From predictions to a confusion matrix, and from its four counts to the usual scores."""

import numpy as np

from quizprop.engine.values import Values, floats

__all__ = [
    "accuracy",
    "accuracy_from_counts",
    "f1_score",
    "false_negatives",
    "false_positive_rate",
    "false_positives",
    "precision",
    "predicted_classes",
    "predicted_labels",
    "recall",
    "specificity",
    "true_negatives",
    "true_positives",
]


def predicted_classes(p: Values) -> Values:
    """Return the index of each row's largest value."""
    return np.argmax(p, axis=-1)


def predicted_labels(p: Values, threshold: float = 0.5) -> Values:
    """Return 1 where p is above the threshold. As in Keras, a score equal to it gives 0."""
    return (floats(p) > threshold).astype(int)


def accuracy(labels: Values, predicted: Values) -> Values:
    """Return the share of predicted labels that are right."""
    return np.mean(floats(labels) == floats(predicted))


def _count(labels: Values, predicted: Values, label: int, prediction: int) -> int:
    return int(np.sum((floats(labels) == label) & (floats(predicted) == prediction)))


def true_positives(labels: Values, predicted: Values) -> int:
    """Count the examples with label 1 that are predicted 1."""
    return _count(labels, predicted, 1, 1)


def false_positives(labels: Values, predicted: Values) -> int:
    """Count the examples with label 0 that are predicted 1."""
    return _count(labels, predicted, 0, 1)


def false_negatives(labels: Values, predicted: Values) -> int:
    """Count the examples with label 1 that are predicted 0."""
    return _count(labels, predicted, 1, 0)


def true_negatives(labels: Values, predicted: Values) -> int:
    """Count the examples with label 0 that are predicted 0."""
    return _count(labels, predicted, 0, 0)


def _share(part: Values, rest: Values) -> Values:
    return floats(part) / (floats(part) + floats(rest))


def accuracy_from_counts(tp: Values, fp: Values, fn: Values, tn: Values) -> Values:
    """Return (TP + TN) / all."""
    return _share(np.add(tp, tn), np.add(fp, fn))


def precision(tp: Values, fp: Values) -> Values:
    """Return TP / (TP + FP)."""
    return _share(tp, fp)


def recall(tp: Values, fn: Values) -> Values:
    """Return TP / (TP + FN)."""
    return _share(tp, fn)


def specificity(tn: Values, fp: Values) -> Values:
    """Return TN / (TN + FP)."""
    return _share(tn, fp)


def false_positive_rate(fp: Values, tn: Values) -> Values:
    """Return FP / (FP + TN)."""
    return _share(fp, tn)


def f1_score(precision: Values, recall: Values) -> Values:
    """Return 2PR / (P + R)."""
    return 2 * floats(precision) * _share(recall, precision)
