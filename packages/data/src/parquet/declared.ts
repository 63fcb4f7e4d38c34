// What a Parquet file says of its columns: in its own schema, and in Arrow's and pandas' metadata in its footer.

import { SvmError } from "@svm/linalg";
import { type DataType, Type, tableFromIPC } from "@uwdata/flechette";
import { type FileMetaData, parquetSchema, type SchemaTree } from "hyparquet";
import { durationText, periodStart, shortestFloat32, timeText } from "./values.js";

export interface Declared {
  /** In the file's order. */
  readonly names: readonly string[];
  readonly categorical: readonly string[];
  /** The columns that hold pandas' index. */
  readonly index: readonly string[];
  /** Turns a row's values, as they are stored, into what they stand for. */
  convert(row: Record<string, unknown>): void;
}

type Converter = (value: unknown) => unknown;

/** See https://pandas.pydata.org/docs/development/developer.html. */
interface PandasMetadata {
  readonly index_columns?: readonly unknown[];
  readonly columns?: readonly {
    readonly field_name?: string;
    readonly name?: string;
    readonly pandas_type?: string;
    readonly numpy_type?: string;
  }[];
}

/** By Arrow's number for a unit of time. */
const PER_SECOND = [1, 1e3, 1e6, 1e9];
const PARQUET_PER_SECOND: Readonly<Record<string, number>> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

export function declaredIn(metadata: FileMetaData): Declared {
  const entry = (name: string): string | undefined =>
    metadata.key_value_metadata?.find(({ key }) => key === name)?.value;
  const encoded = entry("ARROW:schema");
  const fields = encoded ? tableFromIPC(bytesOfBase64(encoded)).schema.fields : [];
  const arrowTypes = new Map(fields.map(({ name, type }) => [name, type]));
  const pandas: PandasMetadata = JSON.parse(
    entry("pandas")?.replace(/(?<=[\s:[,])(NaN|-?Infinity)(?=[,\]}])/g, "null") ?? "{}",
  );
  const described = new Map(pandas.columns?.map((column) => [column.field_name ?? column.name, column]));
  const columns = parquetSchema(metadata).children;
  const converters = columns.flatMap((column): [string, Converter][] => {
    const { name } = column.element;
    const convert = converterOf(column, arrowTypes.get(name), described.get(name)?.numpy_type);
    return convert ? [[name, convert]] : [];
  });
  const names = columns.map(({ element }) => element.name);
  const isCategorical = (name: string): boolean =>
    arrowTypes.get(name)?.typeId === Type.Dictionary || described.get(name)?.pandas_type === "categorical";
  return {
    names,
    categorical: names.filter(isCategorical),
    index: names.filter((name) => pandas.index_columns?.includes(name)),
    convert(row) {
      for (const [name, convert] of converters) row[name] = convert(row[name]);
    },
  };
}

function bytesOfBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** `undefined` if the values are right as they are. */
function converterOf(
  { element, children }: SchemaTree,
  arrow: DataType | undefined,
  numpy = "",
): Converter | undefined {
  const { name, logical_type: logical, converted_type: converted } = element;
  const inner = arrow && "children" in arrow ? (arrow.children as { name: string; type: DataType }[]) : [];
  if (converted === "LIST" || logical?.type === "LIST") {
    const [repeated] = children;
    const convert = converterOf(repeated.children.length === 1 ? repeated.children[0] : repeated, inner[0]?.type);
    return convert && ((list) => (list ? Array.from(list as unknown[], convert) : list));
  }
  if (children.length > 0) {
    const types = new Map(inner.map(({ name, type }) => [name, type]));
    const parts = children.flatMap((child): [string, Converter][] => {
      const convert = converterOf(child, types.get(child.element.name));
      return convert ? [[child.element.name, convert]] : [];
    });
    if (parts.length === 0 || converted === "MAP") return undefined;
    return (record) =>
      record && {
        ...record,
        ...Object.fromEntries(parts.map(([key, convert]) => [key, convert((record as Record<string, unknown>)[key])])),
      };
  }
  const ofNumber =
    (convert: (value: number) => unknown): Converter =>
    (value) =>
      typeof value === "number" || typeof value === "bigint" ? convert(Number(value)) : value;
  if (element.type === "FLOAT") return ofNumber(shortestFloat32);
  const type = arrow?.typeId === Type.Dictionary ? arrow.dictionary : arrow;
  if (type?.typeId === Type.Duration) return ofNumber((count) => durationText(count / PER_SECOND[type.unit]));
  const perSecond =
    PARQUET_PER_SECOND[logical?.type === "TIME" ? logical.unit : (converted?.replace("TIME_", "") ?? "")];
  // fastparquet stores a duration as a time of day.
  if (perSecond)
    return ofNumber((count) => (numpy.startsWith("timedelta") ? durationText : timeText)(count / perSecond));
  const frequency = /^period\[(.*)\]$/.exec(numpy)?.[1];
  if (frequency === undefined) return undefined;
  const start = periodStart(frequency);
  if (start) return ofNumber(start);
  throw new SvmError(
    "INVALID_FILE",
    `the column ${JSON.stringify(name)} holds periods of ${JSON.stringify(frequency)}. Save them as dates, with to_timestamp().`,
  );
}
