// For the other @svm packages, which are released in step with this one. Not a public interface.
export { type DateOrder, readDate } from "./cells/dates.js";
export { memoised } from "./cells/memoised.js";
export { MissingWords, PLAIN_MISSING, type Words, withDeclaredValues } from "./cells/missing.js";
export { looseNameKey, nameKey, nameMatcher, plainText, spaced } from "./cells/names.js";
export { type Decimal, isCode, readMeasure, readNumber } from "./cells/numbers.js";
export type { PlainNumber } from "./cells/plain-number.js";
export { readTime } from "./cells/times.js";
export { findTwoSpellings, isPlain, textOf, wordOf } from "./cells/values.js";
export { badCell, cellsByName, columnFinder, listColumns, toTableRows } from "./columns/rows.js";
export type { Cells, NamedRows, TextColumns } from "./columns/table.js";
export { findGroup } from "./schema/groups.js";
export { declaredTypes, trainingSchema } from "./schema/infer.js";
export { fromLabelColumns, isLabelColumn, toLabelSets } from "./schema/label-sets.js";
export { holdsDates, measureColumn } from "./schema/object-column.js";
export { byColumn, givenSpelling, SCHEMA_RULES, STRINGS } from "./schema/options.js";
export { type ColumnReader, cellReader, readCells, schemaReader } from "./schema/read.js";
export { columnFor, schemaOf, targetOf, UNUSED_ROLES, type UnusedRole, type UsedColumn } from "./schema/schema.js";
export { areNamedByUnit, findTargets, lacksLabel, targetColumns, withCodesAsText } from "./schema/target.js";
export { type PlainCell, rowsOf, type TextOptions, TextReader } from "./schema/text-columns.js";
export type { FileWarning } from "./schema/text-warnings.js";
export { findTimeOrder } from "./schema/time-order.js";
export { categoryFinder } from "./types/category.js";
export {
  CELL_FORMATS,
  type CellFormat,
  columnType,
  isQuantity,
  type QuantityType,
  staysText,
  TYPE_NAMES,
} from "./types/list.js";
