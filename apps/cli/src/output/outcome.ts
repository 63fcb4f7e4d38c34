// How `train` and `tune` end.

import type { Model, Warning } from "@svm/core";
import type { Dataset } from "../input/dataset.js";
import { type Evaluation, evaluationFacts } from "./evaluation.js";
import { serialise, writeOutput } from "./files.js";
import { neverPredicted } from "./never-predicted.js";
import { columnFacts, engineText, fitFacts, modelFacts } from "./summary.js";
import { type Fact, printFacts, printJson, printMessage, printWarnings } from "./terminal.js";

export interface Outcome {
  readonly model: Model;
  readonly data: Pick<Dataset, "rows" | "cols" | "target">;
  readonly isInferred: boolean;
  /** Called once the model is saved, so that a fault in the test file cannot lose a long fit. */
  readonly score: (() => Evaluation) | undefined;
  /** What a search adds. */
  readonly search?: {
    readonly json: object;
    readonly facts: readonly Fact[];
    readonly warnings: readonly Warning[];
    readonly scoreName: string;
  };
}

const TASKS = { classifier: "classification", regressor: "regression", "one-class": "outlier detection" };

export function saveAndReport(
  { model, data, isInferred, score, search }: Outcome,
  { output, json, threads }: { readonly output?: string; readonly json?: boolean; readonly threads?: number },
): void {
  printWarnings(model.report.warnings);
  if (output !== undefined) writeOutput(output, serialise(model));
  const evaluation = score?.();
  if (!search?.warnings.some(({ code }) => code === "NEVER_PREDICTED"))
    printWarnings(neverPredicted(model, evaluation));
  const of = data.target === undefined ? "" : ` of ${JSON.stringify(data.target)}`;
  const task = `${TASKS[model.kind]}${of}${isInferred ? " (inferred from the target; --type changes it)" : ""}`;
  if (json) {
    if (isInferred && (model.table || model.kind === "regressor")) printMessage(`note: this is ${task}.`);
    printJson({ ...search?.json, report: model.report, test: evaluation ?? null });
    return;
  }
  const scores = evaluation ? evaluationFacts(evaluation) : [];
  printFacts([
    ["Data", `${data.rows} rows, ${data.cols} columns`],
    ["Task", task],
    ...columnFacts(model),
    ...modelFacts(model),
    ...fitFacts(model, engineText(threads)),
    ...(search?.facts ?? []),
    ...scores.map(([name, value]): Fact => [`${search?.scoreName ?? "Test"} ${name}`, value]),
    ["Model", output === undefined ? "not saved (add -o FILE)" : `saved to ${output}`],
  ]);
}
