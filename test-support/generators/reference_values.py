"""Computes the expected values in decisions.json and fits.json from the inputs that those files hold.

A stored value is replaced only if it differs. To add a case, write its inputs and set each wanted result to null.
"""

import json
from pathlib import Path

import numpy as np
from sklearn import svm

from exact_fit import exact_results

FIXTURES = Path(__file__).parent.parent / "fixtures"


def scikit_learn_results(data, fit):
    options = {"class_weight" if name == "classWeight" else name: value for name, value in fit["options"].items()}
    is_classifier = fit["estimator"].endswith("SVC")
    if is_classifier:
        options["decision_function_shape"] = "ovo"
    model = getattr(svm, fit["estimator"])(tol=1e-9, **options)
    model.fit(data["X"], data["targets"].get(fit["target"]), data["sampleWeight"] if fit["weighted"] else None)
    results = {"predict": model.predict(data["Xtest"]).round(7).tolist()}
    if hasattr(model, "decision_function"):
        results["decision"] = results["pairwiseLibsvmSign"] = model.decision_function(data["Xtest"]).round(7).tolist()
    return results


def agrees(stored, computed, tolerance):
    if stored is None or np.shape(stored) != np.shape(computed) or np.asarray(computed).dtype.kind not in "fi":
        return stored == computed
    return np.max(np.abs(np.subtract(stored, computed))) <= tolerance * np.max(np.abs(computed)) + 1e-50


def update(title, expected, results, tolerance):
    """Returns how many values were compared, and how many were replaced."""
    names = [name for name in results if name in expected]
    wrong = [name for name in names if not agrees(expected[name], results[name], tolerance)]
    for name in wrong:
        print(f"{title}: {name} was {expected[name]}, and is now {results[name]}")
        expected[name] = results[name]
    return len(names), len(wrong)


def save(name, counts, text):
    compared, replaced = np.sum(counts, axis=0)
    if replaced > 0:
        (FIXTURES / name).write_text(text)
    print(f"{name}: {compared} results computed, {replaced} replaced")


data = json.loads((FIXTURES / "decisions.json").read_text())
counts = [update(f"fit {k}", fit, scikit_learn_results(data, fit), 1e-6) for k, fit in enumerate(data["fits"])]
save("decisions.json", counts, json.dumps(data))

cases = json.loads((FIXTURES / "fits.json").read_text())
# The other cases expect an error or have no unique optimum, or are QPs that are small enough to solve on paper.
solvable = [
    case
    for case in cases
    if case["estimator"] != "QP" and {"intercept", "pairwiseLibsvmSign"} & case["expect"].keys()
]
counts = [update(case["id"], case["expect"], exact_results(case), 1e-9) for case in solvable]
save("fits.json", counts, "[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
