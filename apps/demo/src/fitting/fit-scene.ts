import { type Model, SvmError } from "@svm/core";
import type { ToyData } from "@svm/data";
import { presetPoints, rowsOf, type Scene, testSource } from "../scene/scene.js";
import { optionsOf, taskOf } from "../scene/settings.js";
import { fitRows, hasMultipliers } from "./estimator.js";
import type { Failure, Fitted, Line, RowFacts, SceneInput } from "./messages.js";
import { pictureOf, straightBoundary } from "./picture.js";
import { withControls } from "./remedies.js";
import { factsOf } from "./row-facts.js";
import { exactModel, fitToStep, timelineOf } from "./stepping.js";

const TIME_LIMIT = 10;

let last: { readonly family: string; readonly model: Model } | undefined;

/** Starts from the last model where that solved the same kind of problem. */
function fitWarm(scene: Scene, data: ToyData): Model {
  const family = JSON.stringify([scene.estimator, scene.kernel, scene.hard, [...new Set(data.y)].length]);
  const warmStart = hasMultipliers(scene) && last?.family === family ? last.model : undefined;
  const model = fitRows(scene, data, { timeLimit: TIME_LIMIT }, warmStart);
  last = { family, model };
  return model;
}

function scoreOf(model: Model, { X, y }: ToyData): number {
  return model.score(X, model.kind === "one-class" ? y.map(() => 1) : y);
}

function widthOf(model: Model, scene: Scene): number | undefined {
  if (model.kind === "regressor") return 2 * model.epsilon;
  if (model.kind === "one-class" || model.classes.length > 2 || scene.estimator === "Perceptron") return undefined;
  // An indefinite kernel has no feature space to measure in.
  return optionsOf(scene).kernel === "sigmoid" ? undefined : 2 * model.margin;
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

export function fitScene({ scene, points }: SceneInput): Fitted | Failure {
  const data = rowsOf(points, scene);
  if (taskOf(scene) === "classes" && new Set(data.y).size < 2)
    return { kind: "failed", message: "Add points of at least two classes." };
  if (points.length < 2) return { kind: "failed", message: "Add at least two points." };
  try {
    const timeline = scene.step > 0 ? timelineOf(scene, data) : undefined;
    const step = Math.min(scene.step, timeline?.total ?? 0);
    const model = timeline ? fitToStep(scene, data, step) : fitWarm(scene, data);
    const rows = factsOf(model, scene, data);
    // Most solvers start from α = 0. Where a ν or hard-margin problem starts is not public.
    const startsAtZero = Number.isFinite(optionsOf(scene).C) && !("nu" in optionsOf(scene));
    let earlier: RowFacts[] =
      step === 1 && startsAtZero ? rows.map((row) => ({ ...row, alpha: 0, state: "inactive" as const })) : rows;
    if (step > 1) earlier = factsOf(fitToStep(scene, data, step - 1), scene, data);
    const test = rowsOf(presetPoints(testSource(scene)), scene);
    return {
      kind: "fitted",
      picture: pictureOf(model, scene, points, rows),
      otherBoundaries: otherBoundariesOf(scene, data),
      rows,
      report: model.report,
      // A fit that is being stepped has stopped early on purpose.
      warnings: timeline ? [] : model.report.warnings.map((warning) => withControls(warning, scene)),
      trainScore: scoreOf(model, data),
      testScore: test.X.length > 0 ? scoreOf(model, test) : undefined,
      width: widthOf(model, scene),
      json: JSON.stringify(model),
      timeline,
      moved: earlier
        .map((before, row) => ({ row, before }))
        .filter(({ row, before }) => Math.abs((before.alpha ?? 0) - (rows[row].alpha ?? 0)) > 1e-9),
    };
  } catch (error) {
    return failureOf(error, scene, data);
  }
}
