"""Writes metrics.json: scikit-learn's ranking and probability metrics on seeded inputs, with ties and single classes."""

import json
import warnings
from pathlib import Path

import numpy as np
from sklearn import metrics

warnings.simplefilter("ignore")
random = np.random.default_rng(0)


def two_classes(name, actual, scores):
    precision, recall, thresholds = metrics.precision_recall_curve(actual, scores)
    false_rate, true_rate, cutoffs = metrics.roc_curve(actual, scores)
    return {
        "name": name,
        "actual": actual,
        "scores": scores,
        "averagePrecision": metrics.average_precision_score(actual, scores),
        "rocAuc": metrics.roc_auc_score(actual, scores),
        "brierScore": metrics.brier_score_loss(actual, scores),
        "logLoss": metrics.log_loss(actual, scores, labels=[0, 1]),
        "precisionRecallCurve": {"precision": precision, "recall": recall, "thresholds": thresholds},
        "rocCurve": {"falsePositiveRate": false_rate, "truePositiveRate": true_rate, "thresholds": cutoffs},
    }


def many_classes(name, actual, probabilities):
    labels = list(range(probabilities.shape[1]))
    return {
        "name": name,
        "actual": actual,
        "probabilities": probabilities,
        "brierScore": metrics.brier_score_loss(actual, probabilities, labels=labels),
        "logLoss": metrics.log_loss(actual, probabilities, labels=labels),
    }


def drawn(name, rows, digits):
    scores = random.random(rows).round(digits)
    return two_classes(name, (random.random(rows) < scores**2).astype(int), scores)


cases = {
    "twoClasses": [
        drawn("distinct scores", 30, 4),
        drawn("many ties", 60, 1),
        two_classes("one score", [0, 1, 0, 0, 1], [0.3] * 5),
        two_classes("certain and wrong", [0, 1, 1, 0], [1.0, 0.0, 1.0, 0.0]),
        two_classes("only negatives", [0, 0, 0], [0.1, 0.7, 0.7]),
        two_classes("only positives", [1, 1, 1], [0.1, 0.7, 0.7]),
        two_classes("one row", [1], [0.4]),
    ],
    "manyClasses": [
        many_classes("two columns", random.integers(2, size=12), random.dirichlet([1, 1], 12)),
        many_classes("four columns", random.integers(4, size=12), random.dirichlet([1] * 4, 12)),
        many_classes("a single class", [2, 2, 2], random.dirichlet([1] * 3, 3)),
    ],
}
text = json.dumps(cases, default=lambda array: array.tolist(), separators=(",", ":"))
text = text.replace("NaN", '"NaN"').replace("Infinity", '"Infinity"')
(Path(__file__).parent.parent / "fixtures" / "metrics.json").write_text(text + "\n")
