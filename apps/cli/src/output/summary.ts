import { availableParallelism } from "node:os";
import type { Model } from "@svm/core";
import { hasSimd } from "@svm/linalg";
import { type Fact, rounded } from "./terminal.js";

export function modelFacts(model: Model, isKernelFit: boolean): Fact[] {
  const facts: Fact[] = [["Kernel", kernelText(model.kernel)]];
  if (isKernelFit) facts.push(["Support vectors", String(model.supportIndices.length)]);
  if (model.kind === "regressor") return [...facts, ["Epsilon", rounded(model.epsilon)]];
  if (model.kind === "one-class") return facts;
  return [["Classes", model.classes.length <= 12 ? model.classes.join(", ") : String(model.classes.length)], ...facts];
}

function kernelText(kernel: Model["kernel"]): string {
  if ("kernels" in kernel)
    return `${kernel.type} of ${kernel.kernels.map((part) => `(${kernelText(part)})`).join(", ")}`;
  const parameters = Object.entries(kernel).flatMap(([name, value]) =>
    typeof value === "number" ? [`${name} ${rounded(value)}`] : [],
  );
  return [kernel.type, ...parameters].join(", ");
}

export function fitFacts({ report }: Model, isKernelFit: boolean, threads: number = availableParallelism()): Fact[] {
  const { converged, stopReason, iterations, seconds, solver } = report;
  const outcome =
    stopReason === "endOfData"
      ? `learnt from ${iterations} rows`
      : `${converged ? "converged" : `NOT converged (${stopReason})`} after ${iterations} ${isKernelFit ? "steps" : "epochs"}`;
  const engine = hasSimd() ? `SIMD, ${threads === 1 ? "1 thread" : `up to ${threads} threads`}` : "no SIMD";
  const objectives = { primal: report.primalObjective, dual: report.dualObjective, gap: report.dualityGap };
  const figures = Object.entries(objectives).flatMap(([name, value]) =>
    value === null ? [] : [`${name} ${rounded(value, name === "gap" ? 2 : 8)}`],
  );
  const fit: Fact = ["Fit", `${outcome} in ${seconds.toFixed(2)} s (${isKernelFit ? `${solver}; ${engine}` : solver})`];
  return figures.length > 0 ? [fit, ["Objective", figures.join(", ")]] : [fit];
}
