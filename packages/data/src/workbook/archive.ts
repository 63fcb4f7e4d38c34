// A workbook is a zip archive of XML, which can be a thousand times its size. This is what must be known before it is parsed.

import { remedy, SvmError } from "@svm/linalg";
import { textDecoder } from "@svm/linalg/internal";
import { type UnzipFileInfo, unzipSync } from "fflate";
import { checkMemory } from "../limits.js";
import { checkTextSize } from "../whole-text.js";

/** Deflate's greatest ratio. */
const MOST_EXPANSION = 1032;
/** Reading takes up to this many bytes of memory for each byte of XML, as measured on sheets of numbers, dates and text. */
const MEMORY_PER_BYTE = 10;

const WORKBOOK = /workbook\d*\.xml$/i;
const MOST_CELLS = 20_000_000;

/** Refuses an archive that is no workbook, or one that would not fit in memory. */
export function checkArchive(bytes: Uint8Array): void {
  const entries: UnzipFileInfo[] = [];
  unzipSync(bytes, { filter: (entry) => entries.push(entry) === 0 });
  if (!entries.some(({ name }) => WORKBOOK.test(name)))
    throw new SvmError(
      "INVALID_FILE",
      "The input is a zip archive, such as an .ods, .xlsb or .npz file, and no .xlsx workbook.",
      [remedy("Unzip it, or save the table as .xlsx or CSV")],
    );
  // The library stops unzipping at the size that an entry states, unless that is 0.
  const size = entries.reduce((total, entry) => total + (entry.originalSize || MOST_EXPANSION * entry.size), 0);
  checkTextSize(size, "Unzipped, the workbook");
  checkMemory((MEMORY_PER_BYTE / 2) * size, 0, 0);
}

/** For each of the workbook's sheets in order, where its cells are. A sheet that is a chart has none. */
export function worksheetPaths(bytes: Uint8Array): (string | undefined)[] {
  const tagsOf = (part: RegExp, name: string): string[] =>
    textOf(Object.values(unzipSync(bytes, { filter: (entry) => part.test(entry.name) }))[0]).match(
      new RegExp(`<(\\w+:)?${name}\\s[^<]*`, "g"),
    ) ?? [];
  const attribute = (tag: string, name: string): string | undefined =>
    new RegExp(`\\s${name}\\s*=\\s*["']([^"']*)`).exec(tag)?.[1];
  const links = tagsOf(/workbook\d*\.xml\.rels$/i, "Relationship").filter((tag) =>
    attribute(tag, "Type")?.endsWith("/worksheet"),
  );
  const paths = new Map(links.map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")?.replace(/^[./]+/, "")]));
  return tagsOf(WORKBOOK, "sheet").map((tag) => paths.get(attribute(tag, "\\w+:id")));
}

/**
 * The range, such as A1:F30, that holds these sheets' values. Formats often reach far beyond it, and the library would keep a slot
 * for every cell up to there. `undefined` if some cells are placed only by their order.
 */
export function filledRange(bytes: Uint8Array, paths: readonly string[]): string | undefined {
  let letters = "A";
  let height = 1;
  let arePlaced = true;
  const extents: { width: number; height: number }[] = [];
  const wanted = new Set(paths);
  // A path is from the archive's root, or from the workbook's folder.
  const parts = unzipSync(bytes, {
    filter: ({ name }) => wanted.has(name) || wanted.has(name.slice(name.indexOf("/") + 1)),
  });
  for (const part of Object.values(parts)) {
    const all = { width: 1, height: 1 };
    for (const [tag] of textOf(part).matchAll(/<(?:\w+:)?c[\s>][^<]*/g)) {
      const [, column, row] = /\sr\s*=\s*["']([A-Z]+)(\d+)/i.exec(tag) ?? [];
      arePlaced &&= column !== undefined;
      if (column === undefined) continue;
      all.width = Math.max(all.width, columnNumber(column));
      all.height = Math.max(all.height, Number(row));
      if (tag.includes("/>")) continue;
      if (columnNumber(column) > columnNumber(letters)) letters = column;
      height = Math.max(height, Number(row));
    }
    extents.push(all);
  }
  const areas = extents.map((all) =>
    arePlaced ? Math.min(all.width, columnNumber(letters)) * Math.min(all.height, height) : all.width * all.height,
  );
  const slots = areas.reduce((total, area) => total + area, 0);
  if (slots > MOST_CELLS)
    throw new SvmError(
      "TOO_LARGE",
      `The workbook's cells reach ${letters}${height}, and span more than the limit of 20 million.`,
      [remedy("Name one sheet", "sheet"), remedy("Delete what lies beyond the table, or save it as CSV")],
    );
  // A slot is in three arrays while it is read.
  checkMemory(12 * slots, 0, 0);
  return arePlaced ? `A1:${letters}${height}` : undefined;
}

function textOf(part: Uint8Array | undefined): string {
  return textDecoder("utf-8").decode(part);
}

/** A is 1, and AA is 27. */
export function columnNumber(letters: string): number {
  let number = 0;
  for (const letter of letters) number = 26 * number + Number.parseInt(letter, 36) - 9;
  return number;
}
