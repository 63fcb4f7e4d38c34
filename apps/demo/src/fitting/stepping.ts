// Fits are deterministic, so a fit stopped after k steps is the solver's own state at step k.

import type { Model } from "@svm/core";
import type { ToyData } from "@svm/data";
import type { Scene } from "../scene/scene.js";
import { hasMultipliers, optionsOf, type StepLimit } from "../scene/settings.js";
import { fitRows } from "./estimator.js";
import type { ObjectiveSample, Timeline } from "./messages.js";
import { objectivesOf } from "./objectives.js";

const TIME_LIMIT = 10;
const SAMPLES = 36;

/** A whole run of the solver. */
export interface Run {
  readonly model: Model;
  readonly timeline: Timeline;
}

/** Never warm-started, so that a scene always gives the same model. */
export function fitToEnd(scene: Scene, data: ToyData): Model {
  return fitRows(scene, data, { timeLimit: TIME_LIMIT });
}

export function limitAt(scene: Scene, step: number): StepLimit {
  return hasMultipliers(scene) ? { maxIterations: step } : { epochs: step };
}

/** The QP's solution of the problem that SGD minimises, where there is one such QP. */
export function exactModel(scene: Scene, data: ToyData): Model | undefined {
  if (scene.estimator !== "SGDClassifier" || scene.loss !== "hinge" || new Set(data.y).size > 2) return undefined;
  return fitRows(
    { ...scene, estimator: "SVC", kernel: "linear", hard: false, probability: false, solver: "auto" },
    data,
  );
}

function trace(scene: Scene, data: ToyData): Run {
  const model = fitToEnd(scene, data);
  // Several machines each take their own steps, so the run is as long as the longest.
  const machines = model.kind === "classifier" && model.classes.length > 2 ? model.machines : [model];
  const total = Math.max(1, ...machines.map(({ report }) => report.iterations));
  const steps = new Set(Array.from({ length: SAMPLES + 1 }, (_, k) => Math.round(total ** (k / SAMPLES))));
  const samples = [...steps].map((step): ObjectiveSample => {
    const stopped = step === total ? model : fitRows({ ...scene, probability: false }, data, limitAt(scene, step));
    const objectives = objectivesOf(stopped, scene, data);
    return { ...objectives, step, dual: hasMultipliers(scene) ? objectives.dual : null };
  });
  const optimum = exactModel(scene, data)?.report.primalObjective ?? undefined;
  return { model, timeline: { unit: optionsOf(scene).kernel ? "iterations" : "epochs", total, samples, optimum } };
}

let cached: { readonly key: string; readonly run: Run } | undefined;

/** The finished fit, and its objectives at steps spaced evenly on a logarithmic axis. */
export function runOf(scene: Scene, data: ToyData): Run {
  const key = JSON.stringify({ ...scene, step: 0 });
  if (cached?.key !== key) cached = { key, run: trace(scene, data) };
  return cached.run;
}
