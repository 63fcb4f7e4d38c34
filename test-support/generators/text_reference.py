"""Writes test-support/fixtures/text.json: scikit-learn's TF-IDF matrices for a few made-up documents."""

import json
import pathlib

from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer

TRAIN = [
    "Win a FREE prize!! Call 0800-123 now, now, now",
    "Are we still on for lunch?\tI'm free at 12:30",
    "the café's crème brûlée was FREE 😀 the ÉCLAIR wasn't",
    "",
    "Привет, мир! Οδυσσεύς and snake_case, x² 𝒜𝒷",
    "call me now for the prize, the prize",
]
TEST = ["free lunch at the café now", "nothing known", "a", "мир 😀😀"]
STOP = ["the", "now", "at"]
WORDS = {"analyzer": "words"}
CHARS = {"analyzer": "char_wb", "ngram_range": (2, 5)}
HASHED = {"n_features": 64, "alternate_sign": False}
CASES = [
    (WORDS, TfidfVectorizer(sublinear_tf=True)),
    ({**WORDS, "wordNgrams": [1, 3], "stopWords": STOP}, TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 3), stop_words=STOP)),
    ({**WORDS, "wordNgrams": [2, 2], "sublinear": False}, TfidfVectorizer(ngram_range=(2, 2))),
    ({**WORDS, "minCount": 2, "lowercase": False, "sublinear": False}, TfidfVectorizer(min_df=2, lowercase=False)),
    ({**WORDS, "maxFeatures": 4, "idf": False}, TfidfVectorizer(sublinear_tf=True, max_features=4, use_idf=False)),
    ({"analyzer": "chars"}, TfidfVectorizer(sublinear_tf=True, **CHARS)),
    ({"analyzer": "chars", "charNgrams": [4, 4]}, TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(4, 4))),
    ({**WORDS, "hashing": 64, "sublinear": False}, HashingVectorizer(**HASHED)),
    ({"analyzer": "chars", "hashing": 64, "sublinear": False}, HashingVectorizer(**HASHED, **CHARS)),
]


def case(options, vectorizer):
    matrix = vectorizer.fit(TRAIN).transform(TRAIN + TEST).sorted_indices()
    names = None if "hashing" in options else list(vectorizer.get_feature_names_out())
    arrays = {"indptr": matrix.indptr, "indices": matrix.indices, "values": matrix.data.round(12)}
    return {"options": options, "names": names, **{name: array.tolist() for name, array in arrays.items()}}


path = pathlib.Path(__file__).parent.parent / "fixtures" / "text.json"
path.write_text(json.dumps({"train": TRAIN, "test": TEST, "cases": [case(*pair) for pair in CASES]}, ensure_ascii=False) + "\n")
