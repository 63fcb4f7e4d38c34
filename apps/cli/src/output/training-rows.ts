import type { AnyModel } from "@svm/core";

/** What to tell whoever saves this model, if its file holds training rows. An imported model's vectors are of unknown origin. */
export function trainingRowsNote(model: AnyModel, format: "own" | "libsvm" | "onnx" = "own"): string | undefined {
  const { kernel, report } = model;
  // ONNX gets only the weights of a linear kernel.
  const hasVectors = kernel.type !== "precomputed" && !(format === "onnx" && kernel.type === "linear");
  if (hasVectors && /smo|active-set/.test(report.solver))
    return "the support vectors in this file are training rows. svm reduce replaces them by new points, and a linear model, such as --type linear-svc, keeps only weights.";
  if (format === "own" && model.kind === "regressor" && model.state.intervals?.difficulty)
    return "the intervals in this file come from a kernel model, whose support vectors are training rows. Without --intervals it has none.";
  return undefined;
}
