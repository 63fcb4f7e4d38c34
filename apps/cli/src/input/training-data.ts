import { SvmError, type Table, type TrainOptions } from "@svm/core";
import { cellsOf, likelyTarget, openTable, type RawTable, readForTraining } from "@svm/data/internal";
import { defaultTarget } from "@svm/table";
import { findTargets, listColumns } from "@svm/table/internal";
import { printMessage } from "../terminal/print.js";
import { isWideArff, npyDataset, sparseArffDataset } from "./arrays.js";
import { type DataFlags, splitList } from "./data-flags.js";
import {
  checkHasTarget,
  type Dataset,
  findColumn,
  findColumns,
  findTarget,
  libsvmDataset,
  numericRows,
} from "./dataset.js";
import { withFileName } from "./files.js";
import { openData, refuseFlags, type Source } from "./source.js";
import { fileOptions, placeOf, printFileWarnings } from "./tables.js";
import { TEXT_FLAGS, type TextFlags, textOptions } from "./text-flags.js";

/** What to make of a table's columns. */
export interface TableFlags extends DataFlags, TextFlags {
  readonly categorical?: readonly string[];
  readonly numeric?: readonly string[];
  readonly fill?: readonly string[];
  readonly scaleTarget?: boolean;
  readonly group?: string | false;
  readonly weight?: string;
  readonly time?: string | false;
}

export interface TrainingData extends Dataset {
  /** Of named columns, unless it holds a precomputed kernel. */
  readonly table?: Table;
  readonly tableOptions?: TrainOptions;
}

export interface Requirements {
  readonly target: "none" | "numbers" | "any";
  /** Whether the file is a precomputed kernel, whose columns must stay as they are. */
  readonly isKernel: boolean;
}

export async function readTrainingData(path: string, flags: TableFlags, needs: Requirements): Promise<TrainingData> {
  const source = await openData(path, flags, flags.target !== undefined);
  const { format } = source;
  const names =
    flags.target === undefined
      ? undefined
      : [flags.target, ...flags.target.split(",")].filter((name) => !/^[\d,]+$/.test(name));
  const isTable = format !== "libsvm" && format !== "npy";
  const raw = isTable ? withFileName(path, () => openTable(source, { ...fileOptions(flags), names })) : undefined;
  if (raw && !isWideArff(raw)) return tableData(source, raw, flags, needs);
  const sparse = raw && sparseArffDataset(source, raw, flags);
  const named = { ...flags, group: flags.group || undefined, time: flags.time || undefined };
  refuseFlags(source, named, ["categorical", "numeric", "fill", "group", "weight", "time", ...TEXT_FLAGS]);
  if (format === "libsvm") return libsvmDataset(source, flags);
  if (sparse && flags.target === undefined) noteTarget(sparse.target as string, "");
  const data = sparse ?? (await npyDataset(source, flags));
  if (needs.target !== "none") checkHasTarget(data);
  // An array is scaled as the same numbers are in CSV.
  const tableOptions = { scale: "standard", scaleTarget: flags.scaleTarget ?? true } as const;
  return sparse || needs.isKernel ? data : { ...data, tableOptions };
}

function noteTarget(name: string, place: string): void {
  printMessage(`note: the target is the ${place}column ${JSON.stringify(name)}. To change that, use --target.`);
}

function chooseTarget(raw: RawTable, given: string | undefined, needs: Requirements): string | undefined {
  const { columns } = raw;
  if (given !== undefined) return findTarget(columns, given);
  const likely = likelyTarget(raw);
  const isByPlace = "cells" in raw && !raw.dialect.header;
  // To find outliers no target is needed, so only a column's name makes it one.
  if (needs.target === "none" && (isByPlace || defaultTarget({ rows: [], columns }) === undefined)) return undefined;
  if (likely === undefined)
    throw new SvmError("INVALID_OPTION", `Name the column to predict with --target. ${listColumns(columns)}`);
  noteTarget(likely, isByPlace && likely === columns.at(-1) ? "last " : "");
  return likely;
}

function declaredTime(raw: RawTable, taken: readonly string[]): string | undefined {
  if ("cells" in raw || raw.time === undefined || taken.includes(raw.time)) return undefined;
  const name = JSON.stringify(raw.time);
  printMessage(`note: the rows' time is the file's index of dates, ${name}. To change that, use --time or --no-time.`);
  return raw.time;
}

function tableData(source: Source, raw: RawTable, flags: TableFlags, needs: Requirements): TrainingData {
  const { columns } = raw;
  let target: string | undefined;
  try {
    target = chooseTarget(raw, flags.target, needs);
  } catch (error) {
    // A wrong encoding, sheet or header is why a name is not found.
    printFileWarnings(source, raw, () => false);
    throw error;
  }
  const targets = target === undefined ? [] : findTargets(columns, target);
  const ignore = findColumns(columns, flags.ignore, "--ignore");
  const categorical = findColumns(columns, flags.categorical, "--categorical");
  const numeric = findColumns(columns, flags.numeric, "--numeric");
  const prose = findColumns(columns, flags.text, "--text");
  if (targets.some((name) => ignore.includes(name)))
    throw new SvmError("INVALID_OPTION", `${JSON.stringify(target)} is the target, so --ignore cannot name it.`);
  if (targets.some((name) => prose.includes(name)))
    throw new SvmError("INVALID_OPTION", `${JSON.stringify(target)} is the target, so --text cannot name it.`);
  const columnOf = (flag: "group" | "weight" | "time"): string | undefined =>
    !flags[flag] ? undefined : findColumn(columns, flags[flag], `--${flag}`);
  const group = columnOf("group");
  const weight = columnOf("weight");
  const orderBy =
    flags.time === undefined && !needs.isKernel ? declaredTime(raw, [...targets, ...ignore]) : columnOf("time");
  if (needs.isKernel && (weight ?? orderBy) !== undefined)
    throw new SvmError("INVALID_OPTION", "A precomputed kernel has no column for --weight or --time.");
  const twice = numeric.find((name) => categorical.includes(name) || prose.includes(name));
  if (twice !== undefined)
    throw new SvmError(
      "INVALID_OPTION",
      `${JSON.stringify(twice)} is to be read both as text and as numbers. Take it off --numeric.`,
    );
  const types = Object.fromEntries([
    ...numeric.map((name) => [name, "number"]),
    ...categorical.map((name) => [name, "category"]),
    ...prose.map((name) => [name, "text"]),
  ]);
  const choices = { target, group, time: orderBy, ignore, types, mayBeClasses: needs.target === "any" };
  const { table, hasTextLabels } = withFileName(source.path, () => readForTraining(raw, fileOptions(flags), choices));
  if (hasTextLabels)
    printMessage(
      `note: the values of ${JSON.stringify(target)} are kept as text labels. For numbers, name it in --numeric.`,
    );
  const ignored = new Set([...ignore, group]);
  printFileWarnings(source, table, (column) => !ignored.has(column));

  const y = (target === undefined ? table.rows.map(() => null) : cellsOf(table, target)) as Dataset["y"];
  const word =
    y.find((label) => typeof label === "string" && Number.isNaN(Number(label))) ??
    y.find((label) => typeof label === "string");
  if (needs.target === "numbers" && word !== undefined) {
    const found = `${placeOf(table.lines, y.indexOf(word))} has ${JSON.stringify(word)} for ${JSON.stringify(target)}`;
    throw new SvmError(
      "INVALID_DATA",
      `A regression needs a target of numbers, but ${found}. Correct it, or use --missing or --numeric.`,
    );
  }
  const common = { path: source.path, rows: y.length, cols: columns.length, y, columns, target, lines: table.lines };
  if (needs.isKernel)
    return {
      ...common,
      sampleWeight: table.weights,
      X: numericRows(
        source,
        table,
        columns.filter((name) => name !== target && !ignored.has(name)),
      ),
    };
  const { scaleTarget } = flags;
  const tableOptions = {
    target,
    group,
    weight,
    orderBy,
    ignore,
    types,
    fill: fillsOf(columns, flags.fill),
    missing: splitList(flags.missing),
    notMissing: splitList(flags.notMissing),
    scaleTarget,
    text: textOptions(flags),
  };
  return { ...common, X: table.rows, table, tableOptions };
}

function fillsOf(columns: readonly string[], given: readonly string[] | undefined): Record<string, string> {
  const entries = splitList(given, (text) => text.split("=").length === 2).map((entry) => {
    const at = entry.lastIndexOf("=");
    if (at < 1) throw new SvmError("INVALID_OPTION", `--fill takes COLUMN=VALUE, got ${JSON.stringify(entry)}.`);
    return [findColumn(columns, entry.slice(0, at), "--fill"), entry.slice(at + 1)];
  });
  return Object.fromEntries(entries);
}
