// The rows of Parquet files. It is loaded on demand, with its libraries.

import { remedy, SvmError } from "@svm/linalg";
import { textDecoder } from "@svm/linalg/internal";
import { type FileMetaData, parquetMetadata, parquetReadObjects, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { megabytes, memoryLimit, moreMemory } from "../limits.js";
import type { StoredTable } from "../tables/stored.js";
import { type Declared, declaredIn } from "./declared.js";

/** A row is held twice while it is read: as the file has it, and flattened. */
const BYTES_PER_VALUE = 48;
const BYTES_PER_ROW = 200;

/** Reads one table from a Parquet file, or from several. The limit on memory is for them all. */
export class ParquetReader {
  readonly #rows: Record<string, unknown>[] = [];
  #first: Declared | undefined;
  #shared: readonly string[] = [];
  #room = memoryLimit();

  /** `shared` are cells that all the file's rows have. */
  async add(bytes: Uint8Array, shared: ReadonlyMap<string, unknown> = new Map()): Promise<void> {
    const magicAt = (at: number): boolean => String.fromCharCode(...bytes.subarray(at, at + 4)) === "PAR1";
    if (!magicAt(0)) throw new SvmError("INVALID_FILE", "byte 0: this is not a Parquet file.");
    if (bytes.length < 12 || !magicAt(bytes.length - 4))
      throw new SvmError("INVALID_FILE", `byte ${bytes.length}: the file lacks Parquet's footer. Is it cut off?`);
    const file = new Uint8Array(bytes).buffer;
    const footer = `the footer before byte ${bytes.length}`;
    const metadata = await orDamaged(footer, async () => parquetMetadata(file));
    if (Number(metadata.num_rows) === 0) return;
    const declared = await orDamaged(footer, async () => declaredIn(metadata));
    this.#checkColumns(declared);
    this.#shared = [...shared.keys()];
    const inRows = new TextCounter(checkSize(metadata, shared.size, this.#room));
    const codes = takeLongDecimals(metadata);
    // Delta encoding expands as it is decoded, so its text is counted there.
    const decoded = new TextCounter(inRows.room);
    const decoder = textDecoder("utf-8", { ignoreBOM: true });
    const parsers = { stringFromBytes: (text: Uint8Array) => text && decoded.count(decoder.decode(text)) };
    let rowEnd = 0;
    for (const { num_rows: count, columns } of metadata.row_groups) {
      const rowStart = rowEnd;
      rowEnd += Number(count);
      const first = columns[0]?.meta_data;
      const place = `the row group at byte ${first?.dictionary_page_offset || first?.data_page_offset}`;
      const group = await orDamaged(place, () =>
        parquetReadObjects({ file, metadata, compressors, parsers, rowStart, rowEnd }),
      );
      if (group.length !== rowEnd - rowStart)
        throw new SvmError("INVALID_FILE", `${place} has ${group.length} of its ${count} rows. Is the file damaged?`);
      for (const row of withCodes(group, codes)) {
        declared.convert(inRows.count(row));
        for (const [name, cell] of shared) row[name] ??= cell;
        this.#rows.push(row);
      }
    }
    this.#room = inRows.room;
  }

  async table(): Promise<StoredTable> {
    if (!this.#first) throw new SvmError("INVALID_FILE", "There are no rows.");
    const { names, categorical, index } = this.#first;
    return { objects: this.#rows, names: [...new Set([...names, ...this.#shared])], categorical, index };
  }

  /** A folder may hold different tables. pandas stores its index in only some of a table's files. */
  #checkColumns(declared: Declared): void {
    this.#first ??= declared;
    const [expected, found] = [this.#first, declared].map(
      ({ names, index }) => new Set(names.filter((name) => !index.includes(name))),
    );
    const odd = [...expected, ...found].find((name) => expected.has(name) !== found.has(name));
    if (odd !== undefined)
      throw new SvmError(
        "INVALID_FILE",
        `it ${found.has(odd) ? "has" : "lacks"} the column ${JSON.stringify(odd)}, unlike the files before it. Give a folder that holds one table.`,
      );
  }
}

async function orDamaged<Result>(place: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof SvmError) throw error;
    throw new SvmError("INVALID_FILE", `${place} cannot be read (${(error as Error).message}). Is the file damaged?`);
  }
}

/** Compression can hide a thousand times the file's size, and a full heap ends the process. Returns the bytes that are left for text. */
function checkSize({ num_rows: rows, row_groups: groups }: FileMetaData, moreColumns: number, allowed: number): number {
  let needed = (BYTES_PER_ROW + moreColumns * BYTES_PER_VALUE) * Number(rows);
  let text = 0;
  for (const { meta_data: chunk } of groups.flatMap(({ columns }) => columns)) {
    const isListEntry = (chunk?.path_in_schema.length ?? 0) > 2;
    needed += Number(chunk?.num_values ?? 0) * (isListEntry ? BYTES_PER_VALUE / 2 : BYTES_PER_VALUE);
    if (chunk?.type === "BYTE_ARRAY") text += 2 * Number(chunk.total_uncompressed_size);
  }
  if (needed + text <= allowed) return allowed - needed;
  throw tooLarge(
    `its ${rows} rows need about ${megabytes(needed + text)} of memory, and ${megabytes(allowed)} can be used.`,
  );
}

function tooLarge(finding: string): SvmError {
  return new SvmError("TOO_LARGE", finding, [remedy("Take fewer rows or columns"), ...moreMemory()]);
}

/** The footer has the size of a dictionary, but not of the rows that repeat its text. This adds up that of each value. */
class TextCounter {
  readonly #allowed: number;
  room: number;

  constructor(allowed: number) {
    this.#allowed = allowed;
    this.room = allowed;
  }

  count<Value>(value: Value): Value {
    if (typeof value === "string") this.room -= 2 * value.length;
    else if (value instanceof Uint8Array) this.room -= 8 * value.length;
    else if (typeof value === "object" && value !== null) for (const part of Object.values(value)) this.count(part);
    if (this.room >= 0) return value;
    throw tooLarge(
      `its text, written out in every row, needs more than the ${megabytes(this.#allowed)} of memory that can be used.`,
    );
  }
}

/** Databases store codes as DECIMAL(38, 0), which hyparquet would round. This has it pass those columns on, and names them. */
function takeLongDecimals(metadata: FileMetaData): string[] {
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const long = columns.filter(
    ({ converted_type, type, scale, precision = 0 }) =>
      converted_type === "DECIMAL" && type !== "BYTE_ARRAY" && !scale && precision > 15,
  );
  for (const element of long) Object.assign(element, { converted_type: undefined, logical_type: undefined });
  return long.map(({ name }) => name);
}

/** A decimal's bytes are in two's complement, the most significant first. */
function withCodes(rows: Record<string, unknown>[], names: readonly string[]): Record<string, unknown>[] {
  for (const row of rows) {
    for (const name of names) {
      const bytes = row[name];
      if (bytes instanceof Uint8Array)
        row[name] = BigInt.asIntN(
          8 * bytes.length,
          bytes.reduce((code, byte) => (code << 8n) | BigInt(byte), 0n),
        );
    }
  }
  return rows;
}
