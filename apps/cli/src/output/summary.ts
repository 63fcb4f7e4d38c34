import { availableParallelism } from "node:os";
import type { Model } from "@svm/core";
import { hasSimd } from "@svm/linalg";
import { type Fact, rounded } from "./terminal.js";

export function modelFacts(model: Model): Fact[] {
  const facts: Fact[] = [
    ["Kernel", kernelText(model.kernel)],
    ["Support vectors", String(model.supportIndices.length)],
  ];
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

export function fitFacts({ report }: Model, threads: number = availableParallelism()): Fact[] {
  const outcome = report.converged ? "converged" : `NOT converged (${report.stopReason})`;
  const engine = hasSimd() ? `SIMD, ${threads === 1 ? "1 thread" : `up to ${threads} threads`}` : "no SIMD";
  const figures = Object.entries({ dual: report.dualObjective, gap: report.dualityGap }).flatMap(([name, value]) =>
    value === null ? [] : [`${name} ${rounded(value, name === "gap" ? 2 : 8)}`],
  );
  return [
    ["Fit", `${outcome} after ${report.iterations} steps in ${report.seconds.toFixed(2)} s (${engine})`],
    ["Objective", figures.join(", ")],
  ];
}
