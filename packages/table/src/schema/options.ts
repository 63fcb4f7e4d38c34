import { COUNT, isRecord, oneOf, type Rule, type Rules } from "@svm/linalg";
import { MISSING_MARKERS } from "../cells/missing.js";
import { CELL_FORMATS, type CellFormat, isCellFormat, TYPE_NAMES, type TypeName } from "../types/list.js";
import type { Spelling } from "./schema.js";

/** What the caller knows of a table. Column names are matched without regard to letter case and spacing. */
export interface SchemaOptions {
  /** The column to predict, or with "a,b,c" a column for each label. */
  readonly target?: string;
  /** The columns that say which rows belong together, and how much each counts. They are not learned from. */
  readonly group?: string;
  readonly weight?: string;
  /** Columns to leave out. */
  readonly ignore?: readonly string[];
  /** Columns whose key a later row may lack. A column that some training row lacks is always optional. */
  readonly optional?: readonly string[];
  /** Sets a column's type, and keeps the column even if it looks useless. */
  readonly types?: Readonly<Record<string, TypeName>>;
  /** More values that mean missing, such as "unknown" or "-999". */
  readonly missing?: readonly string[];
  /** Words that are values, though they would usually mean missing, as "NA" for Namibia. */
  readonly notMissing?: readonly string[];
  /** The `dialect` that `parseCsv` found. The model keeps it, and reads text as the file's columns were read. */
  readonly dialect?: Omit<CellFormat, "unit"> & { readonly formats?: Readonly<Record<string, CellFormat>> };
  /** A key, a category or a term that is in fewer rows than this is not kept by name. 1 unless given. */
  readonly minCount?: number;
}

const NAME: Rule = { expected: "a column's name", accepts: (value) => typeof value === "string" };

export const STRINGS: Rule = {
  expected: "an array of strings",
  accepts: (value) => Array.isArray(value) && Array.from(value).every(NAME.accepts),
};

export function byColumn({ expected, accepts }: Rule): Rule {
  return {
    expected: `an object that gives each column ${expected}`,
    accepts: (value) => isRecord(value) && !(Symbol.iterator in value) && Object.values(value).every(accepts),
  };
}

export const SCHEMA_RULES: Rules<SchemaOptions> = {
  target: NAME,
  group: NAME,
  weight: NAME,
  ignore: STRINGS,
  optional: STRINGS,
  types: byColumn(oneOf(...TYPE_NAMES)),
  missing: STRINGS,
  notMissing: STRINGS,
  dialect: {
    expected: "the dialect from parseCsv",
    accepts: (value) => isRecord(value) && isCellFormat(value) && CELL_FORMATS.accepts(value.formats ?? {}),
  },
  minCount: COUNT,
};

/** The spelling before any cell is seen. It lists today's markers, so that a model still reads as it did once they change. */
export function givenSpelling({ missing = [], notMissing = [], dialect = {} }: SchemaOptions): Spelling {
  return {
    missing: [...missing, ...MISSING_MARKERS],
    notMissing,
    decimal: dialect.decimal ?? null,
    dateOrder: dialect.dateOrder ?? null,
    formats: dialect.formats ?? {},
  };
}
