import { gridSearch, SVC, SvmError } from "@svm/core";
import { messageOf } from "../format.js";
import { rowsOf } from "../scene/scene.js";
import { estimatorOf } from "./estimator.js";
import { fitScene } from "./fit-scene.js";
import { type Failure, HEAT_MAP_C, HEAT_MAP_GAMMA, type Job, type JobResults, type SceneInput } from "./messages.js";
import { withControls } from "./remedies.js";

async function search({ scene, points }: SceneInput): Promise<JobResults["search"]> {
  const { X, y } = rowsOf(points, scene);
  const { results } = await gridSearch(
    estimatorOf(scene, { timeLimit: 1 }),
    { C: HEAT_MAP_C, gamma: HEAT_MAP_GAMMA },
    X,
    y,
  );
  return { kind: "scores", scores: results.map(({ score }) => score) };
}

function lift({ points }: SceneInput): JobResults["lift"] {
  const lifted = points.map(({ x, y }) => [x, y, x * x + y * y]);
  const labels = points.map(({ label }) => label);
  const { weights, intercept } = new SVC({ kernel: "linear", C: 100 }).fit(lifted, labels);
  return { kind: "plane", weights: Array.from(weights), intercept };
}

self.onmessage = async ({ data: job }: MessageEvent<Job>): Promise<void> => {
  try {
    self.postMessage(await { fit: fitScene, search, lift }[job.kind](job));
  } catch (error) {
    const message = error instanceof SvmError ? withControls(error, job.scene) : messageOf(error);
    self.postMessage({ kind: "failed", message } satisfies Failure);
  }
};
self.postMessage("ready");
