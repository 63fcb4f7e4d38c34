import { counted, describe, remedy, SvmError } from "@svm/linalg";
import type { FileWarning } from "@svm/table/internal";
import { type MissingWords, plainText } from "@svm/table/internal";
import { lineWarning } from "../../at-line.js";
import { checkColumns } from "../../limits.js";
import type { CsvOptions } from "../options.js";
import { afterLines, type Block } from "../text/blocks.js";
import { refuseOtherFormats } from "../text/inspect.js";
import { filledLength, type TextRecord } from "../text/tokenizer.js";
import { findTableStart } from "./header.js";
import { firstLines, isComment, Sample } from "./sample.js";
import { findSeparator } from "./separator.js";

/** The shape of the table, from the first lines. */
export interface Layout {
  readonly separator: string;
  readonly quotes: boolean | undefined;
  /** The line of the header, or of the first row if there is none. */
  readonly line: number;
  readonly header: readonly string[] | undefined;
  /** The line of units under the header. */
  readonly unitsLine: number | undefined;
  readonly names: readonly string[];
  /** The cells that a row must have. Any further names are for columns that trailing separators make. */
  readonly width: number;
}

export function findLayout(start: Block, options: CsvOptions, missing: MissingWords, warnings: FileWarning[]): Layout {
  refuseOtherFormats(start.text, options);
  const declared = /^"?sep=([^"\n])"?[,;\t ]*\n/i.exec(start.text.slice(0, 2 ** 12))?.[1];
  const head = firstLines(declared ? { text: afterLines(start.text, 1), line: start.line + 1 } : start);
  const separator = options.separator ?? declared;
  const sample = separator
    ? new Sample(head, separator, missing, options.quotes)
    : findSeparator(head, options, missing, warnings);
  if (sample.records.length === 0) {
    const skipped = options.skipLines ? ` after line ${options.skipLines}` : "";
    throw new SvmError(
      "INVALID_FILE",
      `There are no rows: the input is empty${skipped}.`,
      skipped ? [remedy("Skip fewer lines", "skipLines")] : [],
    );
  }
  const { at, hasHeader } = findTableStart(sample, options, warnings);
  const { cells, line } = sample.records[at];
  checkColumns(cells.length, line);
  const titles = sample.records.slice(0, at).filter((record) => !isComment(record));
  if (titles.length > 0) {
    const cause =
      `${describe(titles[0].cells.filter(Boolean).join(sample.separator))} was left out as a ` +
      `title, and the table starts on line ${line}.`;
    const skip = remedy("If it starts elsewhere, give the number of lines above it", "skipLines");
    warnings.push(lineWarning("SKIPPED_TITLE", titles[0].line, cause, skip));
  }
  const common = { separator: sample.separator, quotes: options.quotes, line };
  if (!hasHeader) {
    const names = nameColumns(new Array<string>(sample.length).fill(""), line, warnings);
    return { ...common, header: undefined, unitsLine: undefined, names, width: sample.width };
  }

  const below = sample.records.slice(at + 1);
  const labels = cells.with(0, cells[0].replace(/^#+ +(?!of )/, ""));
  if (lacksRowNames(cells, below, sample)) {
    labels.unshift("");
    const message =
      `line ${line}: the header has ${counted(cells.length, "name")} and the rows have one cell more, so their first ` +
      'cell was taken for a row name, as R writes them, and called "column1". If not, add the missing name.';
    warnings.push({ code: "ROW_NAMES", message, column: "column1" });
  }
  const names = nameColumns(labels, line, warnings);
  const width = Math.max(filledLength(labels), Math.min(sample.width, labels.length));
  return { ...common, header: cells, unitsLine: isUnits(below, sample) ? below[0].line : undefined, names, width };
}

function lacksRowNames(header: readonly string[], below: readonly TextRecord[], sample: Sample): boolean {
  const rows = below.filter(({ cells }) => cells.length === sample.length);
  const areDistinct = new Set(rows.map(({ cells }) => cells[0])).size === rows.length;
  const areAllLonger = below.every(({ cells }) => cells.length !== header.length);
  return header.length === sample.width - 1 && rows.length > 1 && areDistinct && areAllLonger;
}

/** A first row of dashes, or with only words in the columns of numbers. One stray word does not make it so. */
function isUnits([first, second]: readonly TextRecord[], sample: Sample): boolean {
  if (second === undefined || first.cells.length < sample.width || sample.isLabels(second)) return false;
  if (sample.width > 1 && first.cells.every((cell) => /^[-–—=:]*$/.test(cell))) return true;
  const { values, words } = sample.inValueColumns(first);
  const isAlone = sample.width > 1 && first.cells.filter((cell) => !/^[-–—]*$/.test(cell)).length === 1;
  return values === 0 && (words >= 2 || (words === 1 && isAlone));
}

function nameColumns(labels: readonly string[], line: number, warnings: FileWarning[]): string[] {
  const spelt = new Set(labels.map(plainText));
  const uses = new Map<string, number>();
  return labels.map((label, k) => {
    const wanted = plainText(label) || `column${k + 1}`;
    let count = uses.get(wanted) ?? (label === "" && spelt.has(wanted) ? 1 : 0);
    if (count === 0) {
      uses.set(wanted, 1);
      return wanted;
    }
    while (spelt.has(`${wanted}_${++count}`));
    uses.set(wanted, count);
    const column = `${wanted}_${count}`;
    const message = `line ${line}: the name ${describe(wanted)} is repeated, so column ${k + 1} is called ${describe(column)}.`;
    warnings.push({ code: "DUPLICATE_COLUMN", message, column });
    return column;
  });
}
