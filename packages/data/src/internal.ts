// For the command line and the demo, which are released in step with this package. Not a public interface.
export { checkMemory } from "./limits.js";
export { parquetReader, readParquet } from "./parquet/open.js";
export { type LaterFile, readBySchema } from "./tables/by-schema.js";
export { likelyTarget, readForTraining } from "./tables/for-training.js";
export {
  asNumbers,
  cellsOf,
  type FileOptions,
  type FileTable,
  firstBlankLine,
  openTable,
  type RawTable,
  readWorkbook,
  type TableSource,
} from "./tables/open.js";
export type { StoredTable } from "./tables/stored.js";
