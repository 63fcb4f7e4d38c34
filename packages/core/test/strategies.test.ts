// The quicker routes that large data takes must end where the plain ones do.

import { Random } from "@svm/linalg";
import { nativeBackend } from "@svm/model/internal";
import { runSteps, wasmSmo, workspaces } from "@svm/qp/internal";
import { afterEach, describe, expect, test, vi } from "vitest";
import { BACKEND_NAMES } from "../../../test-support/backends.js";
import { expectClose } from "../../../test-support/checks.js";
import { randomClasses } from "../../../test-support/samples.js";
import { fitPath } from "../src/estimators/path.js";
import { certify, NuSVC, NuSVR, OneClassSVM, SVC, SVR } from "../src/index.js";
import { fitRuntime } from "../src/runtime/runtime.js";
import * as planning from "../src/training/plan.js";

function fitsOf(estimators, staged) {
  const fits = [];
  // What `use` returns is run as steps, of which there are none here.
  const keep = (made) => [fits.push(...made.map(({ fitted }) => fitted))].slice(1);
  runSteps(fitPath(estimators, staged, ({ options }) => fitRuntime(options), keep));
  return fits;
}

const random = new Random(1);
const distinct = Array.from({ length: 300 }, () => Array.from({ length: 12 }, () => +(random.uniform() < 0.3)));
const picks = Array.from({ length: 1500 }, (_, k) => (k % 3 === 0 ? 0 : random.integer(300)));
const X = picks.map((pick) => distinct[pick]);
const y = X.map((row) => (row[0] + row[1] + row[2] + random.integer(2)) % 3);
const sampleWeight = X.map(() => [0, 0.3, 1, 2][random.integer(4)]);

test.each([SVC, NuSVC, SVR, NuSVR, OneClassSVM].map((Type) => [Type.name, Type]))(
  "%s merges repeated rows without changing the optimum",
  (name, Type) => {
    const options = { gamma: 0.2, tol: 1e-6, ...(name === "NuSVC" && { nu: 0.7 }) };
    const model = new Type(options).fit(X, y, { sampleWeight });
    const { kktViolation, infeasibility, dualObjective } = certify(model, X, y);
    expect([model.report.converged, kktViolation <= 1e-6, infeasibility < 1e-9]).toEqual([true, true, true]);
    // No rows are merged under a combined kernel.
    const unmerged = new Type({ ...options, kernel: { type: "sum", kernels: ["rbf"] } }).fit(X, y, { sampleWeight });
    expectClose(dualObjective, unmerged.report.dualObjective, 1e-6);
  },
);

const shapeOf = (changes) => ({
  ...{ classSizes: [3000, 3000], formulation: "c-svc", kernel: "built-in", valueCost: { f32: 1, f64: 2 } },
  ...{ precision: "auto", solver: "auto", memoryMb: 200, isIndefinite: false, hasWarmStart: false },
  ...{ stepCost: 0.25, fits: 1, ...changes },
});

test.each([
  ["cheap values", {}, ["auto", false, "fused"]],
  ["dear values", { valueCost: { f32: 30, f64: 60 } }, ["auto", false, "cached"]],
  ["dear values with little memory", { valueCost: { f32: 30, f64: 60 }, memoryMb: 1 }, ["auto", false, "fused"]],
  ["the linear kernel", { kernel: "linear", valueCost: { f32: 30, f64: 60 } }, ["f64", false, "fused"]],
  ["a function", { kernel: "other" }, ["f64", false, "cached"]],
  ["few rows", { classSizes: [100, 100] }, ["f64", false, "fused"]],
  ["many small classes", { classSizes: Array(50).fill(40) }, ["auto", true, "fused"]],
  ["many large classes", { classSizes: Array(50).fill(4000) }, ["auto", false, "fused"]],
  [
    "small classes and a hard margin",
    { classSizes: Array(50).fill(40), formulation: "hard-margin" },
    ["f64", false, "fused"],
  ],
])("the plan for %s", (_, changes, expected) => {
  const plan = planning.planFit(shapeOf(changes));
  expect([plan.precision, plan.sharesPairs, plan.smo(6000, "f32").strategy]).toEqual(expected);
});

test.each([
  ["one fit of cheap values", {}, 2000, "fused"],
  ["a path of C", { fits: 3 }, 2000, "cached"],
  ["one fit of longer rows", { valueCost: { f32: 2, f64: 4 } }, 2000, "cached"],
  ["a path whose matrix does not fit", { fits: 3, memoryMb: 10 }, 2000, "fused"],
  ["a path on many rows", { fits: 3 }, 6000, "fused"],
  ["a path on one working set", { fits: 3 }, 400, "fused"],
  ["a path of the linear kernel", { fits: 3, kernel: "linear" }, 2000, "fused"],
])("whether the whole matrix is kept, for %s", (_, changes, rows, strategy) => {
  expect(planning.planFit(shapeOf(changes)).smo(rows, "f32").strategy).toBe(strategy);
});

const FORCED = {
  fused: { sharesPairs: false, smo: () => ({ strategy: "fused", workingSetSize: 64 }) },
  cached: { sharesPairs: false, smo: () => ({ strategy: "cached", cacheRows: 150, rowBatch: 8, valueCost: 1 }) },
  "shared pairs": { sharesPairs: true, pairThreads: 2 },
};

describe.each(BACKEND_NAMES.filter((name) => name !== "plain"))("on %s", (backend) => {
  afterEach(() => vi.restoreAllMocks());

  /** Fits with the plan changed, and tells from the back end's calls which strategies ran. */
  function fitWith(changes, fit) {
    const ran = new Set();
    const smo = backend === "wasm" ? wasmSmo : nativeBackend().smo(workspaces);
    if (backend === "native") vi.spyOn(nativeBackend(), "smo").mockReturnValue(smo);
    const { open, openBatch } = smo;
    vi.spyOn(smo, "open").mockImplementation((shape, heap) => {
      ran.add(shape.matrixLength < shape.capacity ** 2 ? "cached" : "fused");
      return open(shape, heap);
    });
    vi.spyOn(smo, "openBatch").mockImplementation((...given) => ran.add("shared pairs") && openBatch(...given));
    const own = planning.planFit;
    vi.spyOn(planning, "planFit").mockImplementation((shape) => ({ ...own(shape), ...changes }));
    const model = fit();
    vi.restoreAllMocks();
    return { model, ran: [...ran] };
  }

  test.each(
    Object.keys(FORCED).flatMap((name) => [
      [name, 1],
      [name, 0.1],
    ]),
  )("%s reach a certified optimum at a density of %f, the same on any threads", (name, density) => {
    const data = randomClasses(new Random(2), 1500, 60, 3, density);
    const [one, three] = [1, 3].map((threads) =>
      fitWith(FORCED[name], () => new SVC({ C: 3, threads, backend }).fit(data.X, data.y)),
    );
    expect([one.ran[0], one.model.report.backend]).toEqual([name, backend]);
    expect(three.model.machines.map(({ dualCoef }) => dualCoef)).toEqual(
      one.model.machines.map(({ dualCoef }) => dualCoef),
    );
    const { kktViolation, dualObjective, primalObjective } = certify(one.model, data.X, data.y);
    expect(kktViolation).toBeLessThanOrEqual(1e-3);
    expectClose(
      [one.model.report.dualObjective, one.model.report.primalObjective],
      [dualObjective, primalObjective],
      1e-5,
    );
  });

  test.each([SVR, NuSVR])("a regression's two variables share a cached row", (Type) => {
    const data = randomClasses(new Random(5), 500, 4, 5);
    const { model, ran } = fitWith(FORCED.cached, () => new Type({ C: 3, backend }).fit(data.X, data.y));
    expect([ran, certify(model, data.X, data.y).kktViolation <= 1e-3]).toEqual([["cached"], true]);
  });

  test.each([
    ["weights", { C: 3, classWeight: "balanced" }],
    ["probabilities", { probability: true }],
    ["pairs that take many steps", { C: 1e5, gamma: 0.05 }],
    ["a kernel that is nearly flat", { gamma: 1e-7 }],
    ["the linear kernel", { kernel: "linear" }],
  ])("shared pairs with %s give the general solver's model", (_, options) => {
    const data = randomClasses(new Random(6), 1100, 3, 5);
    const fit = () =>
      new SVC({ ...options, tol: 1e-5, backend }).fit(data.X, data.y, {
        sampleWeight: data.y.map((_, row) => row % 3),
      });
    const [shared, apart] = [true, false].map((sharesPairs) => fitWith({ sharesPairs }, fit));
    expect([shared.ran[0], apart.ran, shared.model.report.converged]).toEqual(["shared pairs", ["fused"], true]);
    expect(certify(shared.model, data.X, data.y).kktViolation).toBeLessThanOrEqual(1e-5);
    expectClose(shared.model.report.dualObjective, apart.model.report.dualObjective, 1e-6);
    if (options.probability) expectClose(shared.model.predictProba(data.X), apart.model.predictProba(data.X), 1e-3);
  });

  test.each([
    [SVC, 2],
    [SVC, 6],
    [SVR, 6],
    [NuSVR, 6],
  ])("each fit of a path of C is an optimum (%#)", (Type, classes) => {
    const data = randomClasses(new Random(7), 1100, 3, classes);
    const estimators = [0.01, 0.3, 0.4, 10, 300].map((C) => new Type({ C, backend }));
    for (const model of fitsOf(estimators, { rows: data.X, y: data.y })) {
      const { kktViolation, infeasibility } = certify(model, data.X, data.y);
      expect([model.report.converged, kktViolation <= 1e-3, infeasibility < 1e-8]).toEqual([true, true, true]);
    }
  });
});

test("Newton's steps reach pair steps' optimum in a fraction of the steps", () => {
  const data = randomClasses(new Random(3), 400, 2);
  const [auto, pairs] = ["auto", "smo"].map(
    (solver) => new SVC({ C: 1e4, gamma: 0.1, solver }).fit(data.X, data.y).report,
  );
  expectClose(auto.dualObjective, pairs.dualObjective, 1e-5);
  expect([auto.solver, auto.iterations < pairs.iterations / 10]).toEqual(["smo", true]);
});

test("many classes give a row the same decisions alone as in a batch", () => {
  const data = randomClasses(new Random(4), 1200, 3, 9);
  const model = new SVC().fit(data.X, data.y);
  const rows = data.X.slice(0, 40);
  expect(rows.map((row) => model.pairwiseDecisions([row])[0])).toEqual(model.pairwiseDecisions(rows));
  expectClose(
    model.pairwiseDecisions(rows).map((pairs) => pairs[5]),
    model.machines[5].decisionFunction(rows),
    1e-5,
  );
});

test("an error at one C leaves no half-filled cache for the next, and a hard margin is a path of its own", () => {
  const data = randomClasses(new Random(8), 60, 2);
  // The checks before training take about 2,400 calls.
  let calls = 0;
  const late = (a, b) => (++calls > 2600 ? NaN : a[0] * b[0] + a[1] * b[1]);
  const codesOf = (estimators) => Array.from(fitsOf(estimators, { rows: data.X, y: data.y }), (fit) => fit.error?.code);
  expect(codesOf([1, 2, 3].map((C) => new SVC({ C, kernel: late })))).toEqual(Array(3).fill("INVALID_KERNEL"));
  const noisy = { rows: X, y };
  const outcomes = [
    ...fitsOf(
      [1, 2, Infinity].map((C) => new SVC({ C })),
      noisy,
    ),
  ];
  expect(outcomes.map((fit) => fit.error?.code)).toEqual([undefined, undefined, "NOT_SEPARABLE"]);
});
