import { gridSearch, SVC, SvmError } from "@svm/core";
import { gramMatrix, type Kernel } from "@svm/kernels";
import { messageOf } from "../format.js";
import { rowsOf } from "../scene/scene.js";
import { optionsOf, taskOf } from "../scene/settings.js";
import { estimatorOf } from "./estimator.js";
import { checkPoints, fitScene } from "./fit-scene.js";
import { type Failure, HEAT_MAP_C, HEAT_MAP_GAMMA, type Job, type JobResults, type SceneInput } from "./messages.js";
import { withControls } from "./remedies.js";

const FOLDS = 5;

async function search({ scene, points }: SceneInput): Promise<JobResults["search"] | Failure> {
  const failure = checkPoints({ scene, points });
  if (failure) return failure;
  const labels = taskOf(scene) === "classes" ? points.map(({ label }) => label) : points.map(() => 0);
  // R² needs two points in each fold.
  const needed = taskOf(scene) === "classes" ? FOLDS : 2 * FOLDS;
  if (labels.some((label) => labels.filter((other) => other === label).length < needed)) {
    const kind = taskOf(scene) === "classes" ? " of each class" : "";
    return { kind: "failed", message: `Cross-validation needs at least ${needed} points${kind}. Add some more.` };
  }
  const { X, y } = rowsOf(points, scene);
  const { results } = await gridSearch(
    estimatorOf(scene, { timeLimit: 1 }),
    { C: HEAT_MAP_C, gamma: HEAT_MAP_GAMMA },
    X,
    y,
  );
  return { kind: "scores", scores: results.map(({ score }) => score) };
}

function gram({ scene, points }: SceneInput): JobResults["gram"] {
  const { kernel: type = "linear", gamma, degree, coef0 } = optionsOf(scene);
  const { data } = gramMatrix(rowsOf(points, scene).X, { kernel: { type, gamma, degree, coef0 } as Kernel });
  return { kind: "matrix", values: Array.from(data) };
}

function lift({ points }: SceneInput): JobResults["lift"] {
  const lifted = points.map(({ x, y }) => [x, y, x * x + y * y]);
  const labels = points.map(({ label }) => label);
  const { weights, intercept } = new SVC({ kernel: "linear", C: 100 }).fit(lifted, labels);
  return { kind: "plane", weights: Array.from(weights), intercept };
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
