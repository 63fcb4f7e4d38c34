import { type Remedy, remedy, SvmError } from "@svm/linalg";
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

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MEGABYTE)} MB`;
}

/** A runtime that imitates Node gives 0. */
function nodeHeap(): number | undefined {
  return askNode("node:v8", (v8: V8) => v8.getHeapStatistics().heap_size_limit);
}

/** The bytes that a table may take. */
export function memoryLimit(): number {
  return 0.75 * ((nodeHeap() || ASSUMED_HEAP) - YOUNG_GENERATION);
}

/** How to raise the limit, where it can be raised. */
export function moreMemory(): Remedy[] {
  return nodeHeap() ? [remedy("Give Node more memory (NODE_OPTIONS=--max-old-space-size=MEGABYTES)")] : [];
}

/** Refuses what would not fit, since a full heap ends the process and cannot be caught. */
export function checkMemory(characters: number, rows: number, columns: number): void {
  // V8 stores an object with many keys as a hash table, which takes several times the memory.
  const needed = 2 * characters + rows * (100 + columns * (columns > 100 ? 90 : 32));
  const allowed = memoryLimit();
  if (needed <= allowed) return;
  throw new SvmError(
    "TOO_LARGE",
    `The table needs ${megabytes(needed)} of memory or more, and ${megabytes(allowed)} can be used. Take fewer rows.`,
    [remedy("Read CSV in batches", "parseCsvStream"), ...moreMemory()],
  );
}
