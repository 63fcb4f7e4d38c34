import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { fitScene } from "../src/fitting/fit-scene.js";
import type { Fitted } from "../src/fitting/messages.js";
import { readLink, writeLink } from "../src/scene/link.js";
import { chooseEstimator, FIRST_SCENE, presetPoints, type Scene } from "../src/scene/scene.js";
import { ESTIMATORS, type EstimatorName, KERNELS } from "../src/scene/settings.js";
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

test.each<Scene>([...EACH_ESTIMATOR, { ...SMALL, hard: true, drawn: presetPoints(SMALL).slice(3) }])(
  "the copied code for $estimator runs, and scores as the playground does",
  (scene) => {
    const cwd = fileURLToPath(new URL("..", import.meta.url));
    const printed = execFileSync(process.execPath, ["--input-type=module"], {
      cwd,
      input: snippetOf(scene),
      encoding: "utf8",
    });
    expect(Number(/[\d.e-]+(?=\n)/.exec(printed)?.[0])).toBeCloseTo(fit(scene).trainScore, 2);
  },
);

test.each<Scene>([
  ...EACH_ESTIMATOR,
  ...EACH_ESTIMATOR.slice(0, 5).map((scene): Scene => ({ ...scene, preset: "three-classes", probability: true })),
  ...Object.keys(KERNELS).map((kernel) => ({ ...SMALL, kernel }) as Scene),
  { ...SMALL, solver: "active-set" },
  { ...SMALL, hard: true },
])("$estimator on $preset ($kernel, $solver, hard $hard) draws, refits warm and steps", (scene) => {
  expect(fit(scene).picture.boundary.length).toBeGreaterThan(0);
  expect(fit({ ...scene, size: 27 }).rows).toHaveLength(27);
  expect(fit({ ...scene, step: 2 }).timeline?.samples[0].step).toBe(1);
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
  expect(readLink(writeLink(place))).toEqual(place);
  expect(readLink("#size=1e9&kernel=toString&C=-1&points=abc&view=x").scene).toEqual(FIRST_SCENE);
});
