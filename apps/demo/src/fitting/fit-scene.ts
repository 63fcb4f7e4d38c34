import { type Model, SvmError } from "@svm/core";
import type { ToyData } from "@svm/data";
import { presetPoints, rowsOf, type Scene, testSource } from "../scene/scene.js";
import { isRescaled, optionsOf, taskOf } from "../scene/settings.js";
import { checkPoints } from "./checks.js";
import { fitRows } from "./estimator.js";
import type { Failure, Fitted, Line, RowFacts, SceneInput } from "./messages.js";
import { objectivesOf } from "./objectives.js";
import { pictureOf, straightBoundary } from "./picture.js";
import { warningsOf, withControls } from "./remedies.js";
import { factsOf } from "./row-facts.js";
import { exactModel, fitToEnd, limitAt, runOf } from "./stepping.js";

function scoreOf(model: Model, { X, y }: ToyData): number {
  return model.score(X, model.kind === "one-class" ? y.map(() => 1) : y);
}

function widthOf(model: Model, scene: Scene): number | undefined {
  if (model.kind === "regressor") return 2 * model.epsilon;
  if (model.kind === "one-class" || model.classes.length > 2 || scene.estimator === "Perceptron") return undefined;
  // An indefinite kernel has no feature space to measure in.
  return model.report.warnings.some(({ code }) => code === "INDEFINITE_KERNEL") ? undefined : 2 * model.margin;
}

function otherBoundariesOf(scene: Scene, data: ToyData): Line[] {
  if (scene.estimator === "Perceptron" && scene.step === 0)
    return Array.from({ length: 12 }, (_, k) => straightBoundary(fitRows(scene, data, { seed: k + 1 }))).flat();
  const exact = scene.step > 0 ? exactModel(scene, data) : undefined;
  return exact ? straightBoundary(exact) : [];
}

function failureOf(error: unknown, scene: Scene, { X, y }: ToyData): Failure {
  if (!(error instanceof SvmError) || !error.rows || !error.weights) throw error;
  const [rows, weights] = [Array.from(error.rows), Array.from(error.weights)];
  const mean = (axis: number): number => {
    const shares = rows.map((row, k) => (y[row] === y[rows[0]] ? weights[k] : 0));
    return shares.reduce((sum, share, k) => sum + share * X[rows[k]][axis], 0) / shares.reduce((a, b) => a + b);
  };
  const meeting = scene.kernel === "linear" ? ([mean(0), mean(1)] as const) : undefined;
  return { kind: "failed", message: withControls(error, scene), proof: { rows, weights, meeting } };
}

/** Each row's α in each of its machines, or with `asShares` its share of that machine's sum. */
function multipliersOf(rows: readonly RowFacts[], asShares: boolean): number[][] {
  const parts = rows.map((row): readonly (RowFacts & { name?: string })[] => row.machines ?? [row]);
  const sums = new Map<string | undefined, number>();
  for (const { name, alpha = 0 } of parts.flat()) sums.set(name, (sums.get(name) ?? 0) + alpha);
  return parts.map((machines) => machines.map(({ name, alpha = 0 }) => alpha / ((asShares && sums.get(name)) || 1)));
}

function changesAt(step: number, scene: Scene, data: ToyData, rows: RowFacts[]): Fitted["moved"] {
  const options = optionsOf(scene);
  // Most solvers start from α = 0. Where a ν or hard-margin problem starts is not public.
  if (step === 0 || (step === 1 && (!Number.isFinite(options.C) || "nu" in options))) return undefined;
  const earlier: RowFacts[] =
    step === 1
      ? rows.map((row) => ({ ...row, alpha: 0, state: "inactive", machines: undefined }))
      : factsOf(fitRows(scene, data, limitAt(scene, step - 1)), scene, data);
  const [from, to] = [earlier, rows].map((facts) => multipliersOf(facts, isRescaled(scene)));
  return earlier
    .map((before, row) => ({ row, before }))
    .filter(({ row }) => to[row].some((alpha, k) => Math.abs(alpha - (from[row][k] ?? 0)) > 1e-9));
}

export function fitScene({ scene, points }: SceneInput): Fitted | Failure {
  const data = rowsOf(points, scene);
  const failure = checkPoints(taskOf(scene), points);
  if (failure) return failure;
  try {
    const run = scene.step > 0 ? runOf(scene, data) : undefined;
    const timeline = run?.timeline;
    const step = Math.min(scene.step, timeline?.total ?? 0);
    const limit = timeline && step < timeline.total ? limitAt(scene, step) : undefined;
    const model = limit ? fitRows(scene, data, limit) : (run?.model ?? fitToEnd(scene, data));
    const rows = factsOf(model, scene, data);
    const test = rowsOf(presetPoints(testSource(scene)), scene);
    return {
      kind: "fitted",
      picture: pictureOf(model, scene, points, rows),
      otherBoundaries: otherBoundariesOf(scene, data),
      rows,
      report: model.report,
      objectives: objectivesOf(model, scene, data),
      limit,
      // A fit that is being stepped has stopped early on purpose.
      warnings: limit ? [] : warningsOf(model, scene),
      trainScore: scoreOf(model, data),
      testScore: test.X.length > 0 ? scoreOf(model, test) : undefined,
      width: widthOf(model, scene),
      json: JSON.stringify(model),
      timeline,
      moved: changesAt(step, scene, data, rows),
    };
  } catch (error) {
    return failureOf(error, scene, data);
  }
}
