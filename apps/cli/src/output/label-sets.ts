// What the commands print for a multi-label model.

import { evaluateModel, type LabelSet, type MultiLabelModel, type MultiLabelScores, SvmError } from "@svm/core";
import { checkHasTarget, type Dataset, withLineNumbers } from "../input/dataset.js";
import { flagOf } from "../terminal/flag-names.js";
import { type Fact, percent, printWarnings } from "../terminal/print.js";
import { share } from "./evaluation.js";

export function refuseForLabelSets<Flags>(flags: Flags, names: readonly (keyof Flags & string)[]): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new SvmError("NOT_AVAILABLE", `${flagOf(given)} is not available for a multi-label model.`);
}

export function evaluateLabelSets(model: MultiLabelModel, data: Dataset): MultiLabelScores {
  checkHasTarget(data);
  const y = data.y as unknown as (LabelSet | null)[];
  const { scores, warnings } = withLineNumbers(data, () => evaluateModel(model, data.X, y));
  printWarnings(warnings);
  return scores;
}

export function labelSetFacts(scores: MultiLabelScores): Fact[] {
  const { microF1, microPrecision, microRecall, macroF1, accuracy, correct, rows, baselines } = scores;
  return [
    [
      "micro F1",
      `${share(microF1)} (precision ${share(microPrecision)}, recall ${share(microRecall)}), baseline ${share(baselines.microF1)}`,
    ],
    ["macro F1", `${share(macroF1)}, baseline ${share(baselines.macroF1)}`],
    [
      "accuracy",
      `${percent(accuracy)} with every label right (${correct}/${rows}), baseline ${percent(baselines.accuracy)}`,
    ],
  ];
}
