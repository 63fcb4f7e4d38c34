import { describe, remedy } from "@svm/linalg";
import type { FileWarning, MissingWords } from "@svm/table/internal";
import { lineWarning } from "../../at-line.js";
import { type CsvOptions, nameKeys } from "../options.js";
import type { Block } from "../text/blocks.js";
import { isComment, isValue, Sample } from "./sample.js";

/** A tie goes to the first: commas and spaces are often inside cells, and the others seldom are. */
const SEPARATORS = ["\t", ";", "|", ",", " "];

/** Returns the first lines as the likeliest separator cuts them. */
export function findSeparator(
  head: Block,
  options: CsvOptions,
  missing: MissingWords,
  warnings: FileWarning[],
): Sample {
  const names = nameKeys(options.names);
  const cutBy = (mark: string): Sample => new Sample(head, mark, missing, options.quotes);
  const samples = SEPARATORS.filter((mark) => head.text.includes(mark)).map(cutBy);
  const scores = samples.map((sample) => score(sample, names));
  const best = Math.max(0, ...scores) > 0 ? samples[scores.indexOf(Math.max(...scores))] : undefined;
  if (best && best.separator !== "," && best.separator !== " ") return best;

  // One column of "3,5", "1 200" or "11 Nov 2007" only looks like several.
  const uncut = cutBy(";");
  const [first, ...rest] = uncut.records.filter((record) => !isComment(record));
  const lines = rest.map(({ cells }) => cells.join(";")).filter((line) => !missing.hasAmongValues(line));
  const hasCommas = lines.some((line) => line.includes(","));
  if (lines.length > 0 && lines.filter(isValue).length >= 0.8 * lines.length) {
    const isUncut = best ? !first.cells[0].includes(best.separator) : hasCommas && !first.cells[0].includes(",");
    const isNamed = uncut.countNames(first, names) > 0;
    const isTold = options.decimal === "," && best?.separator === "," && isValue(first.cells[0]);
    if (isUncut && !isNamed && !options.decimal && lines.every((line) => /^\d+,\d+$/.test(line))) {
      const cause = `${describe(lines[0])} was read as one number, since the line above it has no comma.`;
      warnings.push(
        lineWarning("AMBIGUOUS_SEPARATOR", rest[0].line, cause, remedy("If it is two cells, say so", "separator", ",")),
      );
    }
    const areDates = lines.every((line) => /\p{L}|:/u.test(line) && isValue(line));
    if (isUncut || isNamed || isTold || areDates) return uncut;
  }
  return best ?? cutBy(",");
}

/** The share of lines that agree on their number of cells, raised by other signs of a table. 0 is no table. */
function score(sample: Sample, names: ReadonlySet<string>): number {
  const { records, typical, length, separator } = sample;
  if (length < 2) return 0;
  const top = typical[0];
  const above = records.slice(0, records.indexOf(top) + 1);
  const isNamed = records
    .slice(0, 50)
    .some((record) => record.cells.length >= Math.max(2, sample.width - 1) && sample.countNames(record, names) > 0);
  const hasLabels = above.slice(-2).some((record) => record.cells.length > 1 && sample.isLabels(record));
  const areAllValues = typical.slice(-10).every(({ cells }) => cells.slice(0, 50).every(isValue));
  const agreement = typical.length / Math.max(typical.length, records.filter((record) => !isComment(record)).length);
  if (separator === " ") {
    const endsCells = typical.some(({ cells }) => cells.some((cell) => /[,;|]$/.test(cell)));
    const isTable = isNamed || hasLabels || areAllValues || (agreement === 1 && sample.valueColumns.length > 0);
    if (endsCells || !isTable || agreement < 0.5) return 0;
  }
  // Words split at spaces often look like a header, so that alone must not beat a real separator.
  const handicap = separator === " " ? 0.1 : 0;
  const values = areAllValues ? 0.2 : sample.valueColumns.length > 0 ? 0.001 : 0;
  return agreement + (isNamed ? 1 : 0) + (hasLabels ? 0.05 : 0) + values - handicap;
}
