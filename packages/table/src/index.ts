export { SvmError } from "@svm/linalg";
export { inferSchema } from "./schema/infer.js";
export type { SchemaOptions } from "./schema/options.js";
export { readColumns } from "./schema/read.js";
export type { Role, Schema, SchemaColumn, Spelling } from "./schema/schema.js";
export { defaultTarget, inferTask } from "./schema/target.js";
export type { CellFormat, TypeName } from "./types/list.js";
