// Why there are too few points for a job, in the playground's words.

import type { Point } from "../scene/scene.js";
import type { Task } from "../scene/settings.js";
import type { Failure } from "./messages.js";

const FOLDS = 5;

export function checkPoints(task: Task, points: readonly Point[]): Failure | undefined {
  if (task === "classes" && new Set(points.map(({ label }) => label)).size < 2)
    return { kind: "failed", message: "Add points of at least two classes." };
  return points.length < 2 ? { kind: "failed", message: "Add at least two points." } : undefined;
}

export function checkFolds(task: Task, points: readonly Point[]): Failure | undefined {
  const failure = checkPoints(task, points);
  if (failure) return failure;
  const hasClasses = task === "classes";
  const labels = points.map(({ label }) => (hasClasses ? label : 0));
  // R² needs two points in each fold.
  const needed = hasClasses ? FOLDS : 2 * FOLDS;
  if (labels.every((label) => labels.filter((other) => other === label).length >= needed)) return undefined;
  const kind = hasClasses ? " of each class" : "";
  return { kind: "failed", message: `Cross-validation needs at least ${needed} points${kind}. Add some more.` };
}
