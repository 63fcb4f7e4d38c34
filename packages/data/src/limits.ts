import { remedy, SvmError } from "@svm/linalg";
import { askNode } from "@svm/linalg/internal";

const MAX_COLUMNS = 100_000;
/** In characters, for a line or for a row that quotes spread over many lines. */
export const MAX_ROW_LENGTH = 2 ** 24;

const MEGABYTE = 2 ** 20;
/** Browsers don't report the size of their heap. */
const ASSUMED_HEAP = 2048 * MEGABYTE;
/** V8 counts this much for new objects in its limit, and rows cannot stay there. */
const YOUNG_GENERATION = 48 * MEGABYTE;

interface V8 {
  getHeapStatistics(): { heap_size_limit: number };
}

export function checkColumns(count: number, line: number): void {
  if (count <= MAX_COLUMNS) return;
  throw new SvmError(
    "TOO_LARGE",
    `line ${line}: ${count} columns are over the limit of ${MAX_COLUMNS}. LIBSVM text suits data this wide.`,
  );
}

/** Refuses what would not fit, since a full heap ends the process and cannot be caught. */
export function checkMemory(characters: number, rows: number, columns: number): void {
  // V8 stores an object with many keys as a hash table, which takes several times the memory.
  const needed = 2 * characters + rows * (100 + columns * (columns > 100 ? 90 : 32));
  // A runtime that imitates Node gives 0.
  const heap = askNode("node:v8", (v8: V8) => v8.getHeapStatistics().heap_size_limit);
  const allowed = 0.75 * ((heap || ASSUMED_HEAP) - YOUNG_GENERATION);
  if (needed <= allowed) return;
  const megabytes = (bytes: number): string => `${Math.ceil(bytes / MEGABYTE)} MB`;
  throw new SvmError(
    "TOO_LARGE",
    `The table needs ${megabytes(needed)} of memory or more, and ${megabytes(allowed)} can be used. Take fewer rows.`,
    [
      remedy("Read CSV in batches", "parseCsvStream"),
      ...(heap ? [remedy("Give Node more memory (NODE_OPTIONS=--max-old-space-size=MEGABYTES)")] : []),
    ],
  );
}
