import { gridSearch, SVC } from "@svm/core";
import { messageOf } from "../format.js";
import { rowsOf } from "../scene/scene.js";
import { estimatorOf } from "./estimator.js";
import { fitScene } from "./fit-scene.js";
import { type Answers, HEAT_C, HEAT_GAMMA, type Job, type Question, type Refused } from "./messages.js";

async function search({ scene, points }: Question): Promise<Answers["search"]> {
  const { X, y } = rowsOf(points, scene);
  const { results } = await gridSearch(estimatorOf(scene, { timeLimit: 1 }), { C: HEAT_C, gamma: HEAT_GAMMA }, X, y);
  return { kind: "scores", scores: results.map(({ score }) => score) };
}

function lift({ points }: Question): Answers["lift"] {
  const lifted = points.map(({ x, y }) => [x, y, x * x + y * y]);
  const labels = points.map(({ label }) => label);
  const { weights, intercept } = new SVC({ kernel: "linear", C: 100 }).fit(lifted, labels);
  return { kind: "plane", weights: Array.from(weights), intercept };
}

self.onmessage = async ({ data: job }: MessageEvent<Job>): Promise<void> => {
  try {
    self.postMessage(await { fit: fitScene, search, lift }[job.kind](job));
  } catch (error) {
    self.postMessage({ kind: "refused", message: messageOf(error) } satisfies Refused);
  }
};
self.postMessage("ready");
