"""Writes fixtures/onnx: files from skl2onnx, with what onnxruntime (or, where it cannot run one, scikit-learn) answers."""

import json
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
from skl2onnx import to_onnx
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline as after
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, Normalizer, RobustScaler, StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM
from sklearn.tree import DecisionTreeClassifier

warnings.simplefilter("ignore")
FOLDER = Path(__file__).parent.parent / "fixtures" / "onnx"
random = np.random.default_rng(1)
rows = (random.normal(size=(80, 3)) * [1, 2, 0.5] + [0, 1, -1]).round(2).astype(np.float32)
X, probes = rows[:40], rows[40:]
target = X[:, 0] + np.sin(X[:, 1]) + 0.6 * random.normal(size=len(X))
two = np.where(target > 0, 7, -3)
four = target.argsort().argsort() // 10
words = np.array(["zebra", "Ant", "émeu", "bee"])[four]
# Classes that have nothing to do with the rows give many ties of votes.
noise = np.arange(len(X)) % 5
chances = {"probability": True, "random_state": 0}
ovo = {"decision_function_shape": "ovo"}
DOUBLE = {"dtype": np.float64}

READABLE = {
    "svc-rbf": (SVC(), two, {}),
    "svc-booleans": (SVC(kernel="linear"), two > 0, {"zipmap": False}),
    "svc-poly-strings": (SVC(kernel="poly", degree=2, coef0=1, **ovo), words, {"zipmap": False}),
    "svc-sigmoid": (SVC(kernel="sigmoid", gamma=0.05, coef0=-0.3, **ovo), four, {"zipmap": False}),
    "svc-linear-ties": (SVC(kernel="linear", **ovo), noise, {"zipmap": False}),
    "svc-ovr-shape": (SVC(), four, {}),
    "svc-two-probabilities": (SVC(**chances), two, {}),
    "svc-probabilities": (after(StandardScaler(), SVC(**chances)), words, {"zipmap": False}),
    "svc-tied-probabilities": (SVC(**chances), noise, {"zipmap": "columns"}),
    "svc-double": (after(StandardScaler(), SVC(**ovo)), four, {"zipmap": False, **DOUBLE}),
    "nu-svc": (after(MinMaxScaler((-1, 1)), NuSVC(nu=0.4)), four, {}),
    "svr": (after(RobustScaler(), SVR(C=3)), target, {}),
    "svr-poly": (SVR(kernel="poly", coef0=0.5), target, {}),
    "svr-double": (after(MinMaxScaler(), SVR(kernel="linear")), target, DOUBLE),
    "nu-svr": (after(Normalizer(), NuSVR()), target, {}),
    "one-class": (after(StandardScaler(), OneClassSVM(nu=0.3)), None, {}),
    # Without this option, skl2onnx 1.20 fails on a LinearSVC in a pipeline.
    "linear-svc": (after(MaxAbsScaler(), LinearSVC(random_state=0)), two, {"raw_scores": True}),
    "linear-svc-strings": (LinearSVC(random_state=0), words, {}),
    "linear-svc-no-intercept": (LinearSVC(fit_intercept=False, random_state=0), four, {}),
    "linear-svr": (after(StandardScaler(with_mean=False), LinearSVR(random_state=0)), target, {}),
    "linear-svr-double": (after(StandardScaler(), Normalizer(), LinearSVR(random_state=0)), target, DOUBLE),
}
REFUSED = {
    "tree": (DecisionTreeClassifier(max_depth=1, random_state=0), two, {}),
    "pca": (after(PCA(2), SVC()), two, {}),
    "clipped": (after(MinMaxScaler(clip=True), SVC()), two, {}),
    "l1-norm": (after(Normalizer("l1"), SVC()), two, {}),
    "one-vs-rest": (OneVsRestClassifier(SVC()), four, {}),
    "logistic": (LogisticRegression(), two, {}),
    "two-targets": (LinearRegression(), np.c_[target, -target], {}),
}


def last(model):
    return model[-1] if hasattr(model, "steps") else model


def write(name, model, y, options):
    options = dict(options)
    dtype = options.pop("dtype", np.float32)
    model.fit(X, y)
    file = to_onnx(model, X[:1].astype(dtype), name=name, options={id(last(model)): options} if options else None)
    (FOLDER / f"{name}.onnx").write_bytes(file.SerializeToString())
    return file, dtype


def answers(name, model, y, options):
    file, dtype = write(name, model, y, options)
    estimator = last(model)
    if dtype is np.float64 and isinstance(estimator, SVR):
        return {"by": "scikit-learn", "predictions": model.predict(probes).round(7).tolist()}
    session = onnxruntime.InferenceSession(file.SerializeToString())
    first, *others = session.run(None, {"X": probes.astype(dtype)})
    found = {"by": "onnxruntime", "predictions": (first.astype(float).round(7) if first.dtype.kind == "f" else first).ravel().tolist()}
    if not others:
        return found
    scores = [list(row.values()) for row in others[0]] if isinstance(others[0], list) else np.column_stack(others)
    if getattr(estimator, "probability", False) is True:
        meaning = "probabilities"
    elif not isinstance(estimator, (SVC, NuSVC)):
        meaning, scores = "scores", scores[:, 1:] if scores.shape[1] == 2 else scores
    elif len(estimator.classes_) == 2:
        meaning, scores = "scores", np.array(scores)[:, :1]
    elif estimator.decision_function_shape == "ovo":
        meaning = "pairsForFirst"
    else:
        meaning, scores = "votes", np.round(scores)
    return {**found, meaning: np.array(scores, dtype=float).round(7).tolist()}


FOLDER.mkdir(exist_ok=True)
for name, case in REFUSED.items():
    write(f"refused-{name}", *case)
files = {name: answers(name, *case) for name, case in READABLE.items()}
(FOLDER / "answers.json").write_text(json.dumps({"probes": probes.astype(float).round(2).tolist(), "files": files}) + "\n")
