import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type Classifier, loadModel } from "@svm/core";
import { expect, test } from "vitest";
import { fitScene } from "../src/fitting/fit-scene.js";
import type { Fitted, RowFacts } from "../src/fitting/messages.js";
import { withControls } from "../src/fitting/remedies.js";
import { runOf } from "../src/fitting/stepping.js";
import { readLink, writeLink } from "../src/scene/link.js";
import { chooseEstimator, FIRST_SCENE, presetPoints, rowsOf, type Scene } from "../src/scene/scene.js";
import { ESTIMATORS, type EstimatorName, hasMultipliers, KERNELS } from "../src/scene/settings.js";
import { snippetOf } from "../src/scene/snippet.js";

const SMALL: Scene = { ...FIRST_SCENE, size: 30 };
const EACH_ESTIMATOR = (Object.keys(ESTIMATORS) as EstimatorName[]).map(
  (name): Scene => ({ ...SMALL, ...chooseEstimator(SMALL, name) }),
);

function fit(scene: Scene): Fitted {
  const result = fitScene({ scene, points: scene.drawn ?? presetPoints(scene) });
  if (result.kind === "failed") throw new Error(result.message);
  return result;
}

test.each<Scene>([
  ...EACH_ESTIMATOR,
  { ...SMALL, hard: true, drawn: presetPoints(SMALL).slice(3) },
  { ...SMALL, step: 1 },
])("the copied code for $estimator runs, and scores as the playground does", (scene) => {
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const printed = execFileSync(process.execPath, ["--input-type=module"], {
    cwd,
    input: snippetOf(scene, fit(scene).limit),
    encoding: "utf8",
  });
  expect(Number(/[\d.e-]+(?=\n)/.exec(printed)?.[0])).toBeCloseTo(fit(scene).trainScore, 2);
});

test.each<Scene>([
  ...EACH_ESTIMATOR,
  ...EACH_ESTIMATOR.slice(0, 5).map((scene): Scene => ({ ...scene, preset: "three-classes", probability: true })),
  ...Object.keys(KERNELS).map((kernel) => ({ ...SMALL, kernel }) as Scene),
  { ...SMALL, solver: "active-set" },
  { ...SMALL, hard: true },
])("$estimator on $preset ($kernel, $solver, hard $hard) draws and steps", (scene) => {
  expect(fit(scene).picture.boundary.length).toBeGreaterThan(0);
  expect(fit({ ...scene, size: 27 }).rows).toHaveLength(27);
  expect(fit({ ...scene, step: 2 }).timeline?.samples[0].step).toBe(1);
});

const THREE_CLASSES = EACH_ESTIMATOR.slice(0, 5).map(
  (scene): Scene => ({ ...scene, preset: "three-classes", noise: 0.4, nu: 0.5 }),
);
const SQUARED_HINGE = [SMALL, THREE_CLASSES[0]].map(
  (scene): Scene => ({ ...scene, estimator: "LinearSVC", loss: "squaredHinge" }),
);

test.each<Scene>([...EACH_ESTIMATOR, ...THREE_CLASSES, { ...FIRST_SCENE, preset: "overlap", estimator: "NuSVC" }])(
  "the last step of $estimator on $preset is the fit",
  (scene) => {
    const last = fit({ ...scene, step: 1e7 });
    expect(last.rows).toEqual(fit(scene).rows);
    // The chart of a ν model is of another problem than its report, and has a test of its own.
    if (scene.estimator.startsWith("Nu")) return;
    expect(last.timeline?.samples.at(-1)?.primal).toBe(last.report.primalObjective);
  },
);

test.each<Scene>([...EACH_ESTIMATOR, ...THREE_CLASSES, ...SQUARED_HINGE].filter(hasMultipliers))(
  "each point of $estimator on $preset ($loss) meets the condition that its card states",
  (scene) => {
    const facts = fit(scene).rows.flatMap((row): RowFacts[] => row.machines ?? [row]);
    expect(new Set(facts.map(({ state }) => state)).size).toBeGreaterThan(1);
    for (const { alpha = NaN, slack, state } of facts) {
      expect(alpha === 0).toBe(state === "inactive");
      if (scene.loss === "hinge" && state !== "bounded") expect(slack).toBeCloseTo(0, 1);
    }
    if (scene.loss === "hinge") return;
    // Each row adds at least C(ξ − α/2C)² to the duality gap.
    const excess = facts.reduce(
      (sum, { alpha = NaN, slack }) => sum + scene.C * (slack - alpha / (2 * scene.C)) ** 2,
      0,
    );
    expect(excess).toBeLessThanOrEqual((fit(scene).report.dualityGap ?? NaN) + 1e-9);
  },
);

test.each<Scene>([
  { ...FIRST_SCENE, preset: "overlap", estimator: "NuSVC" },
  { ...FIRST_SCENE, preset: "three-classes", estimator: "NuSVC" },
  { ...FIRST_SCENE, preset: "curve", estimator: "NuSVR" },
])("the charted dual of $estimator on $preset rises, and stays below the primal", (scene) => {
  const { samples } = runOf(scene, rowsOf(presetPoints(scene), scene)).timeline;
  const { primal: end } = samples.at(-1);
  const slack = 1e-3 * Math.abs(end);
  for (const [k, { primal, dual }] of samples.entries()) {
    expect(dual).toBeGreaterThanOrEqual((samples[k - 1]?.dual ?? -Infinity) - slack);
    expect(primal).toBeGreaterThanOrEqual(end - slack);
  }
  expect(samples.at(-1).dual).toBeGreaterThan(end - 10 * slack);
});

test("one against the rest draws the slack of each point's own machine", () => {
  const scene = THREE_CLASSES[2];
  const { picture, json } = fit(scene);
  const { machines } = loadModel(json) as Classifier;
  const expected = presetPoints(scene).flatMap(({ x, y, label }) => {
    const slack = 1 - machines[label].decisionFunction([[x, y]])[0];
    return slack > 5e-3 ? [expect.closeTo(slack * machines[label].margin, 2)] : [];
  });
  expect(expected.length).toBeGreaterThan(0);
  expect(picture.slacks.map(([[a, b], [c, d]]) => Math.hypot(a - c, b - d))).toEqual(expected);
});

test("an indefinite polynomial kernel has a model, but no margin width", () => {
  expect(fit({ ...SMALL, kernel: "poly", coef0: -1 })).toMatchObject({ kind: "fitted", width: undefined });
});

test("a remedy names a control that is on show, and no other", () => {
  const remedies = [
    { advice: "Lower it", option: "C" },
    { advice: "Narrow it", option: "gamma" },
    { advice: "Wait", option: "timeLimit" },
  ];
  const failure = { message: "", finding: "Failed.", remedies };
  expect(withControls(failure, SMALL)).toBe("Failed. Lower it (“C”). Narrow it (“γ”).");
  expect(withControls(failure, { ...SMALL, hard: true, kernel: "linear" })).toBe(
    "Failed. Lower it (turn off “Hard margin”).",
  );
});

test("a slack segment is ξ margins long", () => {
  const { picture, rows, width = 0 } = fit({ ...SMALL, kernel: "linear" });
  const lengths = picture.slacks.map(([[a, b], [c, d]]) => Math.hypot(a - c, b - d));
  const slacks = rows.filter(({ slack }) => slack > 5e-3);
  expect(slacks.length).toBeGreaterThan(0);
  expect(lengths).toEqual(slacks.map(({ slack }) => expect.closeTo((slack * width) / 2, 2)));
});

test("a link keeps the whole scene, and a damaged one falls back", () => {
  const place = {
    view: "tour",
    lesson: 2,
    scene: { ...SMALL, hard: true, step: 4, drawn: presetPoints(SMALL) },
  } as const;
  expect(readLink(writeLink(place))).toEqual({ ...place, invalid: [] });
  expect(readLink("#size=1e9&kernel=toString&C=-1&points=abc&view=x&gam")).toMatchObject({
    scene: FIRST_SCENE,
    invalid: ["size", "kernel", "C", "points", "view", "gam"],
  });
});

test.each<Partial<Scene>>([
  {},
  { estimator: "NuSVC" },
  { hard: true },
  { estimator: "NuSVC", preset: "three-classes" },
])("a step of SMO rings only the pair that it moved in each machine: %j", (changes) => {
  const counts = [2, 3, 4, 5].map((step) => fit({ ...SMALL, solver: "smo", ...changes, step }).moved?.length ?? 0);
  expect(Math.min(...counts)).toBeGreaterThanOrEqual(2);
  expect(Math.max(...counts)).toBeLessThanOrEqual(changes.preset ? 6 : 2);
});
