// Whole fits, searches and predictions on the software GPU, against the CPU's and against their certificates.
import { CsrMatrix, Random, toMatrix } from "@svm/linalg";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { lacksGpu } from "../../../test-support/gpu.js";
import { csrParts, KERNELS, randomClasses } from "../../../test-support/samples.js";
import {
  certify,
  crossValidate,
  gridSearch,
  LinearSVC,
  loadModel,
  MultiLabel,
  NuSVC,
  NuSVR,
  OneClassSVM,
  Pipeline,
  StandardScaler,
  SVC,
  SVR,
  TableEncoder,
  trainModel,
  withDecisions,
} from "../../core/dist/index.js";
import { openSmallGpu, usageOf } from "./open.js";

const { X, y } = randomClasses(new Random(1), 300, 4);
const targets = X.map(([a, b, c]) => Math.sin(a) + b * c);
const many = randomClasses(new Random(2), 240, 4, 4);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const outputsOf = (model) => (model.kind === "regressor" ? model.predict(X) : model.decisionFunction(X));

describe.skipIf(lacksGpu)("on a GPU", () => {
  let gpu;
  beforeAll(async () => {
    gpu = await openSmallGpu();
  });
  afterEach(() => expect(gpu.internal.statistics.bytesHeld).toBe(0));
  afterAll(() => gpu.close());

  test.each(
    [
      ...KERNELS.filter(({ type }) => type !== "sigmoid").map((kernel) => [kernel.type, new SVC({ kernel }), y]),
      ["rbf", new NuSVC({ nu: 0.4 }), y],
      ["rbf", new SVR(), targets],
      ["rbf", new NuSVR(), targets],
      ["rbf", new OneClassSVM({ nu: 0.2 }), y],
      ["WebAssembly's loops", new SVC({ backend: "wasm" }), y],
      ["the plain loops", new SVC({ backend: "plain" }), y],
    ].map(([what, estimator, labels]) => ({ what, estimator, labels })),
  )("$estimator.name with $what is certified, and is the CPU's model", async ({ estimator, labels }) => {
    const { result: model, rounds, roundTrips } = await usageOf(gpu, () => estimator.fitAsync(X, labels, { gpu }));
    const expected = estimator.fit(X, labels);
    expect(model.report).toMatchObject({ backend: "gpu", converged: true, warnings: [] });
    expect(certify(model, X, labels).kktViolation).toBeLessThanOrEqual(1e-3);
    // A ν machine's objective is that of its equivalent C or ε, which is itself found only to the tolerance.
    if (!estimator.name.startsWith("Nu")) expectClose(model.report.dualObjective, expected.report.dualObjective, 1e-5);
    // Each of the two may be a few tolerances from the optimum.
    expectClose(outputsOf(model), outputsOf(expected), 5e-3, 1);
    expect([rounds > 0, roundTrips < rounds + 20]).toEqual([true, true]);
  });

  test("an indefinite kernel reaches a KKT point", async () => {
    const model = await new SVC({ kernel: KERNELS[2] }).fitAsync(X, y, { gpu });
    expect([model.report.backend, codesOf(model.report)]).toEqual(["gpu", ["INDEFINITE_KERNEL"]]);
    expect(certify(model, X, y).kktViolation).toBeLessThanOrEqual(1e-3);
  });

  test("sparse rows, and fits that run at one time, give the same bits", async () => {
    const models = await Promise.all(
      [X, new CsrMatrix(...csrParts(X)), X].map((rows) => new SVC().fitAsync(rows, y, { gpu })),
    );
    for (const model of models) expect(model.dualCoef).toEqual(models[0].dualCoef);
  });

  test.each([SVC, NuSVC])("many classes get the CPU's probabilities: %o", async (Estimator) => {
    const estimator = new Pipeline([new StandardScaler(), new Estimator({ probability: true })]);
    const model = await estimator.fitAsync(many.X, many.y, { gpu });
    expect(model.report).toMatchObject({ backend: "gpu", converged: true, warnings: [] });
    expectClose(model.predictProba(X), estimator.fit(many.X, many.y).predictProba(X), 5e-3, 1);
  });

  test("sets of labels and intervals upload their rows once", async () => {
    const sets = X.map(([a, b]) => [...(a > 0 ? ["a"] : []), ...(b > 0 ? ["b"] : [])]);
    const labels = await usageOf(gpu, () => new MultiLabel(new SVC()).fitAsync(X, sets, { gpu }));
    expectClose(labels.result.classScores(X), new MultiLabel(new SVC()).fit(X, sets).classScores(X), 5e-3, 1);
    expect(await labels.result.predictAsync(X, { gpu })).toEqual(labels.result.predict(X));
    const estimator = new SVR({ intervals: true });
    const intervals = await usageOf(gpu, () => estimator.fitAsync(X, targets, { gpu }));
    const [found, expected] = [intervals.result, estimator.fit(X, targets)].map((model) =>
      model.predictInterval(X).map(({ upper }) => upper),
    );
    expectClose(found, expected, 1e-2);
    expect([labels.rowsWritten, intervals.rowsWritten]).toEqual([300, 300]);
  });

  test("a search uploads its rows once, and scores as the CPU does", async () => {
    const search = (options) =>
      gridSearch(new SVC(), { C: [0.1, 3], gamma: [0.05, 0.5] }, X, y, { folds: 3, metric: "rocAuc", ...options });
    const { result, rowsWritten } = await usageOf(gpu, () => search({ gpu }));
    const scoresOf = ({ results }) => results.map(({ scores }) => scores);
    expectClose(scoresOf(result), scoresOf(await search()), 2e-3);
    expect([rowsWritten, result.model.report.backend]).toEqual([300, "gpu"]);
  });

  test("a pipeline's steps are fitted to each fold, and never see its held-out rows", async () => {
    const rows = X.map(([a, b, c], k) => ({
      a,
      b: k === 7 ? 500 : b,
      c: k % 9 ? c : null,
      kind: k === 3 ? "rare" : "abc"[k % 3],
    }));
    const estimator = new Pipeline([new TableEncoder(), new SVR()]);
    const { result, rowsWritten } = await usageOf(gpu, () =>
      crossValidate(estimator, rows, targets, { folds: 3, gpu }),
    );
    expectClose(result.predictions, (await crossValidate(estimator, rows, targets, { folds: 3 })).predictions, 1e-2, 1);
    expect(rowsWritten).toBe(3 * 300);
  });

  test("a grid may mix points that suit the GPU with ones that do not", async () => {
    const search = (options) => gridSearch(new SVC(), { precision: ["f64", "auto"] }, X, y, { folds: 2, ...options });
    const [found, expected] = [await search({ gpu }), await search()].map(({ results }) =>
      results.map(({ score }) => score),
    );
    expectClose(found, expected, 1e-2);
    await expect(search({ gpu, executor: { run() {} } })).rejects.toMatchObject({ code: "INVALID_OPTION" });
  });

  test("trainModel fits and scores on it", async () => {
    const [found, expected] = [await trainModel({ X, y }, { gpu }), await trainModel({ X, y })];
    expect([found.model.report.backend, found.heldOut.predicted]).toEqual(["gpu", expected.heldOut.predicted]);
  });

  test.each([
    [new LinearSVC(), /linear estimator/],
    [new SVC({ precision: "f64" }), /ask for float64/],
    [new SVC({ C: Infinity, gamma: 5 }), /hard margin/],
    [new SVC({ kernel: { type: "sum", kernels: [KERNELS[0], KERNELS[3]] } }), /built-in kernels/],
  ])("a fit that a GPU cannot serve says why: %#", async (estimator, reason) => {
    const { result, roundTrips } = await usageOf(gpu, () => estimator.fitAsync(X, y, { gpu }));
    expect(result.report.warnings[0]).toMatchObject({ code: "GPU_NOT_USED", message: expect.stringMatching(reason) });
    expect([roundTrips, result.decisionFunction(X)]).toEqual([0, estimator.fit(X, y).decisionFunction(X)]);
  });

  test.each([
    [X, y],
    [many.X, many.y],
  ])("a problem that needs float64 finishes on the CPU, and says so: %#", async (rows, labels) => {
    const model = await new SVC({ tol: 1e-8 }).fitAsync(rows, labels, { gpu });
    expect([model.report.converged, model.report.backend === "gpu", codesOf(model.report)]).toEqual([
      true,
      false,
      ["FINISHED_ON_CPU"],
    ]);
    expect(certify(model, rows, labels).kktViolation).toBeLessThanOrEqual(1e-8);
  });

  test("limits on steps and time stop a fit, with a true report", async () => {
    const model = await new SVC({ maxIterations: 50 }).fitAsync(X, y, { gpu });
    expect(model.report).toMatchObject({ stopReason: "maxIterations", iterations: 50 });
    expectClose(certify(model, X, y).dualObjective, model.report.dualObjective, 1e-5);
    expect((await new SVC({ timeLimit: 1e-6 }).fitAsync(X, y, { gpu })).report.stopReason).toBe("timeLimit");
  });

  test.each([
    ["two classes", () => new SVC({ kernel: KERNELS[1] }).fit(X, y), (model, rows) => model.decisionFunction(rows)],
    [
      "many classes",
      () => new Pipeline([new StandardScaler(), new SVC({ probability: true })]).fit(many.X, many.y),
      (model, rows) => model.predictProba(rows),
    ],
    ["a regression", () => new SVR().fit(X, targets), (model, rows) => model.predict(rows)],
    ["one class", () => new OneClassSVM({ nu: 0.01, gamma: 2 }).fit(X), (model, rows) => model.decisionFunction(rows)],
  ])("a saved model of %s predicts on it, a row past float32's range too", async (_, fit, use) => {
    const model = loadModel(JSON.stringify(fit()));
    const rows = toMatrix([...many.X.map((row) => row.map((value) => 0.9 * value)), [1e30, 0, 0, 1]]);
    const { result, kernelValues } = await usageOf(gpu, () =>
      withDecisions(model, rows, { gpu }, (decided) => use(decided, rows)),
    );
    const expected = use(model, rows);
    expect(kernelValues).toBeGreaterThanOrEqual(rows.rows * model.supportIndices.length);
    expectClose(result.slice(0, -1), expected.slice(0, -1), 1e-5);
    expect(result.at(-1)).toEqual(expected.at(-1));
    expectClose(await model.predictAsync(rows, { gpu }), model.predict(rows), 1e-5);
    expect(await model.predictAsync([], { gpu })).toEqual([]);
  });

  test("the lent model answers for other rows, and by its machines, as the model does", async () => {
    const model = new SVC().fit(many.X, many.y);
    const ask = (own) => [own.predict(many.X), own.machines[2].decisionFunction(X)];
    expect(await withDecisions(model, X, { gpu }, ask)).toEqual(ask(model));
  });
});

test("without a GPU, predictAsync is predict, and a wrong gpu is refused", async () => {
  const model = new SVC().fit(X, y);
  expect(await model.predictAsync(X)).toEqual(model.predict(X));
  for (const call of [model.predictAsync(X, { gpu: true }), new SVC().fitAsync(X, y, { gpu: Promise.resolve() })])
    await expect(call).rejects.toMatchObject({ code: "INVALID_OPTION", message: expect.stringMatching(/openGpu/) });
});
