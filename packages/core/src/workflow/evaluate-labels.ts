import type { Rows } from "@svm/features";
import { checkList, describe, remedy, type Warning, warning } from "@svm/linalg";
import type { LabelSet, MultiLabelReport } from "@svm/metrics";
import { multiLabelReport } from "@svm/metrics";
import { checkLabelSets, multiLabelBaselines } from "@svm/metrics/internal";
import type { MultiLabelModel } from "@svm/model";

/** The scores of a multi-label model. */
export interface MultiLabelScores extends MultiLabelReport {
  readonly rows: number;
  /** The micro-averaged F1 of the best constant answer. */
  readonly baseline: number;
  /** For each of these scores, that of the best constant answer. */
  readonly baselines: Readonly<Record<"microF1" | "macroF1" | "accuracy", number>>;
}

/** What `evaluateModel` found for a multi-label model. */
export interface MultiLabelEvaluation {
  readonly scores: MultiLabelScores;
  /** The rows of `X` that have a target. The other lists have an entry for each. */
  readonly indices: readonly number[];
  readonly actual: readonly LabelSet[];
  readonly predicted: readonly LabelSet[];
  readonly warnings: readonly Warning[];
}

export function evaluateLabels(model: MultiLabelModel, X: Rows, y: ArrayLike<LabelSet | null>): MultiLabelEvaluation {
  const predictions = model.predict(X);
  checkList("y", y, predictions.length);
  checkLabelSets(
    Array.from(y, (labels) => labels ?? []),
    y.length,
  );
  const indices = [...predictions.keys()].filter((row) => y[row] !== null);
  const [actual, predicted] = [y, predictions].map((sets) => indices.map((row) => sets[row] as LabelSet));
  const report = multiLabelReport(actual, predicted);
  const baselines = multiLabelBaselines(actual);
  const known = new Set(model.classes);
  const unseen = report.perLabel.filter(({ label }) => !known.has(label)).map(({ label }) => describe(label));
  const warnings: Warning[] = [];
  if (indices.length < y.length)
    warnings.push(
      warning("MISSING_TARGET", `${y.length - indices.length} of the rows to score have no target, and were left out.`),
    );
  if (unseen.length > 0) {
    const finding = `The rows have labels that the model lacks, which count as missed: ${unseen.slice(0, 10).join(", ")}${unseen.length > 10 ? ", …" : ""}.`;
    warnings.push(warning("UNSEEN_CLASS", finding, remedy("If the same label is meant, spell it alike in both files")));
  }
  const scores = { rows: actual.length, ...report, baseline: baselines.microF1, baselines };
  return { scores, indices, actual, predicted, warnings };
}
