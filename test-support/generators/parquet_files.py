"""Writes test-support/fixtures/parquet: what Arrow and pandas declare, each beside pandas' own CSV of the values. It needs PyArrow."""

import pathlib
import shutil

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

FIXTURES = pathlib.Path(__file__).parent.parent / "fixtures"
OUT = FIXTURES / "parquet"
shutil.rmtree(OUT, ignore_errors=True)
OUT.mkdir()
random = np.random.default_rng(0)
ROWS = 24

days = pd.Series(pd.Timestamp("1968-11-03") + pd.to_timedelta(97 * np.arange(ROWS), unit="D"))
periods = {name: days.dt.to_period(name) for name in ["D", "W", "W-WED", "M", "Q", "Q-MAR", "Y", "Y-JUN", "h"]}
single = (random.normal(size=ROWS) * 10.0 ** random.integers(-20, 20, ROWS)).astype("float32")
values = pd.DataFrame({"single": single, **periods})
values.to_parquet(OUT / "values.parquet")
values.assign(**{name: cells.dt.start_time for name, cells in periods.items()}).to_csv(OUT / "values.csv", index=False, date_format="%Y-%m-%d")

# As Polars and Arrow write it, with nothing from pandas.
waits = [0, 90, -5, 400_000_000, None]
units = {unit: pa.array([None if wait is None else wait * 1000**k for wait in waits], pa.duration(unit)) for k, unit in enumerate(["s", "ms", "us", "ns"])}
nested = pa.array([{"wait": 1500, "share": 0.1}] * 5, pa.struct([("wait", pa.duration("ms")), ("share", pa.float32())]))
pq.write_table(pa.table({**units, "call": nested, "vector": pa.array([[0.1, -999.9]] * 5, pa.list_(pa.float32()))}), OUT / "arrow.parquet")

shops = pd.DataFrame(
    {
        "region": pd.Categorical(random.choice(["NA", "EU", None], ROWS)),
        "2024": random.normal(size=ROWS),
        "shop": pd.Categorical(random.choice([3, 14, 15], ROWS)),
        "wait": pd.to_timedelta(random.integers(0, 10**6, ROWS), unit="ms"),
    }
)
shops.set_axis(np.arange(ROWS) % 4).to_parquet(OUT / "shops.parquet")

plants = pd.read_csv(FIXTURES / "formats" / "plants.csv", parse_dates=["sown"])
plants.to_parquet(OUT / "plants", partition_cols=["soil", "leaves"], basename_template="part-{i}.parquet")
(OUT / "plants" / "_SUCCESS").touch()
