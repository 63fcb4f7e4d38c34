import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type Classifier, loadModel } from "@svm/core";
import { expect, test } from "vitest";
import { fitRows } from "../src/fitting/estimator.js";
import { fitScene } from "../src/fitting/fit-scene.js";
import type { Fitted, RowFacts } from "../src/fitting/messages.js";
import { warningsOf, withControls } from "../src/fitting/remedies.js";
import { runOf } from "../src/fitting/stepping.js";
import { readLink, writeLink } from "../src/scene/link.js";
import {
  chooseEstimator,
  choosePreset,
  FIRST_SCENE,
  PRESETS,
  type Preset,
  presetPoints,
  rowsOf,
  type Scene,
} from "../src/scene/scene.js";
import { ESTIMATORS, type EstimatorName, hasMultipliers, KERNELS } from "../src/scene/settings.js";
import { snippetOf } from "../src/scene/snippet.js";
import { LESSONS } from "../src/tour/lessons.js";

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
/** These fits leave an α within rounding of 0, and of C. */
const ROUNDED: Scene[] = [
  { ...FIRST_SCENE, estimator: "LinearSVC", preset: "separable" },
  { ...FIRST_SCENE, estimator: "LinearSVC", preset: "outlier", C: 1000 },
];

test.each<Scene>([...EACH_ESTIMATOR, ...THREE_CLASSES, { ...FIRST_SCENE, preset: "overlap", estimator: "NuSVC" }])(
  "the last step of $estimator on $preset is the fit",
  (scene) => {
    const last = fit({ ...scene, step: 1e7 });
    expect(last.rows).toEqual(fit(scene).rows);
    expect(last.timeline?.samples.at(-1)).toMatchObject({ primal: last.objectives.primal, gap: last.objectives.gap });
  },
);

test.each<Scene>([...EACH_ESTIMATOR, ...THREE_CLASSES, ...SQUARED_HINGE, ...ROUNDED].filter(hasMultipliers))(
  "each point of $estimator on $preset ($loss) meets the condition that its card states",
  (scene) => {
    const facts = fit(scene).rows.flatMap((row): RowFacts[] => row.machines ?? [row]);
    expect(new Set(facts.map(({ state }) => state)).size).toBeGreaterThan(1);
    for (const { alpha = NaN, slack, state } of facts) {
      expect(alpha < 1e-12).toBe(state === "inactive");
      if (scene.loss === "squaredHinge") expect(alpha).toBeCloseTo(2 * scene.C * slack, 4);
      else if (state !== "bounded") expect(slack).toBe(0);
    }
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
  expect(readLink(writeLink(place))).toEqual({ ...place, hasScene: true, invalid: [] });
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

test("a link that is cut anywhere says so", () => {
  const drawn = presetPoints(SMALL).slice(0, 3);
  for (const scene of [
    { ...SMALL, gamma: 100 },
    { ...SMALL, drawn },
  ]) {
    const link = writeLink({ view: "tour", lesson: 2, scene });
    for (let end = 2; end < link.length; end++) expect(readLink(link.slice(0, end)).invalid).not.toEqual([]);
  }
});

test("a link from before the checksum opens the scene that it was made from", () => {
  expect(readLink("#preset=overlap&size=20&estimator=NuSVC&gamma=3.2&points=15o1jk01xg1jk1")).toMatchObject({
    invalid: [],
    scene: {
      preset: "overlap",
      size: 20,
      nu: 0.2,
      C: 3,
      gamma: 3.2,
      drawn: [
        { x: -0.5, y: 0, label: 0 },
        { x: 0.5, y: 0, label: 1 },
      ],
    },
  });
});

const withPreset = (scene: Scene, preset: Preset): Scene => ({ ...scene, ...choosePreset(scene, preset) });
const withEstimator = (scene: Scene, name: EstimatorName): Scene => ({ ...scene, ...chooseEstimator(scene, name) });

test.each([null, presetPoints(SMALL)])("a trip through regression leaves the scene as it was: %#", (drawn) => {
  const scene: Scene = { ...SMALL, preset: "xor", drawn };
  expect((["SVR", "LinearSVR", "SVC"] as const).reduce(withEstimator, scene)).toEqual(scene);
});

test.each((Object.keys(PRESETS) as Preset[]).filter((preset) => preset !== "blank" && preset !== "curve"))(
  "SMO closes the gap of ν-SVC on %s at the default ν",
  (preset) => {
    const scene = withPreset(withEstimator({ ...FIRST_SCENE, solver: "smo" }, "NuSVC"), preset);
    const { objectives, warnings } = fit(scene);
    expect(warnings).toEqual([]);
    expect(objectives.gap).toBeLessThan(1e-4 * Math.abs(objectives.primal));
    expect(withPreset({ ...scene, nu: 0.7 }, "overlap").nu).toBe(0.7);
  },
);

test("a ν that leaves no margin, and SMO at its limit, each get a remedy", () => {
  const scene: Scene = { ...FIRST_SCENE, preset: "overlap", estimator: "NuSVC", solver: "smo" };
  const model = fitRows(scene, rowsOf(presetPoints(scene), scene), { maxIterations: 100_000 });
  expect(warningsOf(model, scene)).toEqual([
    expect.stringMatching(/iteration limit.*“Solver”: Automatic/),
    expect.stringMatching(/almost no margin.*“ν”/),
  ]);
});

test("the lesson on gradient descent ends on the QP's line", () => {
  const scene: Scene = { ...FIRST_SCENE, ...LESSONS[6].scene, step: 0 };
  const [descent, exact] = [scene, { ...scene, estimator: "SVC", kernel: "linear" } as const].map((some) => {
    const [across, up] = (loadModel(fit(some).json) as Classifier).weights;
    return (Math.atan2(up, across) * 180) / Math.PI;
  });
  expect(Math.abs(descent - exact)).toBeLessThan(0.25);
});
