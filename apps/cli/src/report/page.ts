// What `svm evaluate --report` writes: one page with no script and no link to any other file.

import { basename } from "node:path";
import type { ClassScores, Evaluation, Model } from "@svm/core";
import type { Dataset } from "../input/dataset.js";
import { decisionFacts, detailFacts, perClassRows, SHOWN_CLASSES, scoreLines } from "../output/evaluation.js";
import type { Importances } from "../output/importance.js";
import { modelFacts } from "../output/summary.js";
import { withFlags } from "../terminal/flag-names.js";
import { type Fact, shortened } from "../terminal/print.js";
import {
  importanceChart,
  type Point,
  precisionRecallChart,
  reliabilityChart,
  residualChart,
  residualHistogram,
  rocChart,
} from "./charts.js";
import { html, type Markup, table } from "./html.js";
import { mistakesSection } from "./mistakes.js";
import { STYLE } from "./style.js";

export interface Report {
  readonly modelPath: string;
  readonly model: Model;
  readonly data: Dataset;
  readonly evaluation: Evaluation;
  readonly importances: Importances | undefined;
  /** Columns to show beside those that the model uses. */
  readonly kept: readonly string[];
}

/** Without its folder, which is of no use to a reader on another machine. */
const fileName = (path: string): string => (path === "-" ? "standard input" : basename(path));

export function reportPage({ modelPath, model, data, evaluation, importances, kept }: Report): string {
  const { scores, warnings } = evaluation;
  const title = `${fileName(modelPath)} on ${fileName(data.path)}`;
  const lines = scoreLines(scores).map(({ name, value, baseline, meaning }) => [
    name,
    shortened(value, 60),
    baseline,
    meaning,
  ]);
  const predicts = data.target === undefined ? "" : ` The model predicts “${data.target}”.`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body><main>
<h1>${title}</h1>
<p class="note">${scores.rows} rows were scored.${predicts} ${sentences(modelFacts(model))}</p>
${warnings.map((warning) => html`<p class="warning">${withFlags(warning)}</p>`)}
<h2>Scores</h2>
<p>A baseline is the score of the best answer that is the same for every row. A model is useful only as far as it beats that.
The scores are fair only if the model was not trained on these rows.</p>
${table("Scores", [["score", "model", "baseline", "meaning"], ...lines], "scores")}
<p>${sentences([...decisionFacts(model, scores), ...detailFacts(scores)])}</p>
${"accuracy" in scores ? classSections(model, scores, evaluation) : residualSection(evaluation)}
<h2>What the model relies on</h2>
${importanceSection(model, scores.rows, importances)}
<h2>Worst mistakes</h2>
${mistakesSection(model, data, evaluation, kept)}
</main></body>
</html>
`.text;
}

function sentences(facts: readonly Fact[]): string {
  return facts.map(([name, value]) => `${name[0].toUpperCase()}${name.slice(1)}: ${shortened(value, 200)}.`).join(" ");
}

function figure(title: string, chart: Markup, caption: string): Markup {
  return html`<figure><h3>${title}</h3>${chart}<figcaption>${caption}</figcaption></figure>\n`;
}

function classSections(model: Model, scores: ClassScores, evaluation: Evaluation): Markup {
  const curves = [...rankingFigures(scores, evaluation), ...reliabilityFigures(model, scores, evaluation)];
  const byClass = perClassRows(scores).map(([label, ...figures]) => [shortened(label, 40), ...figures]);
  return html`<h2>Confusion matrix</h2>
<div class="${scores.classes.length <= 3 && "side-by-side"}">${confusionTable(scores)}${table("By class", byClass, "figures")}</div>
<p class="note">Precision is the share that is right among the rows predicted as a class. Recall is the share of its rows that was found.</p>
${curves.length > 0 && html`<h2>Curves</h2><div class="side-by-side">${curves}</div>`}`;
}

function confusionTable({ classes, confusion, perClass }: ClassScores): Markup {
  if (classes.length > SHOWN_CLASSES) return html`<p>There are ${classes.length} classes, too many for a matrix.</p>`;
  const names = classes.map((label) => shortened(String(label), 40));
  const rows = confusion.map((counts, k) => [
    names[k],
    ...counts.map((count, taken) => {
      const opacity = ((0.5 * count) / (perClass[k].support || 1)).toFixed(2);
      return html`<td style="background:rgb(${taken === k ? "0 114 178" : "213 94 0"}/${opacity})">${count}</td>`;
    }),
  ]);
  return table("Confusion matrix", [["true \\ predicted", ...names], ...rows], "figures");
}

function rankingFigures(
  { positive, rocAuc }: ClassScores,
  { actual, predicted, positiveScores }: Evaluation,
): Markup[] {
  if (!positiveScores || typeof rocAuc !== "number") return [];
  const isPositive = actual.map((label) => label === positive);
  const flagged = isPositive.filter((_, k) => predicted[k] === positive);
  const positives = isPositive.filter(Boolean).length;
  const found = flagged.filter(Boolean).length;
  const recall = found / positives;
  const name = shortened(String(positive), 40);
  return [
    figure(
      "Precision and recall",
      precisionRecallChart(
        isPositive,
        positiveScores,
        flagged.length > 0 ? [recall, found / flagged.length] : undefined,
      ),
      `Each threshold finds a share of the “${name}” rows (recall), and is right in a share of its calls (precision). The dot is the model as it is, and the dashed line is chance.`,
    ),
    figure(
      "ROC curve",
      rocChart(isPositive, positiveScores, [(flagged.length - found) / (actual.length - positives), recall]),
      `The share of the “${name}” rows that is found, against the share of the others that is wrongly called so.`,
    ),
  ];
}

function reliabilityFigures(
  model: Model,
  { positive }: ClassScores,
  { actual, predicted, probabilities }: Evaluation,
): Markup[] {
  if (!probabilities || model.kind !== "classifier") return [];
  const forecasts = probabilities.map((row, k): Point => {
    const label = positive ?? predicted[k];
    return [row[model.classes.indexOf(label)], Number(actual[k] === label)];
  });
  const subject = positive === undefined ? "the predicted class" : `“${shortened(String(positive), 40)}”`;
  const caption = `Rows are grouped by their probability of ${subject}, and a larger dot has more rows. On the dashed line, that probability is how often it comes true.`;
  return [figure("Reliability", reliabilityChart(forecasts), caption)];
}

function residualSection({ actual, predicted }: Evaluation): Markup {
  const points = predicted.map((value, k): Point => [Number(value), Number(actual[k]) - Number(value)]);
  return html`<h2>Residuals</h2><div class="side-by-side">
${figure("By prediction", residualChart(points), "A good model leaves no slope or curve. Rows that fall on one spot are drawn once.")}
${figure("By size", residualHistogram(points.map(([, residual]) => residual)), "To the right of the dashed line, the model predicted too little.")}
</div>`;
}

function importanceSection({ kernel }: Model, rows: number, importances: Importances | undefined): Markup {
  if (kernel.type === "precomputed") return html`<p>A precomputed kernel has no columns of its own.</p>`;
  if (rows < 2) return html`<p>One row is too few to tell.</p>`;
  if (!importances)
    return html`<p>With this much data, importances take long to measure. Add --importance to get them.</p>`;
  const { columns, metric } = importances;
  if (columns.length === 0) return html`<p>The rows have no values.</p>`;
  const caption = `How much ${metric} is lost when one column is shuffled among the rows, for the columns that matter most. The thin line is the standard deviation over the shuffles. Columns that say the same thing can hide or inflate each other's importance.`;
  return html`<div class="side-by-side">${figure("Permutation importance", importanceChart(columns, metric), caption)}</div>`;
}
