"""Writes fixtures/onnx/pipelines: pipelines as people export them with skl2onnx, and what scikit-learn itself answers."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from skl2onnx import to_onnx
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline as after
from sklearn.pipeline import make_union
from sklearn.preprocessing import MinMaxScaler, Normalizer, OneHotEncoder, OrdinalEncoder, RobustScaler, StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, OneClassSVM

warnings.simplefilter("ignore")
FOLDER = Path(__file__).parent.parent / "fixtures" / "onnx" / "pipelines"
random = np.random.default_rng(2)
TRAINING, ALL = 36, 56


def choice(values, gaps=None):
    cells = random.choice(np.array(values, dtype=object), ALL)
    cells[: len(values)] = values
    if gaps is not None:
        cells[2::7] = gaps
    return pd.Series(cells, dtype=object)


table = pd.DataFrame(
    {
        "id": np.arange(ALL),
        "Unit Price ($)": (50 + 10 * random.normal(size=ALL)).round(1),
        "region": choice(["EU", "NA", "?", " Asia"]),
        "2nd-size": random.normal(size=ALL).round(2).astype(np.float32),
        "rooms": choice([1, 2, 3]).astype(np.int64),
        "weight": np.where(np.arange(ALL) % 6 == 1, np.nan, (70 + 9 * random.normal(size=ALL)).round(1)),
        "größe": choice(["klein", "groß"], gaps=""),
        "colour": choice(["red", "blue"], gaps=np.nan),
        "grade": choice([1, 2, 5], gaps=np.nan).astype(np.float32),
        "insulin": np.where(np.arange(ALL) % 5 == 0, 0, random.integers(20, 90, ALL)).astype(np.float32),
        "new": random.random(ALL) > 0.5,
        "shop": choice(["a", "a", "b", "b", "c", "d"]),
    }
)
table.loc[[40, 50], "shop"] = "unseen"
PRICE, SIZE = "Unit Price ($)", "2nd-size"
target = table[PRICE] / 10 - 7 + table["rooms"] + (table["region"] == "NA") + table[SIZE] / 2
target = (target + random.normal(size=ALL) / 2).to_numpy()[:TRAINING]
two = np.where(target > np.median(target), "yes", "no")
three = target.argsort().argsort() // 12 * 5 - 1
four = np.array(["zebra", "Ant", "émeu", "bee"])[target.argsort().argsort() // 9]


def columns(*parts, **options):
    return ColumnTransformer([(f"t{k}", step, chosen) for k, (step, chosen) in enumerate(parts)], **options)


def calibrated(estimator, **options):
    return CalibratedClassifierCV(estimator, **{"cv": 3, "ensemble": False, **options})


def usual():
    return columns(
        (after(SimpleImputer(strategy="median"), StandardScaler()), ["weight", PRICE, SIZE]),
        (after(SimpleImputer(missing_values="", strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore")), ["größe", "shop"]),
        (OneHotEncoder(drop="first"), ["region", "rooms"]),
    )


linear = lambda: LinearSVC(random_state=0)
ALL_COLUMNS = list(table)
NUMBERS = [PRICE, SIZE, "rooms"]
# A name, and then the pipeline, its target, its columns, and None for a DataFrame or the type of a matrix.
READABLE = {
    "usual": (after(usual(), SVC()), two, ALL_COLUMNS, None),
    "usual-linear": (after(usual(), linear()), four, ALL_COLUMNS, None),
    "usual-regression": (after(usual(), LinearSVR(random_state=0)), target, ALL_COLUMNS, None),
    "usual-one-class": (after(usual(), OneClassSVM(nu=0.3)), None, ALL_COLUMNS, None),
    "remainder": (
        after(columns((OneHotEncoder(), [1]), ("drop", [0]), (MinMaxScaler(), slice(3, 5)), remainder="passthrough"), SVC()),
        three,
        ["id", "region", SIZE, PRICE, "rooms", "new"],
        None,
    ),
    "nested": (
        after(
            columns(
                (after(columns((RobustScaler(), [1]), (after(StandardScaler(), SimpleImputer(strategy="constant", fill_value=-2)), [0])), MinMaxScaler()), ["weight", PRICE]),
                (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["colour", "shop"]),
                (after(SimpleImputer(strategy="most_frequent"), OneHotEncoder(sparse_output=False)), ["grade"]),
                (SimpleImputer(missing_values=0.0), ["insulin"]),
                transformer_weights={"t0": 3},
            ),
            StandardScaler(),
            Normalizer(),
            SVR(),
        ),
        target,
        ALL_COLUMNS,
        None,
    ),
    "codes": (
        after(
            columns(
                (OrdinalEncoder(), ["region", "rooms"]),
                (OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), ["shop"]),
                (after(SimpleImputer(missing_values="", strategy="constant", fill_value="none"), OneHotEncoder()), ["größe"]),
            ),
            SVC(kernel="poly", degree=2),
        ),
        two,
        ALL_COLUMNS,
        None,
    ),
    "infrequent": (after(columns((OneHotEncoder(max_categories=3), ["region", "rooms"])), SVR()), target, ALL_COLUMNS, None),
    "twice": (after(columns((StandardScaler(), NUMBERS), (OneHotEncoder(), ["rooms"]), ("passthrough", [SIZE])), SVC()), two, NUMBERS, None),
    "frame": (SVC(), two, NUMBERS, None),
    "frame-scaled": (after(SimpleImputer(), StandardScaler(), SVC()), two, ["weight", PRICE], None),
    "matrix-imputer": (after(SimpleImputer(), StandardScaler(), SVC()), two, ["weight", PRICE, "grade"], np.float32),
    "matrix-columns": (after(columns((OneHotEncoder(), [2]), (StandardScaler(), [3, 0])), SVR()), target, [PRICE, "id", "rooms", SIZE], np.float64),
    "matrix-union": (after(make_union(StandardScaler(), MinMaxScaler()), SVC()), two, [PRICE, SIZE], np.float32),
    "calibrated-two": (after(usual(), calibrated(SVC())), two, ALL_COLUMNS, None),
    "calibrated-four": (after(usual(), calibrated(SVC(C=3))), four, ALL_COLUMNS, None),
    "calibrated-matrix": (calibrated(after(StandardScaler(), SVC(kernel="linear"))), three, NUMBERS, np.float32),
    "calibrated-pipeline": (calibrated(after(StandardScaler(), SVC())), two, NUMBERS, np.float32),
    "calibrated-linear-two": (after(StandardScaler(), calibrated(linear())), two, NUMBERS, np.float32),
    "calibrated-linear-three": (after(StandardScaler(), calibrated(linear())), three, NUMBERS, np.float32),
    "calibrated-linear-double": (after(usual(), calibrated(linear())), four, ALL_COLUMNS, None),
}
REFUSED = {
    "ensemble": (calibrated(SVC(), cv=2, ensemble=True), two, NUMBERS, np.float32),
    "linear-ensemble": (calibrated(linear(), cv=2, ensemble=True), two, NUMBERS, np.float64),
    "isotonic": (calibrated(SVC(), method="isotonic"), two, NUMBERS, np.float32),
    "pairs": (calibrated(SVC(decision_function_shape="ovo")), three, NUMBERS, np.float32),
    "indicator": (after(SimpleImputer(add_indicator=True), SVC()), two, ["weight", PRICE], np.float32),
    "inner-normalizer": (after(columns((Normalizer(), [0, 1]), remainder="passthrough"), SVC()), two, NUMBERS, np.float32),
}


def write(name, model, y, names, dtype):
    X = table[names] if dtype is None else table[names].to_numpy(dtype)
    model.fit(X[:TRAINING], y)
    # Without an option, skl2onnx 1.20 fails on a LinearSVC in a pipeline.
    last = model[-1] if hasattr(model, "steps") else model
    options = {id(last): {"raw_scores": True}} if isinstance(last, LinearSVC) else None
    (FOLDER / f"{name}.onnx").write_bytes(to_onnx(model, X[:1], name=name, options=options).SerializeToString())
    return X[TRAINING:]


def answers(name, model, y, names, dtype):
    probes = write(name, model, y, names, dtype)
    predictions = model.predict(probes)
    found = {"predictions": (predictions.round(7) if predictions.dtype.kind == "f" else predictions).tolist()}
    if dtype is not None:
        found["columns"] = names
    if hasattr(model, "predict_proba"):
        found["probabilities"] = model.predict_proba(probes).round(7).tolist()
    elif y is None or y is two:
        found["decisions"] = model.decision_function(probes).round(7).tolist()
    return found


FOLDER.mkdir(exist_ok=True)
for name, case in REFUSED.items():
    write(f"refused-{name}", *case)
files = {name: answers(name, *case) for name, case in READABLE.items()}
probes = json.loads(table[TRAINING:].to_json(orient="records", double_precision=2))
(FOLDER / "answers.json").write_text(json.dumps({"probes": probes, "files": files}) + "\n")
