import { evaluateModel, Pipeline, planTraining, SVR, TableEncoder, trainModel, trainTestSplit } from "@svm/core";
import { describe, expect, test } from "vitest";

const rows = Array.from({ length: 100 }, (_, k) => ({
  a: Math.sin(k),
  b: 1000 * Math.cos(7 * k),
  farm: `farm ${k % 10}`,
  price: 5e5 + 1e5 * Math.sin(k),
}));
const prices = rows.map(({ price }) => price);
const X = rows.map(({ a, b }) => [a, b / 1000]);
const signs = X.map(([a]) => Math.sign(a - 0.1));

describe("trainModel", () => {
  test("scores a model that never saw the held-out rows, and returns one that saw them all", async () => {
    const { model, estimator, heldOut } = await trainModel({ rows }, { target: "Price", seed: 3 });
    // Two rows lie about 1.1 apart in each number, and 0.6 in the category.
    const laplacian = new SVR({ kernel: "laplacian", gamma: 0.357, C: 2, epsilon: 0.05 });
    const pipeline = new Pipeline([new TableEncoder({ target: "price", scale: "rank" }), laplacian]);
    const { XTrain, yTrain, XTest, yTest } = trainTestSplit(rows, prices, { testSize: 0.2, seed: 3 });
    expect(estimator).toBe("SVR");
    expect(heldOut.actual).toEqual(yTest);
    expect(heldOut.predicted).toEqual(pipeline.fit(XTrain, yTrain).predict(XTest));
    expect(model.predict(rows)).toEqual(pipeline.fit(rows, prices).predict(rows));
  });

  test("reports its stages in order, and keeps the index base through a search on a sample", async () => {
    const stages = new Set();
    const { model, search } = await trainModel(
      { X, y: signs, zeroBased: true },
      { options: { gamma: 1 }, search: { maxRows: 40 }, onProgress: ({ stage }) => stages.add(stage) },
    );
    expect([...stages]).toEqual(["search", "holdOut", "final"]);
    expect(search).toMatchObject({ rows: 40, isSample: true });
    expect(Object.keys(search.grid)).toEqual(["C"]);
    expect(model.zeroBased).toBe(true);
  });

  test("holds whole groups out, and does not learn from their column", async () => {
    const { model, heldOut } = await trainModel({ rows }, { target: "price", group: "farm" });
    const farms = new Set(heldOut.actual.map((price) => rows[prices.indexOf(price)].farm));
    expect(heldOut.actual).toHaveLength(10 * farms.size);
    expect(model.table[2]).toMatchObject({ name: "farm", type: "ignore" });
  });

  test("scores no row that lacks a target", async () => {
    const labelled = rows.map(({ a }, k) => ({ a, label: k % 2 ? "NA" : a > 0 ? "up" : "down" }));
    const { heldOut, target } = await trainModel({ rows: labelled });
    expect([target, heldOut.scores.rows, heldOut.scores.classes]).toEqual(["label", 10, ["down", "up"]]);
  });

  test.each([0, 41, 99])("an error names row %i of the whole data, or its line", async (row) => {
    await expect(trainModel({ X: X.with(row, [0, NaN]), y: signs })).rejects.toThrow(`X, row ${row},`);
    const table = { rows: rows.with(row, { ...rows[row], a: "heavy" }), lines: rows.map((_, k) => k + 2) };
    await expect(trainModel(table, { target: "price", types: { a: "number" } })).rejects.toMatchObject({
      line: row + 2,
      message: expect.stringMatching(`^line ${row + 2}, `),
    });
  });

  test.each([
    [{ rows }, {}, "INVALID_OPTION"],
    [{ rows }, { target: "cost" }, "INVALID_OPTION"],
    [{ rows }, { target: "price", estimator: "SVC" }, "INVALID_DATA"],
    [{ rows }, { estimator: "OneClassSVM", target: "price" }, "INVALID_DATA"],
    [{ rows }, { target: "price", search: { fold: 3 } }, "UNKNOWN_OPTION"],
    [{ X, y: signs }, { ignore: ["a"] }, "INVALID_OPTION"],
    [{ X, y: signs }, { holdOut: 1 }, "INVALID_OPTION"],
    [{ X, y: signs.slice(1) }, {}, "SHAPE_MISMATCH"],
    [rows, {}, "INVALID_DATA"],
  ])("refuses bad input: %#", async (data, options, code) => {
    await expect(trainModel(data, options)).rejects.toMatchObject({ code });
  });

  test("an aborted signal ends it", async () => {
    await expect(trainModel({ X, y: signs }, { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
  });
});

test("planTraining takes many whole numbers for quantities in a table, and for classes in labelled rows", () => {
  const y = rows.map((_, k) => k % 50);
  expect(planTraining({ rows: X.map(([a], k) => ({ a: a + y[k], y: y[k] })) }).estimator.name).toBe("SVR");
  expect(planTraining({ X, y }).classes).toHaveLength(50);
});

test("evaluateModel leaves out rows with no target, and counts an unknown label as wrong", async () => {
  const { model } = await trainModel({ X, y: signs }, { holdOut: 0 });
  const { scores, warnings } = evaluateModel(
    model,
    [
      [1, 0],
      [1, 0],
      [-1, 0],
    ],
    [1, null, 7],
  );
  expect(scores).toMatchObject({ rows: 2, correct: 1 });
  expect(warnings.map(({ code }) => code)).toEqual(["MISSING_TARGET", "UNSEEN_CLASS"]);
});

test("a target of one class is refused by its name, and with the right remedy if the other was read as missing", async () => {
  const refusal = (other) => {
    const rows = Array.from({ length: 30 }, (_, k) => ({ size: k, region: k % 3 ? "EU" : other }));
    return trainModel({ rows }, { target: "region" }).catch((error) => error);
  };
  for (const other of ["NA", null])
    expect(await refusal(other)).toMatchObject({
      code: "TOO_FEW_CLASSES",
      finding: expect.stringMatching(/^"region" has only one class, "EU", and no value in 10 rows/),
      remedies: [{ option: "notMissing" }],
    });
  expect(await refusal("EU")).toMatchObject({ remedies: [{ option: "OneClassSVM" }] });
});

test.each([0, 1, 7])("a search says so if a class has one row, here row %i", async (place) => {
  const X = Array.from({ length: 20 }, (_, k) => [k]);
  const y = X.map((_, k) => (k === place ? "rare" : "usual"));
  await expect(trainModel({ X, y }, { search: {}, holdOut: 0 })).rejects.toThrow(/^The class "rare" has only 1 row/);
});
