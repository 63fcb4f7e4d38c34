"""Writes test-support/fixtures/formats: one made-up table, as each format's own tools save it.

It needs NumPy, pandas, PyArrow, Polars, scikit-learn, and Weka's jar (Debian's weka).
"""

import json
import pathlib
import subprocess
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_matrix
from sklearn.datasets import dump_svmlight_file

OUT = pathlib.Path(__file__).parent.parent / "fixtures" / "formats"
OUT.mkdir(exist_ok=True)
random = np.random.default_rng(0)
ROWS = 30


def weka(name, *args):
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", "/usr/share/java/weka.jar", *map(str, args)]
    (OUT / name).write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)


lives = np.arange(ROWS) % 2 == 0
WORDS = [["wilted", "brown", "dry", "snails"], ["green", "tall", "firm", "buds"]]
plants = pd.DataFrame(
    {
        "height": np.round(4 + 2 * lives + random.normal(size=ROWS), 2),
        "leaves": random.integers(0, 4, ROWS),
        "soil": random.choice(["clay", "sand", "peat moss"], ROWS),
        "sown": pd.Timestamp("2024-03-01") + pd.to_timedelta(random.integers(0, 60, ROWS), unit="D"),
        "note": [f"looks {' and '.join(random.choice(WORDS[int(k)], 3))} on the café sill" for k in lives],
        "fate": np.where(lives, "lives", "dies"),
    }
)
plants.loc[3, "height"] = np.nan
plants.to_csv(OUT / "plants.csv", index=False)
plants.to_json(OUT / "plants.jsonl", orient="records", lines=True, date_format="iso")
plants.to_json(OUT / "plants.json", orient="records", indent=1, date_format="iso", force_ascii=False)
plants.to_parquet(OUT / "plants.parquet", row_group_size=20)
plants.astype({"soil": "category"}).set_axis(random.permutation(ROWS)).to_parquet(OUT / "indexed.parquet", compression="gzip")
pl.from_pandas(plants).with_columns(pl.col("sown").dt.date()).write_parquet(OUT / "polars.parquet")
plants.to_csv(OUT / "for-weka.csv", index=False, na_rep="?")
weka("plants.arff", "weka.core.converters.CSVLoader", OUT / "for-weka.csv")
weka("sparse.arff", "weka.filters.unsupervised.instance.NonSparseToSparse", "-i", OUT / "plants.arff")
(OUT / "for-weka.csv").unlink()

# Quarters and eighths, which every floating-point type holds exactly.
X = np.round(8 * (random.normal(size=(ROWS, 3)) + lives[:, None])) / 8
size = np.round(1000 + 300 * X[:, 0] + 20 * random.normal(size=ROWS))
np.save(OUT / "X.npy", X.astype("<f4"))
np.save(OUT / "X-half.npy", X.astype("<f2"))
np.save(OUT / "X-fortran.npy", np.asfortranarray(X.astype(">f8")))
np.save(OUT / "fate.npy", plants["fate"].to_numpy().astype(str))
np.save(OUT / "size.npy", size.astype("<i8"))
np.save(OUT / "pickled.npy", np.array(["a", 1], dtype=object))
pd.DataFrame(X, columns=list("abc")).assign(fate=plants["fate"], size=size).to_csv(OUT / "X.csv", index=False)
vectors = pd.DataFrame({"embedding": list(X), "fate": plants["fate"]})
vectors.to_csv(OUT / "vectors.csv", index=False)
vectors.to_parquet(OUT / "vectors.parquet")
with open(OUT / "vectors.jsonl", "w") as file:
    file.writelines(json.dumps({"embedding": x.tolist(), "fate": fate}) + "\n" for x, fate in zip(X, plants["fate"]))

signs = X > 0.5
np.save(OUT / "signs.npy", signs)
dump_svmlight_file(X, csr_matrix(signs), str(OUT / "signs.svm"), multilabel=True, zero_based=False)

# One text of 100 kB in each of 100,000 rows: 10 GB, in about a kilobyte.
text = pa.DictionaryArray.from_arrays(pa.array([0] * 100_000, pa.int32()), ["word " * 20_000])
pq.write_table(pa.table({"text": text, "label": [0, 1] * 50_000}), OUT / "repeated-text.parquet", compression="zstd", store_schema=False, write_statistics=False)
codes = [Decimal(2**53 + k % 2) for k in range(20)]
pq.write_table(pa.table({"code": pa.array(codes, pa.decimal128(38, 0)), "label": ["a", "b"] * 10}), OUT / "long-codes.parquet")
