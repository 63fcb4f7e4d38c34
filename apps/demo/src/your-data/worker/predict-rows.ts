// Predictions for a second file, as CSV and as the lists that the page shows.

import { type AnyModel, type Label, predictWithScores, type RowFlag, type ScoredPredictions } from "@svm/core";
import { formatCsv } from "@svm/data";
import { counted } from "@svm/linalg";
import type { FilePredictions, RowList } from "../messages.js";
import { type NewRows, namingLines } from "./new-rows.js";
import { placeOf } from "./remedies.js";

type Column = readonly [name: string, cells: readonly Label[]];

/** The download has the rest. */
const LISTED_ROWS = 1000;
/** A wide table could have thousands. */
const MOST_WARNINGS = 10;
/** A name or an address is an identifier too, but it must not reach a file unasked. */
const ID_NAME = /(^|[\s_.-])(id|Id|ID)$|\p{Ll}I[Dd]$/u;

/** `given` is the column to copy, or "" for the rows' numbers. */
export function predictRows(model: AnyModel, file: NewRows, given: string | undefined): FilePredictions {
  const { columns, blankLine } = file;
  const id = given ?? columns.find((name) => ID_NAME.test(name)) ?? "";
  const { predictions, decisions, isSure, flags } = namingLines(file, () => predictionsOf(model, file));
  const rows = [...predictions.keys()];
  const flagsAt = groupedBy(flags, ({ row }) => row);
  const messagesAt = (row: number): string[] => flagsAt.get(row)?.map((flag) => messageOf(model, flag)) ?? [];
  const { sign, highest } = directionOf(model);
  const added: Column[] = [["prediction", predictions]];
  if (decisions) added.push(["score", Array.from(decisions, (decision) => 0 + sign * decision)]);
  if (isSure) added.push(["sure", isSure]);
  const flagged: Column[] = flags.length > 0 ? [["flags", rows.map((row) => messagesAt(row).join(" "))]] : [];
  const isTaken = [...added, ...flagged].some(([name]) => name === id);
  const first: Column =
    id === "" ? ["row", rows.map((row) => row + 1)] : [isTaken ? `${id} (input)` : id, file.asWritten(id)];
  const shown = [first, ...added];
  const written = [...shown, ...flagged];
  const listOf = (chosen: readonly number[]): RowList => ({
    count: chosen.length,
    rows: chosen
      .slice(0, LISTED_ROWS)
      .map((row) => ({ row, cells: shown.map(([, cells]) => shortened(cells[row])), flags: messagesAt(row) })),
  });
  const csv = formatCsv([written.map(([name]) => name), ...rows.map((row) => written.map(([, cells]) => cells[row]))]);
  const skipped = `Lines that hold no row, the first being line ${blankLine}, get no prediction, so later ones do not line up with the file.`;
  return {
    columns,
    id,
    header: shown.map(([name]) => name),
    lists: {
      all: listOf(rows),
      flagged: listOf([...flagsAt.keys()]),
      unsure: listOf(rows.filter((row) => isSure?.[row] === false)),
    },
    highest: decisions && highest,
    csv: new Blob([csv], { type: "text/csv" }),
    warnings: [
      ...file.warnings,
      ...(blankLine !== undefined && id === "" ? [skipped] : []),
      ...warningsOf(model, flags, file.lines),
    ],
  };
}

/** A row's labels are a JSON array, as `svm predict` prints them. */
function predictionsOf(model: AnyModel, { X, dialect }: NewRows): ScoredPredictions {
  if (model.kind !== "multi-label") return predictWithScores(model, X, { dialect });
  const predictions = model.predict(X).map((labels) => JSON.stringify(labels));
  return { predictions, flags: model.checkRows(X, { dialect }) };
}

/** As with `svm predict --scores`, a score is high for the class that is looked for. */
function directionOf(model: AnyModel): { sign: number; highest: string } {
  if (model.kind !== "classifier") return { sign: 1, highest: "a normal row" };
  const positive = model.threshold?.positive ?? model.state.positive ?? model.classes[1];
  return { sign: positive === model.classes[1] ? 1 : -1, highest: `“${positive}”` };
}

/** One for each column and code, with the first of its flags in full. */
function warningsOf(model: AnyModel, flags: readonly RowFlag[], lines: NewRows["lines"]): string[] {
  const groups = [...groupedBy(flags, ({ code, column }) => `${code} ${column}`).values()];
  return groups.slice(0, MOST_WARNINGS).map(([first, ...others]) => {
    const more = others.length > 0 ? ` Likewise in ${counted(others.length, "more row")}.` : "";
    return `${placeOf(first.row, lines?.[first.row])}: ${messageOf(model, first)}${more}`;
  });
}

/** LIBSVM text may number its features from 1, where the library counts from 0. */
function messageOf({ zeroBased }: AnyModel, { code, column, message }: RowFlag): string {
  if (typeof column !== "number" || code !== "OUTSIDE_TRAINING_RANGE") return message;
  return `Feature ${column + (zeroBased ? 0 : 1)} lies well past its training range.`;
}

function groupedBy<Key>(flags: readonly RowFlag[], keyOf: (flag: RowFlag) => Key): Map<Key, RowFlag[]> {
  const groups = new Map<Key, RowFlag[]>();
  for (const flag of flags) {
    const key = keyOf(flag);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(flag);
  }
  return groups;
}

function shortened(cell: Label): string {
  return String(typeof cell === "number" && !Number.isInteger(cell) ? Number(cell.toPrecision(4)) : cell);
}
