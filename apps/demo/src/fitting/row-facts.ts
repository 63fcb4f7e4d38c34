import type { Classifier, KktState, Model } from "@svm/core";
import type { ToyData } from "@svm/data";
import { CLASS_NAMES } from "../scene/scene.js";
import { hasMultipliers, optionsOf, type Settings } from "../scene/settings.js";
import type { RowFacts } from "./messages.js";

/** The loosest tolerance of a kernel model here. A decision or a slack below it cannot be told from 0. */
const NOISE = 1e-4;
/** An α this near a bound, as a share of the largest α, is on it but for rounding. */
const ROUNDING = 1e-9;

const denoised = (value: number): number => (Math.abs(value) < NOISE ? 0 : value);

function statesOf(alphas: readonly number[], bound: number): { alpha: number; state: KktState }[] {
  const rounding = ROUNDING * Math.max(...alphas);
  return alphas.map((alpha) => {
    if (alpha <= rounding) return { alpha: 0, state: "inactive" };
    return { alpha, state: alpha < bound - rounding ? "free" : "bounded" };
  });
}

function machineFacts(machine: Classifier, settings: Settings, X: number[][], y: (number | boolean)[]): RowFacts[] {
  if (hasMultipliers(settings)) {
    const isSquared = optionsOf(settings).loss === "squaredHinge";
    const [{ C }] = machine.state.machines;
    const rows = machine.explain(X, y);
    const states = statesOf(
      rows.map(({ alpha }) => alpha),
      isSquared ? Infinity : C,
    );
    return rows.map(({ state, slack, decision }, row) => ({
      ...(state === "excluded" ? { state } : states[row]),
      // With the squared hinge, even a tiny slack has its α = 2Cξ.
      slack: isSquared && states[row].alpha > 0 ? slack : denoised(slack),
      decision: denoised(decision),
    }));
  }
  return Array.from(machine.decisionFunction(X), (decision, row) => {
    const slack = Math.max(0, 1 - (y[row] === machine.classes[1] ? decision : -decision));
    return { decision: denoised(decision), slack: settings.estimator === "Perceptron" ? undefined : denoised(slack) };
  });
}

/** The classes of a kernel model's machines, in the model's order. */
const PAIRS = [
  [0, 1],
  [0, 2],
  [1, 2],
];

function classFacts(model: Classifier, settings: Settings, { X, y }: ToyData): RowFacts[] {
  if (model.classes.length === 2) return machineFacts(model, settings, X, y);
  const isAgainstRest = !optionsOf(settings).kernel;
  const tables = model.machines.map((machine, k) => {
    const name = isAgainstRest
      ? `${CLASS_NAMES[k]} against the rest`
      : PAIRS[k].map((label) => CLASS_NAMES[label]).join(" against ");
    const labels = isAgainstRest ? y.map((label) => label === model.classes[k]) : y;
    return machineFacts(machine, settings, X, labels).map((facts) => ({ ...facts, name }));
  });
  return X.map((_, row) => {
    const machines = tables.map((table) => table[row]).filter(({ state }) => state !== "excluded");
    const state = (["bounded", "free", "inactive"] as const).find((some) =>
      machines.some(({ state }) => state === some),
    );
    // The picture has one margin for each class: that of its own machine, or the nearest of its two pairs.
    const slack = isAgainstRest ? machines[y[row]].slack : Math.max(...machines.map(({ slack = 0 }) => slack));
    return { state, slack, machines };
  });
}

export function factsOf(model: Model, settings: Settings, data: ToyData): RowFacts[] {
  const { X, y } = data;
  const options = optionsOf(settings);
  if (model.kind === "classifier") {
    const chances = options.probability ? model.predictProba(X) : undefined;
    return classFacts(model, settings, data).map((facts, row) => ({
      ...facts,
      probability: chances?.[row][model.classes.indexOf(y[row])],
    }));
  }
  const alphas = new Float64Array(X.length);
  const { supportIndices, dualCoef } = model;
  for (const [k, row] of supportIndices.entries()) alphas[row] = Math.abs(dualCoef[k]);
  // A one-class model's multipliers are bounded by 1.
  const states = statesOf(Array.from(alphas), options.C ?? 1);
  return Array.from(model.kind === "regressor" ? model.predict(X) : model.decisionFunction(X), (decision, row) => ({
    ...states[row],
    slack: denoised(Math.max(0, model.kind === "regressor" ? Math.abs(y[row] - decision) - model.epsilon : -decision)),
    decision: denoised(decision),
  }));
}
