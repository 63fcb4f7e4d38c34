import { availableParallelism } from "node:os";
import type { Model } from "@svm/core";
import { hasSimd } from "@svm/linalg";
import { type Fact, rounded } from "./terminal.js";

export function modelFacts(model: Model): Fact[] {
  const { type, ...parameters } = model.kernel;
  const kernel = [type, ...Object.entries(parameters).map(([name, value]) => `${name} ${rounded(value)}`)];
  return [
    ["Classes", model.classes.length <= 12 ? model.classes.join(", ") : String(model.classes.length)],
    ["Kernel", kernel.join(", ")],
    ["Support vectors", String(model.supportIndices.length)],
  ];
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
