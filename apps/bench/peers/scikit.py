"""Runs one trial with scikit-learn or oneDAL. src/trial.ts describes the request and the reply."""

import json
import resource
import statistics
import sys
import time

import numpy as np
from scipy.sparse import csr_matrix

trial = json.loads(sys.argv[1])


def read(part):
    def array(name, dtype):
        return np.fromfile(f"{trial['folder']}/{part}.{name}", dtype)

    y = array("y", np.float64)
    layout, dtype = trial["form"].split()
    X = csr_matrix((array("values", np.float64).astype(dtype), array("indices", np.int32), array("indptr", np.int32)), (len(y), trial["cols"]))
    return X.toarray() if layout == "dense" else X, y


def timed(work):
    started = time.perf_counter()
    result = work()
    return result, time.perf_counter() - started


def fit_and_predict():
    if trial["program"] == "oneDAL":
        import sklearnex.svm as library
    else:
        import sklearn.svm as library
    (X, y), (X_test, y_test) = read("train"), read("test")

    def fit():
        return getattr(library, trial["estimator"])(**trial["options"]).fit(X, y)

    print("ready", flush=True)
    if trial["task"] == "search":
        from sklearn.model_selection import GridSearchCV, StratifiedKFold

        search = GridSearchCV(library.SVC(), trial["grid"], cv=StratifiedKFold(5, shuffle=True, random_state=0), n_jobs=-1)
        return {"fit": timed(lambda: search.fit(X, y))[1], "quality": search.best_score_}
    if trial["task"] == "warm":
        return {"fit": statistics.median([timed(fit)[1] for _ in range(2 * trial["repeats"])][trial["repeats"] :])}
    model, fit_seconds = timed(fit)
    predicted, predict_seconds = timed(lambda: model.predict(X_test))
    quality = np.mean((predicted - y_test) ** 2 if trial["estimator"] == "SVR" else predicted == y_test)
    reply = {"fit": fit_seconds, "predict": predict_seconds, "quality": float(quality)}
    if trial["estimator"] == "LinearSVC":
        reply["again"] = statistics.median(timed(lambda: model.predict(X_test))[1] for _ in range(5))
    return reply


def multiply():
    vectors, rows = read("train")[0][: trial["options"]["vectors"]], read("test")[0]
    # The first product pays for fresh memory, and for starting the threads.
    out = rows @ vectors.T
    return {"predict": timed(lambda: np.matmul(rows, vectors.T, out=out))[1]}


def read_text():
    from sklearn.datasets import load_svmlight_file

    return {"read": timed(lambda: load_svmlight_file(f"{trial['folder']}/train.txt"))[1]}


def fit_text():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    with open(f"{trial['folder']}/texts.json", encoding="utf-8") as file:
        train, test = ([list(column) for column in zip(*rows)] for rows in json.load(file).values())
    words = TfidfVectorizer(sublinear_tf=True)
    chars = TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(2, 5))
    pipeline = make_pipeline({"words": words, "chars": chars, "both": make_union(words, chars)}[trial["form"]], LinearSVC())
    model, seconds = timed(lambda: pipeline.fit(*train))
    return {"fit": seconds, "quality": model.score(*test)}


reply = {"read": read_text, "text": fit_text, "product": multiply}.get(trial["task"], fit_and_predict)()
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
# On Linux, that figure starts from the parent's.
if sys.platform == "linux":
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(json.dumps({**reply, "peakMb": peak / (2**20 if sys.platform == "darwin" else 2**10)}))
