import type { Evaluation, Model } from "@svm/core";
import { nameMatcher } from "@svm/table/internal";
import type { Dataset } from "../input/dataset.js";
import { rounded, shortened } from "../terminal/print.js";
import { html, type Markup, table } from "./html.js";

const SHOWN_ROWS = 20;
const SHOWN_COLUMNS = 30;
const SHOWN_CHARACTERS = 120;

/** For each scored row, how bad its prediction is if it is wrong, and the figure that shows it. */
interface Severity {
  readonly name: string;
  readonly meaning: string;
  size(k: number): number;
  figure(k: number): number;
}

function severityOf(model: Model, { X }: Dataset, evaluation: Evaluation): Severity {
  const { indices, actual, predicted, positiveScores, probabilities } = evaluation;
  if (model.kind === "regressor") {
    const figure = (k: number): number => Number(actual[k]) - Number(predicted[k]);
    return { name: "residual", meaning: "the largest errors", figure, size: (k) => Math.abs(figure(k)) };
  }
  const meaning = "the wrong predictions that the model was surest of";
  if (model.kind === "one-class" || (positiveScores && !probabilities)) {
    const scores = positiveScores ?? [];
    const positive = "positive" in evaluation.scores ? evaluation.scores.positive : undefined;
    const size = (k: number): number => (predicted[k] === positive ? scores[k] : -scores[k]);
    return { name: "decision against it", meaning, size, figure: size };
  }
  const all = probabilities ? [] : model.classScores(X);
  const scoreOf = (k: number, label: (typeof actual)[number]): number =>
    (probabilities?.[k] ?? all[indices[k]])[model.classes.indexOf(label)] ?? 0;
  const lead = (k: number): number => scoreOf(k, predicted[k]) - scoreOf(k, actual[k]);
  return probabilities
    ? {
        name: "probability of true class",
        meaning,
        size: (k) => -scoreOf(k, actual[k]),
        figure: (k) => scoreOf(k, actual[k]),
      }
    : { name: "lead over true class", meaning, size: lead, figure: lead };
}

/** As the file spells them. The others may be private, which can be why they were left out. */
function usedColumns({ table }: Model, { columns = [], featureColumns = [] }: Dataset): readonly string[] {
  if (!table) return featureColumns;
  const found = nameMatcher(table.map(({ name }) => name))(columns);
  return table.flatMap(({ name, type }) => (type === "ignore" ? [] : (found.get(name) ?? [])));
}

export function mistakesSection(model: Model, data: Dataset, evaluation: Evaluation, kept: readonly string[]): Markup {
  const { indices, actual, predicted } = evaluation;
  const wrong = [...actual.keys()].filter((k) => actual[k] !== predicted[k]);
  if (wrong.length === 0) return html`<p>Every row was predicted right.</p>`;
  const { name, meaning, size, figure } = severityOf(model, data, evaluation);
  const worst = wrong.sort((a, b) => size(b) - size(a)).slice(0, SHOWN_ROWS);
  const all = [...new Set([...kept, ...usedColumns(model, data)])];
  const columns = all.slice(0, kept.length + SHOWN_COLUMNS);
  const cells = data.cellsAsWritten?.(columns);
  const text = (value: unknown): string =>
    model.kind === "regressor" && typeof value === "number"
      ? rounded(value, 6)
      : shortened(String(value), SHOWN_CHARACTERS);
  const rows = worst.map((k) => [
    String(data.lines?.[indices[k]] ?? indices[k] + 1),
    ...[String(actual[k]), predicted[k], rounded(figure(k)), ...(cells?.[indices[k]] ?? [])].map(text),
  ]);
  const header = [data.lines ? "line" : "row", "true", "predicted", name, ...columns.map(text)];
  const more = all.length > columns.length && ` The first ${columns.length} of ${all.length} columns are shown.`;
  return html`<p>These are ${meaning}. A wrong label or a mistyped value often shows up here.${more}</p>
${table("Worst mistakes", [header, ...rows])}`;
}
