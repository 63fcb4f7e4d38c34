import { describe, remedy } from "@svm/linalg";
import type { FileWarning } from "@svm/table/internal";
import { lineWarning } from "../../at-line.js";
import { type CsvOptions, nameKeys } from "../options.js";
import { filledLength, type TextRecord } from "../text/tokenizer.js";
import { isComment, isValue, type Sample } from "./sample.js";

export interface TableStart {
  /** The place among the sample's records of the header, or of the first row if there is none. */
  readonly at: number;
  readonly hasHeader: boolean;
}

/** Finds where the table starts, and whether with a header. The sample has at least one record. */
export function findTableStart(sample: Sample, options: CsvOptions, warnings: FileWarning[]): TableStart {
  const records = options.skipLines === undefined ? sample.records : sample.records.slice(0, 1);
  if (options.header !== false) {
    const names = nameKeys(options.names);
    const fits = (record: TextRecord): boolean => record.cells.length >= sample.width - 1;
    const named = placeOfBest(records, (record) => {
      const count = fits(record) ? sample.countNames(record, names) : 0;
      return count && count + variety(record) / (record.cells.length + sample.width + 1);
    });
    if (named >= 0) return { at: named, hasHeader: true };
  }
  const labelled = options.header === false ? -1 : findLabels(records, sample);
  const untitled = records.findIndex((record) => !isTitle(record, sample));
  const at = labelled >= 0 ? labelled : Math.max(0, untitled);
  if (options.header !== undefined) return { at, hasHeader: options.header };

  const { hasHeader, doubt } = detectHeader(sample, at);
  // A line of words right above rows with more cells is their header. The likely fault is an unquoted comma, which is refused.
  const above = records[at - 1];
  if (!hasHeader && above?.line === records[at].line - 1 && variety(above) > 1 && !isComment(above)) {
    if (!above.cells.some(isValue)) return { at: at - 1, hasHeader: true };
  }
  if (doubt) {
    const { cells, line } = records[at];
    const taken = hasHeader ? "the header" : "a row";
    const other = hasHeader ? "a row" : "the header";
    const found = describe(cells.join(sample.separator));
    const sayOther = remedy(`If it is ${other}, say so`, "header", !hasHeader);
    warnings.push(lineWarning("AMBIGUOUS_HEADER", line, `${found} was taken for ${taken}, ${doubt}.`, sayOther));
  }
  return { at, hasHeader };
}

/** The first place with the highest score, or −1 if none is above 0. */
function placeOfBest(records: readonly TextRecord[], score: (record: TextRecord) => number): number {
  const scores = records.map(score);
  const best = scores.reduce((most, next) => Math.max(most, next), 0);
  return best > 0 ? scores.indexOf(best) : -1;
}

function variety({ cells }: TextRecord): number {
  return new Set(cells.filter((cell) => cell !== "")).size;
}

/** Spreadsheets pad a title with separators to the table's width. */
function isTitle(record: TextRecord, { width, typical }: Sample): boolean {
  const { cells } = record;
  if (isComment(record) && !typical.includes(record)) return cells.length !== width || /^#+ |^```/.test(cells[0]);
  if (isValue(cells[0])) return false;
  return (width > 1 && filledLength(cells) === 1) || 2 * cells.length <= width;
}

/** Of the lines of words above the first row, the header has the most names: titles, groups and units have fewer. */
function findLabels(records: readonly TextRecord[], sample: Sample): number {
  const isRow = (record: TextRecord): boolean =>
    record.cells.length >= sample.width &&
    2 * record.cells.filter((cell) => cell !== "").length > sample.width &&
    !sample.isLabels(record) &&
    sample.inValueColumns(record).values > 0 &&
    !isComment(record);
  if (sample.width <= 3) {
    // Lines such as "Rows,344" look like data, but a blank line separates them from the table.
    const afterGap = records.slice(0, 20).findIndex((record, at) => {
      const isSetOff = at > 0 && record.line > records[at - 1].line + 1 && records[at + 1]?.line === record.line + 1;
      const isNew = isSetOff && !records.slice(0, at).some(({ cells }) => cells.join() === record.cells.join());
      return isNew && 2 * at < records.length && variety(record) >= sample.width && sample.isLabels(record);
    });
    if (afterGap >= 0 && isRow(records[afterGap + 1])) return afterGap;
  }
  const firstRow = records.findIndex(isRow);
  return placeOfBest(records.slice(0, firstRow < 0 ? 20 : firstRow), (record) => {
    // A comment can be the header, as NumPy writes it, but only at the table's exact width.
    if (isComment(record)) return record.cells.length === sample.length && sample.isLabels(record) ? 0.5 : 0;
    const isCandidate = sample.isLabels(record) && !isTitle(record, sample);
    return isCandidate ? Math.min(variety(record), sample.width) : 0;
  });
}

function detectHeader(sample: Sample, at: number): { hasHeader: boolean; doubt?: string } {
  const top = sample.records[at];
  const { cells } = top;
  const below = sample.records.slice(at + 1);
  const { values } = sample.inValueColumns(top);
  if (sample.isLabels(top)) return { hasHeader: true, doubt: values > 0 ? "though it holds numbers" : undefined };

  const others = below.filter((record) => cells.length === 1 || record.cells.join() !== cells.join());
  const textColumns = [...cells.keys()].slice(0, 50).filter((k) => cells[k] !== "" && !isValue(cells[k]));
  const recurring = textColumns.filter((k) => others.some((record) => record.cells[k] === cells[k])).length;
  if (sample.valueColumns.length === 0) {
    const isRow = recurring > 0 && 2 * recurring >= textColumns.length;
    return isRow ? { hasHeader: false, doubt: "since its words come again below it" } : { hasHeader: true };
  }
  if (below.length > 0 && countsUp(top, sample) && !countsUp(below[0], sample)) {
    return { hasHeader: true, doubt: "since its numbers count up like years or column numbers" };
  }
  const isCategory = (k: number): boolean => 4 * new Set(below.map((row) => row.cells[k])).size <= below.length;
  const isAllWords = values === 0 && !cells.slice(0, sample.width).includes("");
  const standsOut = below.length > 0 && recurring === 0 && (isAllWords || textColumns.some(isCategory));
  return { hasHeader: false, doubt: standsOut ? "though its words are in no other row" : undefined };
}

function countsUp({ cells }: TextRecord, { valueColumns }: Sample): boolean {
  const numbers = valueColumns.map((k) => cells[k] ?? "").filter((cell) => /^\d+$/.test(cell));
  const first = Number(numbers[0]);
  const isLikely = first === 0 ? numbers.length >= 3 : first >= 1900 && first <= 2100 && numbers.length >= 2;
  return (
    isLikely && numbers.length >= valueColumns.length - 1 && numbers.every((cell, k) => Number(cell) === first + k)
  );
}
