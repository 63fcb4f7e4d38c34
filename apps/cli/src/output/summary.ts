import { type AnyModel, type Sureness, supportCount } from "@svm/core";
import { type Fact, percent, rounded, weighted } from "../terminal/print.js";

export const REASONS = {
  asked: "as asked",
  target: "the target",
  copy: "the target under other names",
  group: "the groups",
  weight: "the weights",
  identifier: "an identifier",
  constant: "constant",
  empty: "empty",
};

const LISTED_COLUMNS = 20;

export function hasWeightsOnly(model: AnyModel): boolean {
  return supportCount(model) === null;
}

/** A LIBSVM or ONNX file says nothing of its fit. */
export function isImported({ report }: AnyModel): boolean {
  return report.stopReason === "imported";
}

export function columnFacts({ table }: AnyModel): Fact[] {
  const headings = {
    number: "Numbers",
    date: "Dates",
    time: "Times",
    category: "Categories",
    text: "Text",
    vector: "Vectors",
    ignore: "Left out",
  };
  return Object.entries(headings).flatMap(([type, heading]): Fact[] => {
    const names = (table ?? [])
      .filter((column) => column.type === type)
      .flatMap((column) => {
        if (column.type === "ignore")
          return column.reason === "target" ? [] : `${column.name} (${REASONS[column.reason]})`;
        if (column.type === "text") return `${column.name} (${column.features} terms)`;
        if (column.type === "vector") return `${column.name} (${column.fill.length})`;
        return column.type === "category" ? `${column.name} (${column.categories.length})` : column.name;
      });
    const more = names.length > LISTED_COLUMNS ? ` and ${names.length - LISTED_COLUMNS} more` : "";
    return names.length > 0 ? [[heading, names.slice(0, LISTED_COLUMNS).join(", ") + more]] : [];
  });
}

export function modelFacts(model: AnyModel): Fact[] {
  const facts: Fact[] = [["Kernel", kernelText(model.kernel)]];
  if (!hasWeightsOnly(model)) facts.push(["Support vectors", String(supportCount(model))]);
  if (model.kind === "regressor" && !isImported(model)) facts.push(["Epsilon", rounded(model.epsilon)]);
  if (!("classes" in model)) return facts;
  if (model.kind === "classifier" && model.threshold) {
    const { decision, positive } = model.threshold;
    const score = positive === model.classes[1] ? decision : 0 - decision;
    facts.push(["Threshold", `${JSON.stringify(positive)} if the score is at least ${rounded(score)}`]);
  }
  if (model.kind === "classifier" && model.sure) facts.push(["Sure", `${sureText(model.sure)}, out of fold`]);
  return [["Classes", model.classes.length <= 12 ? model.classes.join(", ") : String(model.classes.length)], ...facts];
}

export function sureText({ minAccuracy, share, accuracy }: Omit<Sureness, "cutoff">): string {
  const right = accuracy === null ? "" : `, of which ${percent(accuracy)} are right`;
  return `${percent(share)} of the rows${right} (meant for ${rounded(100 * minAccuracy)}%)`;
}

export function kernelText(kernel: AnyModel["kernel"]): string {
  if ("kernels" in kernel) {
    const weights = "weights" in kernel ? kernel.weights : undefined;
    const terms = kernel.kernels.map((part, k) => weighted(`(${kernelText(part)})`, weights?.[k]));
    return `${kernel.type} of ${terms.join(", ")}`;
  }
  const parameters = Object.entries(kernel).flatMap(([name, value]) =>
    typeof value === "number" ? [`${name} ${rounded(value)}`] : [],
  );
  return [kernel.type, ...parameters].join(", ");
}

function reductionFacts({ kind, report: { agreement = 1, heldOutAgreement, iterations, seconds } }: AnyModel): Fact[] {
  const text = (share: number): string =>
    kind === "regressor" ? `R² ${rounded(share)}` : `${(100 * share).toFixed(2)}%`;
  const heldOut =
    heldOutAgreement === undefined ? "" : `, and ${text(heldOutAgreement)} on the rows that were set aside`;
  return [
    ["Fit", `a reduced set, after ${iterations} steps in ${seconds.toFixed(2)} s`],
    ["Agreement", `${text(agreement)} with the full model${heldOut}`],
  ];
}

export function fitFacts(model: AnyModel): Fact[] {
  const { report } = model;
  if (report.heldOutAgreement !== undefined || report.solver === "reduced-set") return reductionFacts(model);
  const { converged, stopReason, iterations, seconds, solver, backend } = report;
  const isKernelFit = /smo|active-set/.test(solver);
  const outcome =
    stopReason === "endOfData"
      ? `learnt from ${iterations} rows`
      : `${converged ? "converged" : `NOT converged (${stopReason})`} after ${iterations} ${isKernelFit ? "steps" : "epochs"}`;
  const objectives = { primal: report.primalObjective, dual: report.dualObjective, gap: report.dualityGap };
  const figures = Object.entries(objectives).flatMap(([name, value]) =>
    value === null ? [] : [`${name} ${rounded(value, name === "gap" ? 2 : 8)}`],
  );
  const fit: Fact = ["Fit", `${outcome} in ${seconds.toFixed(2)} s (${backend ? `${solver}; ${backend}` : solver})`];
  return figures.length > 0 ? [fit, ["Objective", figures.join(", ")]] : [fit];
}
