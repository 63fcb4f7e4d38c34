import type { StoredTable } from "../tables/stored.js";
import type { ParquetReader } from "./read.js";

/** Its libraries are loaded only here, since they compile their decompressors. */
export async function parquetReader(): Promise<ParquetReader> {
  const { ParquetReader } = await import("./read.js");
  return new ParquetReader();
}

export async function readParquet(bytes: Uint8Array): Promise<StoredTable> {
  const reader = await parquetReader();
  await reader.add(bytes);
  return reader.table();
}
