import { getHeapStatistics } from "node:v8";
import { SvmError } from "@svm/core";
import { type FileMetaData, parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";

/** A row is held twice while it is read: as the file has it, and flattened. */
const BYTES_PER_VALUE = 48;
const BYTES_PER_ROW = 200;

/** A Parquet file's rows. */
export async function parquetObjects(bytes: Uint8Array): Promise<object[]> {
  const magicAt = (at: number): boolean => String.fromCharCode(...bytes.subarray(at, at + 4)) === "PAR1";
  if (!magicAt(0)) throw new SvmError("INVALID_FILE", "byte 0: this is not a Parquet file.");
  if (bytes.length < 12 || !magicAt(bytes.length - 4))
    throw new SvmError("INVALID_FILE", `byte ${bytes.length}: the file lacks Parquet's footer. Is it cut off?`);
  const file = new Uint8Array(bytes).buffer;
  const metadata = await orDamaged(`the footer before byte ${bytes.length}`, async () => parquetMetadata(file));
  checkSize(metadata);
  const rows: object[] = [];
  for (const { num_rows: count, columns } of metadata.row_groups) {
    const [rowStart, rowEnd] = [rows.length, rows.length + Number(count)];
    const first = columns[0]?.meta_data;
    const place = `the row group at byte ${first?.dictionary_page_offset || first?.data_page_offset}`;
    const group = await orDamaged(place, () => parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }));
    if (group.length !== rowEnd - rowStart)
      throw new SvmError("INVALID_FILE", `${place} has ${group.length} of its ${count} rows. Is the file damaged?`);
    for (const row of group) rows.push(row);
  }
  if (rows.length === 0) throw new SvmError("INVALID_FILE", "There are no rows.");
  return withTimes(rows, metadata);
}

async function orDamaged<Result>(place: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw new SvmError("INVALID_FILE", `${place} cannot be read (${(error as Error).message}). Is the file damaged?`);
  }
}

/** Compression can hide a thousand times the file's size, and a full heap ends the process. */
function checkSize({ num_rows: rows, row_groups: groups }: FileMetaData): void {
  let needed = BYTES_PER_ROW * Number(rows);
  for (const { meta_data: chunk } of groups.flatMap(({ columns }) => columns)) {
    const isListEntry = (chunk?.path_in_schema.length ?? 0) > 2;
    needed += Number(chunk?.num_values ?? 0) * (isListEntry ? BYTES_PER_VALUE / 2 : BYTES_PER_VALUE);
    if (chunk?.type === "BYTE_ARRAY") needed += 2 * Number(chunk.total_uncompressed_size);
  }
  const allowed = 0.75 * getHeapStatistics().heap_size_limit;
  if (needed <= allowed) return;
  const [wanted, usable] = [needed, allowed].map((size) => Math.ceil(size / 2 ** 20));
  throw new SvmError("TOO_LARGE", `its ${rows} rows need about ${wanted} MB of memory, and ${usable} MB can be used.`, [
    { advice: "Take fewer rows or columns" },
    { advice: "Give Node more memory (NODE_OPTIONS=--max-old-space-size=MEGABYTES)" },
  ]);
}

const PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

/** hyparquet gives a time of day as a count since midnight. As text it is the time that a CSV file would have. */
function withTimes(rows: object[], { schema }: FileMetaData): object[] {
  for (const { name, logical_type: type } of schema) {
    if (type?.type !== "TIME") continue;
    for (const row of rows as Record<string, unknown>[]) {
      if (typeof row[name] !== "bigint" && typeof row[name] !== "number") continue;
      row[name] = new Date((1000 * Number(row[name])) / PER_SECOND[type.unit]).toJSON()?.slice(11, 23);
    }
  }
  return rows;
}
