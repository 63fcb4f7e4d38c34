"""Fits untuned CatBoost on one table. src/runners/table-trial.ts describes the request and the reply."""

import json
import sys
import time

import catboost
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

trial = json.loads(sys.argv[1])
train, test = (pd.read_csv(trial[part], keep_default_na=False, na_values=[""]) for part in ("train", "test"))
known, actual = train.pop(trial["target"]), test.pop(trial["target"]).to_numpy()
words = [name for name in train if not pd.api.types.is_numeric_dtype(train[name])]
for rows in (train, test):
    rows[words] = rows[words].fillna("?").astype(str)

is_regression = trial["task"] == "regression"
estimator = catboost.CatBoostRegressor if is_regression else catboost.CatBoostClassifier
model = estimator(cat_features=words, thread_count=1, verbose=0, allow_writing_files=False)
started = time.process_time()
model.fit(train, known)
seconds = time.process_time() - started

if is_regression:
    error = np.sqrt(np.mean((model.predict(test) - actual) ** 2))
elif len(model.classes_) == 2:
    error = 1 - roc_auc_score(actual == model.classes_[1], model.predict_proba(test)[:, 1])
else:
    error = np.mean(model.predict(test).ravel() != actual)
print(json.dumps({"error": float(error), "seconds": seconds}))
