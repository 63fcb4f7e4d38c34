// Fits are deterministic, so a fit stopped after k steps is the solver's own state at step k.

import type { Model } from "@svm/core";
import type { ToyData } from "@svm/data";
import type { Scene } from "../scene/scene.js";
import { optionsOf } from "../scene/settings.js";
import { fitRows, hasMultipliers } from "./estimator.js";
import type { ObjectiveSample, Timeline } from "./messages.js";

const MAX_STEPS = 20_000;
const SGD_EPOCHS = 300;
const SAMPLES = 36;

function solverOf(scene: Scene): Timeline["solver"] {
  if (!optionsOf(scene).kernel) return "epochs";
  return scene.solver === "active-set" ? "active-set" : "smo";
}

export function fitToStep(scene: Scene, data: ToyData, step: number): Model {
  if (!hasMultipliers(scene)) return fitRows(scene, data, { epochs: step });
  const solver = solverOf(scene);
  return fitRows(scene, data, solver === "epochs" ? { maxIterations: step } : { maxIterations: step, solver });
}

/** The QP's result to the problem that SGD descends, where there is one such QP. */
export function exactModel(scene: Scene, data: ToyData): Model | undefined {
  if (scene.estimator !== "SGDClassifier" || scene.loss !== "hinge" || new Set(data.y).size > 2) return undefined;
  return fitRows(
    { ...scene, estimator: "SVC", kernel: "linear", hard: false, probability: false, solver: "auto" },
    data,
  );
}

function trace(scene: Scene, data: ToyData): Timeline {
  const plain = { ...scene, probability: false };
  const finished = fitToStep(plain, data, hasMultipliers(scene) ? MAX_STEPS : SGD_EPOCHS);
  // Several machines each take their own steps, so the run is as long as the longest.
  const machines = finished.kind === "classifier" && finished.classes.length > 2 ? finished.machines : [finished];
  const total = Math.max(1, ...machines.map(({ report }) => report.iterations));
  const steps = new Set(Array.from({ length: SAMPLES + 1 }, (_, k) => Math.round(total ** (k / SAMPLES))));
  const samples = [...steps].map((step): ObjectiveSample => {
    const { primalObjective, dualObjective } = fitToStep(plain, data, step).report;
    return { step, primal: primalObjective, dual: hasMultipliers(scene) ? dualObjective : null };
  });
  const optimum = exactModel(scene, data)?.report.primalObjective ?? undefined;
  return { solver: solverOf(scene), total, samples, optimum };
}

let kept: { readonly key: string; readonly timeline: Timeline } | undefined;

/** The run's objectives at steps spaced evenly on a logarithmic axis. */
export function timelineOf(scene: Scene, data: ToyData): Timeline {
  const key = JSON.stringify({ ...scene, step: 0 });
  if (kept?.key !== key) kept = { key, timeline: trace(scene, data) };
  return kept.timeline;
}
