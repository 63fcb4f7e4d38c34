// The last step of `train` and `tune`: save the model, score it on the test file, and print the results.

import type { AnyModel, ChosenThreshold, Label, MultiLabelScores, Note } from "@svm/core";
import type { Gpu } from "@svm/gpu";
import type { Dataset } from "../input/dataset.js";
import { decideOn } from "../input/gpu.js";
import { textOptions } from "../input/text-flags.js";
import {
  decisionFacts,
  evaluate,
  precisionAndRecall,
  type Scores,
  scoreFacts,
  scoreLines,
} from "../output/evaluation.js";
import { writeModel } from "../output/files.js";
import { warnOfFlags } from "../output/flags.js";
import { evaluateLabelSets, labelSetFacts } from "../output/label-sets.js";
import { columnFacts, fitFacts, modelFacts } from "../output/summary.js";
import { trainingRowsNote } from "../output/training-rows.js";
import { withFlags } from "../terminal/flag-names.js";
import { type Fact, printFacts, printJson, printMessage, printWarnings } from "../terminal/print.js";
import type { JobFlags } from "./job.js";

export interface TrainingResult {
  readonly model: AnyModel;
  readonly data: Pick<Dataset, "rows" | "cols" | "target">;
  /** Scored once the model is saved, so that a fault in the test file cannot lose a long fit. */
  readonly testData: Dataset | undefined;
  readonly positive: Label | undefined;
  readonly threshold?: ChosenThreshold;
  readonly notes?: readonly Note[];
  /** If so, the estimator was not chosen now. */
  readonly isRefit?: boolean;
  /** What a search adds. */
  readonly search?: {
    readonly json: object;
    readonly facts: readonly Fact[];
    readonly heldOut: Scores | MultiLabelScores | undefined;
    /** Whether it has already warned of a class that is never predicted. */
    readonly missesClass: boolean;
  };
}

const TASKS = {
  classifier: "classification",
  regressor: "regression",
  "one-class": "outlier detection",
  "multi-label": "multi-label classification",
};

export async function saveAndReport(
  { model, data, testData, positive, threshold, notes = [], search, isRefit }: TrainingResult,
  flags: JobFlags,
  gpu: Gpu | undefined,
): Promise<void> {
  const { output, json, type } = flags;
  const isInferred = type === undefined && !isRefit;
  const hasText = model.table?.some((column) => column.type === "text");
  if (hasText && isInferred && model.kernel.type === "linear" && !("kernel" in flags))
    printMessage("note: text gives most of the features, so the model is linear. To change that, use --type.");
  if (!hasText && textOptions(flags)) {
    const message = "No column was read as text, so the flags for text changed nothing. Name one with --text.";
    printWarnings([{ code: "NO_TEXT", message }]);
  }
  printWarnings(model.report.warnings);
  if (output !== undefined) await writeModel(output, model);
  const note = output === undefined ? undefined : trainingRowsNote(model);
  const scoreOn = (rows: Dataset): Promise<Scores | MultiLabelScores> =>
    decideOn(gpu, model, rows, (decided) =>
      decided.kind === "multi-label"
        ? evaluateLabelSets(decided, rows)
        : evaluate(decided, rows, { positive }, search?.missesClass ? ["NEVER_PREDICTED"] : []).scores,
    );
  if (testData) warnOfFlags(model, testData);
  const evaluation = testData ? await scoreOn(testData) : search?.heldOut;
  const of = data.target === undefined ? "" : ` of ${JSON.stringify(data.target)}`;
  const task = `${TASKS[model.kind]}${of}${isInferred ? " (inferred from the target; --type changes it)" : ""}`;
  if (json) {
    if (isInferred && (model.table || model.kind !== "classifier")) printMessage(`note: this is ${task}.`);
    for (const note of notes) printMessage(`note: ${withFlags(note)}`);
    printJson({
      ...search?.json,
      report: model.report,
      threshold: threshold && thresholdJson(threshold),
      sure: model.kind === "classifier" ? (model.sure ?? undefined) : undefined,
      test: evaluation ?? null,
      note,
    });
    return;
  }
  const scores = evaluation ? mainFacts(model, evaluation) : [];
  printFacts([
    ["Data", `${data.rows} rows, ${data.cols} columns`],
    ["Task", task],
    ...notes.map((note): Fact => ["Chosen", withFlags(note)]),
    ...columnFacts(model),
    ...modelFacts(model),
    ...fitFacts(model),
    ...(search?.facts ?? []),
    ...(threshold ? [["Out of fold", precisionAndRecall(threshold)] as const] : []),
    ...scores.map(([name, value]): Fact => [`${testData ? "Test" : "Held-out"} ${name}`, value]),
    ["Model", output === undefined ? "not saved (add -o FILE)" : `saved to ${output}`],
    ...(note ? [["Note", note] as const] : []),
  ]);
}

function mainFacts(model: AnyModel, scores: Scores | MultiLabelScores): Fact[] {
  if (model.kind === "multi-label" || "microF1" in scores) return labelSetFacts(scores as MultiLabelScores);
  return [...scoreFacts(scoreLines(scores).filter(({ isMain }) => isMain)), ...decisionFacts(model, scores)];
}

/** The threshold is a score, as `predict --scores` prints them. */
function thresholdJson({ threshold, positive, precision, recall }: ChosenThreshold): object {
  return { threshold, positive, precision, recall };
}
