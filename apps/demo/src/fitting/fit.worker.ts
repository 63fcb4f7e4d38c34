import { gridSearch, SVC, SvmError } from "@svm/core";
import { gramMatrix, type Kernel } from "@svm/kernels";
import { messageOf } from "../format.js";
import { rowsOf } from "../scene/scene.js";
import { optionsOf, taskOf } from "../scene/settings.js";
import { checkFolds } from "./checks.js";
import { estimatorOf } from "./estimator.js";
import { fitScene } from "./fit-scene.js";
import { type Failure, HEAT_MAP_C, HEAT_MAP_GAMMA, type Job, type JobResults, type SceneInput } from "./messages.js";
import { withControls } from "./remedies.js";

/** Its kernel value with itself sets the Gram matrix's scale of colours. */
const TYPICAL_POINT = { x: 0.5, y: 0.5, label: 0 };

async function search({ scene, points }: SceneInput): Promise<JobResults["search"] | Failure> {
  const failure = checkFolds(taskOf(scene), points);
  if (failure) return failure;
  const { X, y } = rowsOf(points, scene);
  const { results } = await gridSearch(
    estimatorOf(scene, { timeLimit: 1 }),
    { C: HEAT_MAP_C, gamma: HEAT_MAP_GAMMA },
    X,
    y,
  );
  return { kind: "scores", scores: results.map(({ score }) => score) };
}

function gram({ scene, points }: SceneInput): JobResults["gram"] | Failure {
  if (points.length === 0) return { kind: "failed", message: "Add a point, and the matrix gets a row and a column." };
  const { kernel: type = "linear", gamma, degree, coef0 } = optionsOf(scene);
  const valuesOf = (some: SceneInput["points"]): number[] =>
    Array.from(gramMatrix(rowsOf(some, scene).X, { kernel: { type, gamma, degree, coef0 } as Kernel }).data);
  return { kind: "matrix", values: valuesOf(points), unit: Math.abs(valuesOf([TYPICAL_POINT])[0]) || 1 };
}

function lift({ points }: SceneInput): JobResults["lift"] | Failure {
  const labels = points.map(({ label }) => label);
  if (new Set(labels).size !== 2) return { kind: "failed", message: "A plane needs points of exactly two classes." };
  const lifted = points.map(({ x, y }) => [x, y, x * x + y * y]);
  const model = new SVC({ kernel: "linear", C: 100 }).fit(lifted, labels);
  const errors = model.predict(lifted).filter((label, row) => label !== labels[row]).length;
  return { kind: "plane", weights: Array.from(model.weights), intercept: model.intercept, errors };
}

self.onmessage = async ({ data: job }: MessageEvent<Job>): Promise<void> => {
  try {
    self.postMessage(await { fit: fitScene, search, gram, lift }[job.kind](job));
  } catch (error) {
    const message = error instanceof SvmError ? withControls(error, job.scene) : messageOf(error);
    self.postMessage({ kind: "failed", message } satisfies Failure);
  }
};
self.postMessage("ready");
